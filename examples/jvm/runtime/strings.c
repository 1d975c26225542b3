#include "runtime/strings.h"

#include "runtime/objects.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

enum {
  REPLACEMENT_CHARACTER = 0xFFFD,
  FIRST_SUPPLEMENTARY = 0x10000,
  HIGH_SURROGATES = 0xD800,
  LOW_SURROGATES = 0xDC00
};

static uint32_t next_code_point(const uint8_t **cursor) {
  uint32_t point = *(*cursor)++;
  if (point < 0x80) return point;
  if (point < 0xC0 || point > 0xF4) return REPLACEMENT_CHARACTER;
  unsigned following = 1U + (point >= 0xE0) + (point >= 0xF0);
  point &= 0x3FU >> following;
  for (; following > 0; following--) {
    if ((**cursor & 0xC0) != 0x80) return REPLACEMENT_CHARACTER;
    point = point << 6 | (*(*cursor)++ & 0x3FU);
  }
  return point;
}

// Returns the number of chars, and stores them unless `chars` is NULL.
static int32_t decode(const char *text, uint16_t *chars) {
  int32_t length = 0;
  for (const uint8_t *cursor = (const uint8_t *)text; *cursor; length++) {
    uint32_t point = next_code_point(&cursor);
    if (point >= FIRST_SUPPLEMENTARY) {
      if (chars)
        chars[length] = (uint16_t)(HIGH_SURROGATES + ((point - FIRST_SUPPLEMENTARY) >> 10));
      length++;
      point = LOW_SURROGATES + (point & 0x3FF);
    }
    if (chars) chars[length] = (uint16_t)point;
  }
  return length;
}

object *new_string(java_thread *thread, const char *text) {
  object *chars = new_array(thread, vm.char_array_class, decode(text, NULL));
  if (!chars) return NULL;
  decode(text, (uint16_t *)chars);
  scav_scope scope = SCAV_ROOTS(thread->gc, chars);
  object *string = new_object(thread, vm.string_class);
  scav_scope_leave(thread->gc, scope);
  if (string) store_reference(thread->gc, field_at(string, vm.string_chars_offset), chars);
  return string;
}

object *string_chars(object *string) {
  return load_reference(field_at(string, vm.string_chars_offset));
}

char *string_to_text(object *string) {
  const uint16_t *chars = (const uint16_t *)string_chars(string);
  size_t length = scav_length(chars);
  uint8_t *text = allocate(3 * length + 1, 1), *end = text;
  for (size_t i = 0; i < length; i++) {
    unsigned c = chars[i];
    if (c != 0 && c < 0x80) {
      *end++ = (uint8_t)c;
      continue;
    }
    if (c < 0x800) {
      *end++ = (uint8_t)(0xC0 | c >> 6);
    } else {
      *end++ = (uint8_t)(0xE0 | c >> 12);
      *end++ = (uint8_t)(0x80 | (c >> 6 & 0x3F));
    }
    *end++ = (uint8_t)(0x80 | (c & 0x3F));
  }
  return (char *)text;
}
