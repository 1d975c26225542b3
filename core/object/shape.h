// A shape packs into one word what hot loops need to know of a type.
//
//   small struct   references:56                                  payload words:8 (1 to 56)
//   array, custom  references:32  element bytes:16  fixed words:8  form:8
//
// Bit N of `references` is set if payload word N is a slot. Types that do not fit, or that need
// more than copying and scanning, are SHAPE_GENERAL, and are described by their type_info alone.
#ifndef CORE_OBJECT_SHAPE_H
#define CORE_OBJECT_SHAPE_H

#include "core/base.h"

typedef uint64_t shape;

enum {
  SHAPE_GENERAL = 0,
  SHAPE_MAX_STRUCT_WORDS = 56,
  SHAPE_RAW_ARRAY,
  SHAPE_REFERENCE_ARRAY,
  SHAPE_CUSTOM,
  SHAPE_MAX_FIXED_WORDS = 32
};

static inline unsigned shape_form(shape packed) { return packed & 0xff; }
static inline bool shape_is_struct(shape packed) {
  return shape_form(packed) - 1 < SHAPE_MAX_STRUCT_WORDS;
}

static inline shape struct_shape(size_t words, uint64_t references) {
  return references << 8 | words;
}
static inline uint64_t struct_references(shape packed) { return packed >> 8; }

// Whether a struct has at most two lines and four references, so that branches on them are cheap.
static inline bool is_sparse_struct(shape packed) {
  uint64_t rest = struct_references(packed);
#pragma GCC unroll 4
  for (size_t i = 0; i < 4; i++) rest &= rest - 1;
  return (rest | (shape_form(packed) > 16)) == 0;
}

static inline shape array_shape(unsigned form, size_t fixed_words, size_t element_bytes,
                                uint64_t references) {
  return references << 32 | element_bytes << 16 | fixed_words << 8 | form;
}
// That of every custom type; as a constant, it spares hot loops the sums.
static inline shape custom_shape(void) { return array_shape(SHAPE_CUSTOM, 0, 1, 0); }
static inline size_t array_fixed_words(shape packed) { return (packed >> 8) & 0xff; }
static inline size_t array_element_bytes(shape packed) { return (packed >> 16) & 0xffff; }
static inline uint64_t array_references(shape packed) { return packed >> 32; }

// Whole words, and at least one.
static inline size_t round_payload(size_t bytes) {
  return max_size(align_up(bytes, WORD_BYTES), WORD_BYTES);
}

static inline size_t array_payload_bytes(shape packed, size_t length) {
  return round_payload(array_fixed_words(packed) * WORD_BYTES +
                       length * array_element_bytes(packed));
}

#endif
