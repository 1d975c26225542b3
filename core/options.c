#include "core/options.h"

#include "core/error.h"
#include "core/option_text.h"
#include "core/os/limits.h"

#include <stdlib.h>
#include <string.h>

#define SMALLEST_LIMIT (4 * MIB)
#define LARGEST_LIMIT (MIB * MIB)

enum { LONGEST_TEXT = 4096 };

typedef struct value_kind {
  parse_result (*parse)(text_span, size_t *);
  short_text (*format)(size_t);
  const char *expected;
} value_kind;

static const value_kind size_kind = {parse_size, format_size, "a size, such as 512m or 1.5 GiB"};
static const value_kind count_kind = {parse_count, format_count, "a whole number"};
static const value_kind switch_kind = {parse_switch, format_count, "true or false"};
static const value_kind file_kind = {NULL, NULL, "a file name, stdout or stderr"};

// In scav_options a switch is a bool, a file is an array, and the rest are size_t. Zero is always
// allowed, and stands for `preset`.
typedef struct option {
  scav_option_info info;
  const value_kind *kind;
  size_t offset;
  size_t least;
  size_t most;
  size_t preset;
} option;

// clang-format off
#define OPTION(kind, field, least, most, preset, default_text, description) \
  {{#field, #kind, default_text, description}, &kind##_kind, offsetof(scav_options, field), \
   least, most, preset}
#define SWITCH(field, description) OPTION(switch, field, 0, 1, 0, "false", description)
#define OUTPUT(field, description) OPTION(file, field, 0, 0, 0, "none", description)
#define PRESET_COUNT(field, least, most, preset, description) \
  OPTION(count, field, least, most, preset, #preset, description)
// clang-format on

static const option table[] = {
    OPTION(size, limit, SMALLEST_LIMIT, LARGEST_LIMIT, 0, "half of memory",
           "Most memory that the heap keeps resident, side tables included; 4 MiB to 1 TiB."),
    OPTION(size, min_heap, 0, LARGEST_LIMIT, 0, "0",
           "Memory that is never given back, and below which growth starts no full collection; "
           "at most the limit."),
    OPTION(size, young_size, 512 * KIB, LARGEST_LIMIT, 0, "adaptive",
           "Fixed size of young space, with room for the expected survivors; more borrow from "
           "the limit; at least 512 KiB, and below the limit."),
    SWITCH(pretouch, "Touch the pages of min_heap and young_size when the heap is created."),
    SWITCH(no_huge_pages, "Do not ask for transparent huge pages."),
    OPTION(count, workers, 1, OPTIONS_MAX_WORKERS, 0, "by processors",
           "Threads that work in a pause, counting the one that starts it; 1 to 256."),
    SWITCH(bind_workers, "Bind each helper thread to a processor."),
    PRESET_COUNT(max_age, 1, 15, 6,
                 "Most scavenges that an object survives before it is promoted; 1 to 15."),
    SWITCH(always_tenure, "Promote every object the first time that it survives."),
    SWITCH(full_only, "Make every collection a full one, so that stores need no barrier."),
    SWITCH(ignore_explicit, "Ignore the program's own requests to collect."),
    PRESET_COUNT(max_types, 16, 16777216, 1048576, "Capacity of the type table; 16 to 16777216."),
    SWITCH(verify, "Check the heap before and after every pause, and abort if it is corrupt."),
    OPTION(count, collect_every, 1, SIZE_MAX, 0, "never", "Collect at every Nth allocation."),
    SWITCH(protect_evacuated,
           "Make evacuated memory inaccessible, so that a missed root faults at once."),
    SWITCH(wake_all, "Wake every helper at every pause, however little work there is."),
    OPTION(count, work_stack_entries, 16, 1073741824, 0, "automatic",
           "Entries that each worker's stack can hold in all; 16 to 1073741824."),
    OUTPUT(log, "Write a line for each collection."),
    OUTPUT(trace, "Write each pause's phases and tasks as Chrome trace JSON."),
    OUTPUT(profile, "Write sampled allocations, and what became of them, as folded stacks."),
    OPTION(size, profile_interval, 1, LARGEST_LIMIT, OPTIONS_SAMPLE_INTERVAL, "512 KiB",
           "Mean allocation between the profile's samples; 1 samples every object."),
    OUTPUT(oom_snapshot, "Write a heap snapshot the first time that the heap runs out of memory."),
};

enum { OPTION_COUNT = sizeof table / sizeof *table };

const scav_option_info *scav_option_at(size_t index) {
  return index < OPTION_COUNT ? &table[index].info : NULL;
}

static size_t value_of(const scav_options *options, const option *row) {
  const void *field = (const char *)options + row->offset;
  return row->kind == &switch_kind ? *(const bool *)field : *(const size_t *)field;
}

static void set_value(scav_options *options, const option *row, size_t value) {
  void *field = (char *)options + row->offset;
  if (row->kind == &switch_kind)
    *(bool *)field = value != 0;
  else
    *(size_t *)field = value;
}

static char *path_of(scav_options *options, const option *row) {
  return (char *)options + row->offset;
}

static bool check_path_length(const option *row, size_t length, scav_error *error) {
  if (length < SCAV_PATH_BYTES) return true;
  return fail_with(error, SCAV_INVALID_ARGUMENT, "%s: a file name must be at most %d bytes long",
                   row->info.name, SCAV_PATH_BYTES - 1);
}

static bool refuse_value(const option *row, const char *shown, const char *relation, size_t bound,
                         scav_error *error) {
  return fail_with(error, SCAV_INVALID_ARGUMENT, "%s=%s: must be %s %s", row->info.name, shown,
                   relation, row->kind->format(bound).chars);
}

static bool check_range(const option *row, size_t value, const char *shown, scav_error *error) {
  if (value > row->most) return refuse_value(row, shown, "at most", row->most, error);
  if (value != 0 && value < row->least)
    return refuse_value(row, shown, "at least", row->least, error);
  return true;
}

// Parsing text.

static const option *option_named(text_span name) {
  while (name.start < name.end && *name.start == '-') name.start++;
  for (const option *row = table; row < table + OPTION_COUNT; row++)
    if (span_spells(name, row->info.name)) return row;
  return NULL;
}

static const char *find_in(text_span span, char wanted) {
  return memchr(span.start, wanted, span_length(span));
}

static bool is_quote(char c) { return c == '"' || c == '\''; }

// Whether an unquoted file name has swallowed a setting, as in "log=gc.log limit=1g".
static bool holds_setting(text_span text) {
  for (const char *equals; (equals = find_in(text, '=')); text.start = equals + 1) {
    text_span name = span_trim((text_span){text.start, equals});
    const char *start = name.end;
    while (start > name.start && !strchr(" \t;:", start[-1])) start--;
    if (start > name.start && option_named((text_span){start, name.end})) return true;
  }
  return false;
}

static bool refuse_path(const option *row, text_span text, const char *advice, scav_error *error) {
  return fail_with(error, SCAV_INVALID_ARGUMENT, "%s=%s: expected %s; %s", row->info.name,
                   span_printable(text).chars, row->kind->expected, advice);
}

static bool apply_path(scav_options *options, const option *row, text_span text,
                       scav_error *error) {
  size_t is_on = 0;
  if (span_length(text) != 0 && is_quote(*text.start)) {
    if (find_in((text_span){text.start + 1, text.end}, *text.start) != text.end - 1)
      return refuse_path(row, text, "it must end with the quote that it starts with", error);
    text = (text_span){text.start + 1, text.end - 1};
  } else if (holds_setting(text)) {
    return refuse_path(row, text, "separate options with commas", error);
  } else if (parse_switch(text, &is_on) == PARSED || span_spells(text, "none")) {
    if (is_on) return refuse_path(row, text, "put it in quotes if that is the name", error);
    text.end = text.start;
  }
  if (!check_path_length(row, span_length(text), error)) return false;
  memset(path_of(options, row), 0, SCAV_PATH_BYTES);
  memcpy(path_of(options, row), text.start, span_length(text));
  return true;
}

static bool apply_value(scav_options *options, const option *row, text_span text,
                        scav_error *error) {
  if (row->kind == &file_kind) return apply_path(options, row, text, error);
  short_text shown = span_printable(text);
  size_t value = 0;
  parse_result result = row->kind->parse(text, &value);
  if (result == PARSE_OVERFLOW) return refuse_value(row, shown.chars, "at most", row->most, error);
  if (result == PARSE_MALFORMED)
    return fail_with(error, SCAV_INVALID_ARGUMENT, "%s=%s: expected %s%s", row->info.name,
                     shown.chars, row->kind->expected,
                     find_in(text, '=') ? "; separate options with commas" : "");
  if (!check_range(row, value, shown.chars, error)) return false;
  set_value(options, row, value);
  return true;
}

static bool refuse_name(text_span name, text_span setting, scav_error *error) {
  bool is_one_word = span_length(name) != 0 && !find_in(name, ' ') && !find_in(name, ':');
  const char *advice = is_one_word ? "" : "; write name=value, and separate options with commas";
  if (!find_in(setting, '=') && (find_in(name, '.') || find_in(name, '/')))
    advice = "; put a file name that has a comma in quotes";
  return fail_with(error, SCAV_INVALID_ARGUMENT, "unknown option \"%s\"%s",
                   span_printable(is_one_word ? name : setting).chars, advice);
}

static bool apply_setting(scav_options *options, text_span setting, scav_error *error) {
  const char *equals = find_in(setting, '=');
  text_span name = span_trim((text_span){setting.start, equals ? equals : setting.end});
  const option *row = option_named(name);
  if (!row) return refuse_name(name, setting, error);
  if (equals)
    return apply_value(options, row, span_trim((text_span){equals + 1, setting.end}), error);
  if (row->kind != &switch_kind)
    return fail_with(error, SCAV_INVALID_ARGUMENT, "%s needs a value: %s", row->info.name,
                     row->kind->expected);
  set_value(options, row, true);
  return true;
}

// The first separator that is not within a quoted value.
static const char *end_of_setting(const char *text) {
  text += strcspn(text, "=,\n");
  if (*text != '=') return text;
  text += 1 + strspn(text + 1, " \t");
  const char *closing = is_quote(*text) ? strchr(text + 1, *text) : NULL;
  if (closing) text = closing;
  return text + strcspn(text, ",\n");
}

bool scav_options_parse(scav_options *options, const char *text, scav_error *error) {
  if (!options || !text)
    return fail_with(error, SCAV_INVALID_ARGUMENT, "scav_options_parse: %s is NULL",
                     options ? "text" : "options");
  if (strnlen(text, LONGEST_TEXT + 1) > LONGEST_TEXT)
    return fail_with(error, SCAV_INVALID_ARGUMENT, "options are longer than %d bytes",
                     LONGEST_TEXT);
  scav_options parsed = *options;
  while (*text) {
    const char *end = end_of_setting(text);
    text_span setting = span_trim((text_span){text, end});
    if (span_length(setting) != 0 && !apply_setting(&parsed, setting, error)) return false;
    text = *end ? end + 1 : end;
  }
  *options = parsed;
  return true;
}

// Resolving.

static bool apply_environment(scav_options *options, scav_error *error) {
  const char *text = options->ignore_environment ? NULL : secure_getenv("SCAV_OPTIONS");
  scav_error cause;
  if (!text || scav_options_parse(options, text, &cause)) return true;
  return fail_with(error, cause.status, "SCAV_OPTIONS: %s", cause.message);
}

static bool resolve_fields(scav_options *options, scav_error *error) {
  for (const option *row = table; row < table + OPTION_COUNT; row++) {
    if (row->kind == &file_kind) {
      if (!check_path_length(row, strnlen(path_of(options, row), SCAV_PATH_BYTES), error))
        return false;
      continue;
    }
    size_t value = value_of(options, row);
    if (value == 0)
      set_value(options, row, row->preset);
    else if (!check_range(row, value, row->kind->format(value).chars, error))
      return false;
  }
  return true;
}

static bool resolve_nan_boxing(scav_encoding *encoding, scav_error *error) {
  if (encoding->address_bits == 0) encoding->address_bits = 48;
  if (encoding->address_bits != 47 && encoding->address_bits != 48)
    return fail_with(error, SCAV_INVALID_ARGUMENT, "encoding.address_bits=%d: must be 47 or 48",
                     encoding->address_bits);
  uint32_t highest_tag = (uint32_t)(UINT64_MAX >> encoding->address_bits);
  if (encoding->last_pointer_tag > highest_tag)
    return fail_with(error, SCAV_INVALID_ARGUMENT,
                     "encoding.last_pointer_tag=%#x: must be at most %#x with %d address bits",
                     encoding->last_pointer_tag, highest_tag, encoding->address_bits);
  if (encoding->first_pointer_tag > encoding->last_pointer_tag)
    return fail_with(error, SCAV_INVALID_ARGUMENT,
                     "encoding.first_pointer_tag=%#x: must be at most last_pointer_tag (%#x)",
                     encoding->first_pointer_tag, encoding->last_pointer_tag);
  return true;
}

// Tags that belong to another kind are refused: a forgotten `kind` would corrupt the heap later.
static bool resolve_encoding(scav_encoding *encoding, scav_error *error) {
  if ((unsigned)encoding->kind > SCAV_NAN_BOXED)
    return fail_with(error, SCAV_INVALID_ARGUMENT, "encoding.kind=%d: not a scav_encoding_kind",
                     (int)encoding->kind);
  if ((encoding->kind == SCAV_LOW_BIT_TAGS) != (encoding->pointer_tags != 0))
    return fail_with(error, SCAV_INVALID_ARGUMENT,
                     "encoding.pointer_tags=%#x: must be nonzero if encoding.kind is "
                     "SCAV_LOW_BIT_TAGS, and zero otherwise",
                     encoding->pointer_tags);
  if (encoding->kind == SCAV_NAN_BOXED) return resolve_nan_boxing(encoding, error);
  if (encoding->first_pointer_tag != 0 || encoding->last_pointer_tag != 0)
    return fail_with(error, SCAV_INVALID_ARGUMENT,
                     "encoding.first_pointer_tag and last_pointer_tag need encoding.kind to be "
                     "SCAV_NAN_BOXED");
  return true;
}

static size_t default_limit(const char *root, const scav_options *options, size_t address_space) {
  size_t half_of_memory = min_size(physical_memory(), cgroup_memory_limit(root)) / 2;
  // A quarter of the address space is left for the program's own stacks and malloc.
  size_t reservable = address_space / 4 * 3 / OPTIONS_RESERVATION_PER_LIMIT;
  size_t wanted = align_down(min_size(half_of_memory, reservable), MIB);
  // Beside a fixed young space, old space needs room too.
  size_t needed = max_size(options->min_heap, options->young_size + options->young_size / 2);
  return clamp_size(max_size(wanted, needed), SMALLEST_LIMIT, LARGEST_LIMIT);
}

static bool resolve_limit(const char *root, scav_options *options, scav_error *error) {
  size_t address_space = address_space_left();
  if (options->limit == 0) options->limit = default_limit(root, options, address_space);
  short_text limit = format_size(options->limit);
  if (options->min_heap > options->limit)
    return fail_with(error, SCAV_INVALID_ARGUMENT, "min_heap=%s: must be at most the limit (%s)",
                     format_size(options->min_heap).chars, limit.chars);
  if (options->young_size >= options->limit)
    return fail_with(error, SCAV_INVALID_ARGUMENT, "young_size=%s: must be below the limit (%s)",
                     format_size(options->young_size).chars, limit.chars);
  size_t reservation = options->limit * OPTIONS_RESERVATION_PER_LIMIT;
  if (reservation > address_space)
    return fail_with(error, SCAV_OUT_OF_MEMORY,
                     "limit=%s: needs %s of address space, but ulimit -v (RLIMIT_AS) leaves %s",
                     limit.chars, format_size(reservation).chars,
                     format_size(align_down(address_space, MIB)).chars);
  return true;
}

bool options_resolve_under(const char *root, scav_options *resolved, const scav_options *given,
                           scav_error *error) {
  *resolved = given ? *given : (scav_options){0};
  return apply_environment(resolved, error) && resolve_fields(resolved, error) &&
         resolve_encoding(&resolved->encoding, error) && resolve_limit(root, resolved, error);
}

bool options_resolve(scav_options *resolved, const scav_options *given, scav_error *error) {
  return options_resolve_under(SYSTEM_ROOT, resolved, given, error);
}
