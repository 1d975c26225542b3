// Reading names and values as people type them, and writing them back in messages.
#ifndef CORE_OPTION_TEXT_H
#define CORE_OPTION_TEXT_H

#include "core/base.h"

// The characters from `start` up to `end`, within a longer string.
typedef struct text_span {
  const char *start;
  const char *end;
} text_span;

// Returned by value, so that a call can be an argument of a message.
typedef struct short_text {
  char chars[64];
} short_text;

typedef enum parse_result { PARSED, PARSE_MALFORMED, PARSE_OVERFLOW } parse_result;

static inline size_t span_length(text_span span) { return (size_t)(span.end - span.start); }

text_span span_trim(text_span span);

// Whether `span` spells the lower-case `name`, in any case, and with dashes for underscores.
bool span_spells(text_span span, const char *name);

// A copy for a message: cut short if need be, and with no control characters.
short_text span_printable(text_span span);

// Each takes a trimmed span. Units are powers of 1024, and a fraction of a byte is rounded up.
parse_result parse_size(text_span span, size_t *bytes);
parse_result parse_count(text_span span, size_t *count);
parse_result parse_switch(text_span span, size_t *is_on);

// Exact, in the largest unit that divides it: "512 KiB".
short_text format_size(size_t bytes);
short_text format_count(size_t count);

#endif
