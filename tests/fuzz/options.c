// Options, as SCAV_OPTIONS or a command line gives them.
#include "tests/fuzz/target.h"

#include "core/option_text.h"
#include "core/options.h"

#include <stdlib.h>
#include <string.h>

// A message is one line, and the user's text cannot put a terminal's escapes into it.
static void check_message(const scav_error *error) {
  assert(error->status != SCAV_OK && error->message[0]);
  for (const char *at = error->message; *at; at++) assert((unsigned char)*at >= ' ' && *at != 0x7f);
}

static bool is_same(const void *a, const void *b, size_t bytes) { return memcmp(a, b, bytes) == 0; }

static void check_resolving(const scav_options *parsed) {
  scav_options resolved;
  scav_error error = {0};
  // No control groups lie under this root.
  if (!options_resolve_under("/dev/null", &resolved, parsed, &error)) {
    check_message(&error);
    return;
  }
  assert(resolved.min_heap <= resolved.limit && resolved.young_size < resolved.limit);
  assert(parsed->limit == 0 || resolved.limit == parsed->limit);
}

static void check_options(const char *text) {
  static const scav_options before = {.workers = 3, .verify = true, .ignore_environment = true};
  scav_options parsed = before;
  scav_error error = {0};
  if (!scav_options_parse(&parsed, text, &error)) {
    assert(is_same(&parsed, &before, sizeof before));
    check_message(&error);
    return;
  }
  scav_options twice = parsed;
  bool parses_again = scav_options_parse(&twice, text, &error);
  assert(parses_again && is_same(&twice, &parsed, sizeof parsed));
  check_resolving(&parsed);
}

// A size that a message shows can be typed back in.
static void check_size(text_span text) {
  size_t bytes = 0;
  if (parse_size(span_trim(text), &bytes) != PARSED) return;
  short_text shown = format_size(bytes);
  size_t again = 0;
  parse_result result = parse_size((text_span){shown.chars, strchr(shown.chars, '\0')}, &again);
  assert(result == PARSED && again == bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  char *text = strndup((const char *)bytes, size);
  assert(text);
  check_options(text);
  const char *equals = strrchr(text, '=');
  check_size((text_span){equals ? equals + 1 : text, strchr(text, '\0')});
  free(text);
  return 0;
}
