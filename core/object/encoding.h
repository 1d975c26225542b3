// The library's side of scav/encoding.h.
#ifndef CORE_OBJECT_ENCODING_H
#define CORE_OBJECT_ENCODING_H

#include "core/base.h"

#include <scav/encoding.h>

// Calls `function` with a constant kind as its first argument, which specialises an inlined loop.
#define WITH_CONSTANT_ENCODING(kind, function, ...)                                                \
  ((kind) == SCAV_PLAIN          ? function(SCAV_PLAIN, __VA_ARGS__)                               \
   : (kind) == SCAV_LOW_BIT_TAGS ? function(SCAV_LOW_BIT_TAGS, __VA_ARGS__)                        \
                                 : function(SCAV_NAN_BOXED, __VA_ARGS__))

// A filter that accepts references to objects in `targets`.
static inline scav_filter make_filter(const scav_encoding *encoding, extent targets) {
  scav_filter filter = {.start = targets.start,
                        .size = extent_bytes(targets),
                        .address_mask = UINTPTR_MAX,
                        .boxed_span = UINTPTR_MAX,
                        .pointer_tags = UINT8_MAX};
  if (encoding->kind == SCAV_LOW_BIT_TAGS) {
    filter.address_mask = ~(uintptr_t)7;
    filter.pointer_tags = encoding->pointer_tags;
  } else if (encoding->kind == SCAV_NAN_BOXED) {
    filter.address_mask = ((uintptr_t)1 << encoding->address_bits) - 1;
    filter.first_boxed = (scav_value)encoding->first_pointer_tag << encoding->address_bits;
    scav_value last_boxed = (scav_value)encoding->last_pointer_tag << encoding->address_bits;
    filter.boxed_span = (last_boxed | filter.address_mask) - filter.first_boxed;
  }
  return filter;
}

// The object that an accepted value refers to, in any encoding.
static inline address decode(const scav_filter *filter, scav_value value) {
  return value & filter->address_mask;
}

// A reference to `object`, with the lowest tag that the encoding has for one.
static inline scav_value encode(const scav_encoding *encoding, address object) {
  if (encoding->kind == SCAV_PLAIN) return object;
  if (encoding->kind == SCAV_LOW_BIT_TAGS) return object | lowest_bit(encoding->pointer_tags);
  return object | (scav_value)encoding->first_pointer_tag << encoding->address_bits;
}

// `value`, which refers to `from`, made to refer to `to` with the same tag.
static inline scav_value redirect(scav_value value, address from, address to) {
  return value - from + to;
}

// Makes a slot that holds a reference refer to `to`. A second worker may be doing the same, if the
// slot was registered twice, and then both store one value.
ALWAYS_INLINE void redirect_slot(const scav_filter *filter, scav_encoding_kind kind, address slot,
                                 address to) {
  scav_value old = kind == SCAV_PLAIN ? 0 : LOAD_RELAXED(word_at(slot));
  STORE_RELAXED(word_at(slot), redirect(old, scav_decode_as(filter, kind, old), to));
}

#endif
