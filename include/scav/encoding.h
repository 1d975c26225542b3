// How a heap's slots hold references. All decoding is in this header.
//
// A reference is the address of an object plus tag bits, which a collection never changes: when
// the object moves, the distance is added to the value.
#ifndef SCAV_ENCODING_H
#define SCAV_ENCODING_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

typedef enum scav_encoding_kind {
  SCAV_PLAIN,        // Every value is an address.
  SCAV_LOW_BIT_TAGS, // The low three bits are a tag.
  SCAV_NAN_BOXED     // The bits above the address are a tag.
} scav_encoding_kind;

typedef struct scav_encoding {
  scav_encoding_kind kind;
  // SCAV_LOW_BIT_TAGS: bit N is set if values with tag N are references.
  uint8_t pointer_tags;
  // SCAV_NAN_BOXED: the address is the low 47 or 48 bits (0 means 48). A value is a reference if
  // the bits above them, shifted down, lie from first_pointer_tag to last_pointer_tag.
  uint8_t address_bits;
  uint32_t first_pointer_tag;
  uint32_t last_pointer_tag;
  // What a cleared weak slot holds. New objects are zeroed whatever this is.
  scav_value null_value;
} scav_encoding;

// An encoding in the form that inline code reads, together with a range of addresses.
typedef struct scav_filter {
  uintptr_t start;
  uintptr_t size;
  uintptr_t address_mask;
  scav_value first_boxed;
  scav_value boxed_span;
  uintptr_t pointer_tags;
} scav_filter;

// The address in `value`, if it is a reference. A constant `kind` removes the work of the others.
SCAV_INLINE uintptr_t scav_decode_as(const scav_filter *filter, scav_encoding_kind kind,
                                     scav_value value) {
  if (kind == SCAV_PLAIN) return value;
  return value & (kind == SCAV_LOW_BIT_TAGS ? ~(uintptr_t)7 : filter->address_mask);
}

SCAV_INLINE bool scav_has_pointer_tag(const scav_filter *filter, scav_encoding_kind kind,
                                      scav_value value) {
  if (kind == SCAV_PLAIN) return true;
  if (kind == SCAV_LOW_BIT_TAGS) return ((filter->pointer_tags >> (value & 7)) & 1) != 0;
  return value - filter->first_boxed <= filter->boxed_span;
}

// Whether `value` is a reference to an object in the filter's range, given the encoding's kind.
SCAV_INLINE bool scav_filter_accepts_as(const scav_filter *filter, scav_encoding_kind kind,
                                        scav_value value) {
  return scav_decode_as(filter, kind, value) - filter->start < filter->size &&
         scav_has_pointer_tag(filter, kind, value);
}

// The same for any kind: a filter's unused tests accept everything.
SCAV_INLINE bool scav_filter_accepts(const scav_filter *filter, scav_value value) {
  return scav_filter_accepts_as(filter, SCAV_NAN_BOXED, value) &&
         scav_has_pointer_tag(filter, SCAV_LOW_BIT_TAGS, value);
}

SCAV_END_DECLS

#endif
