// Nothing here uses <ctype.h> or strtod: their answers depend on the embedder's locale.
#include "core/option_text.h"

#include <stdio.h>
#include <string.h>

enum { UNIT_COUNT = 5, SPELLINGS_PER_UNIT = 3, BITS_PER_UNIT = 10 };

static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static int folded(char c) {
  if (c == '-') return '_';
  return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

text_span span_trim(text_span span) {
  while (span.start < span.end && is_space(span.start[0])) span.start++;
  while (span.start < span.end && is_space(span.end[-1])) span.end--;
  return span;
}

bool span_spells(text_span span, const char *name) {
  if (span_length(span) != strlen(name)) return false;
  for (size_t i = 0; name[i]; i++)
    if (folded(span.start[i]) != name[i]) return false;
  return true;
}

short_text span_printable(text_span span) {
  static const char ellipsis[] = "...";
  short_text text = {{0}};
  size_t length = span_length(span);
  if (length >= sizeof text.chars) {
    length = sizeof text.chars - sizeof ellipsis;
    // Never cut inside a UTF-8 sequence.
    while (length > 0 && ((unsigned char)span.start[length] & 0xC0) == 0x80) length--;
    memcpy(text.chars + length, ellipsis, sizeof ellipsis);
  }
  memcpy(text.chars, span.start, length);
  for (size_t i = 0; i < length; i++)
    if ((unsigned char)text.chars[i] < ' ' || text.chars[i] == '\x7f') text.chars[i] = '?';
  return text;
}

// Removes the leading digits from `span`, and returns them.
static text_span take_digits(text_span *span) {
  const char *start = span->start;
  while (span->start < span->end && *span->start >= '0' && *span->start <= '9') span->start++;
  return (text_span){start, span->start};
}

static parse_result value_of_digits(text_span digits, size_t *value) {
  *value = 0;
  for (const char *digit = digits.start; digit < digits.end; digit++)
    if (__builtin_mul_overflow(*value, 10, value) ||
        __builtin_add_overflow(*value, *digit - '0', value))
      return PARSE_OVERFLOW;
  return PARSED;
}

// The bytes in the unit that `span` names, or 0.
static size_t unit_named(text_span span) {
  static const char *const spellings[UNIT_COUNT][SPELLINGS_PER_UNIT] = {{"", "b", "bytes"},
                                                                        {"k", "kb", "kib"},
                                                                        {"m", "mb", "mib"},
                                                                        {"g", "gb", "gib"},
                                                                        {"t", "tb", "tib"}};
  for (size_t unit = 0; unit < UNIT_COUNT; unit++)
    for (size_t i = 0; i < SPELLINGS_PER_UNIT; i++)
      if (span_spells(span, spellings[unit][i])) return (size_t)1 << (BITS_PER_UNIT * unit);
  return 0;
}

// Working from the last digit keeps every step exact and small, however many digits there are.
static size_t fraction_of(size_t unit, text_span digits) {
  size_t bytes = 0;
  for (const char *digit = digits.end; digit > digits.start; digit--)
    bytes = ((size_t)(digit[-1] - '0') * unit + bytes + 9) / 10;
  return bytes;
}

parse_result parse_size(text_span span, size_t *bytes) {
  text_span whole = take_digits(&span);
  if (span.start < span.end && *span.start == '.') span.start++;
  text_span fraction = take_digits(&span);
  size_t unit = unit_named(span_trim(span));
  if (unit == 0 || span_length(whole) + span_length(fraction) == 0) return PARSE_MALFORMED;
  size_t part = fraction_of(unit, fraction);
  // "1.5" lacks its unit.
  if (unit == 1 && part != 0) return PARSE_MALFORMED;
  if (value_of_digits(whole, bytes) != PARSED || __builtin_mul_overflow(*bytes, unit, bytes) ||
      __builtin_add_overflow(*bytes, part, bytes))
    return PARSE_OVERFLOW;
  return PARSED;
}

parse_result parse_count(text_span span, size_t *count) {
  text_span digits = take_digits(&span);
  if (span_length(digits) == 0 || span_length(span) != 0) return PARSE_MALFORMED;
  return value_of_digits(digits, count);
}

parse_result parse_switch(text_span span, size_t *is_on) {
  static const char *const off_then_on[] = {"false", "true", "off", "on", "no", "yes", "0", "1"};
  for (size_t i = 0; i < sizeof off_then_on / sizeof *off_then_on; i++) {
    if (span_spells(span, off_then_on[i])) {
      *is_on = i % 2;
      return PARSED;
    }
  }
  return PARSE_MALFORMED;
}

short_text format_size(size_t bytes) {
  static const char *const names[UNIT_COUNT] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
  size_t unit = 0;
  for (; unit + 1 < UNIT_COUNT && bytes != 0 && bytes % KIB == 0; unit++) bytes /= KIB;
  short_text text;
  (void)snprintf(text.chars, sizeof text.chars, "%zu %s", bytes, names[unit]);
  return text;
}

short_text format_count(size_t count) {
  short_text text;
  (void)snprintf(text.chars, sizeof text.chars, "%zu", count);
  return text;
}
