// Sizes of objects, and stepping from chunk to chunk.
#ifndef CORE_OBJECT_OBJECT_H
#define CORE_OBJECT_OBJECT_H

#include "core/object/header.h"
#include "core/object/type_table.h"

static inline const type_info *type_of(const type_table *types, address object) {
  return types->infos[header_type(load_header(object))];
}

// The chunk that `object` fills. `header` is its header from before any forwarding.
ALWAYS_INLINE extent object_extent(const type_table *types, address object, word header) {
  shape packed = LOAD_RELAXED(&types->shapes[header_type(header)]); // See type_owner.h.
  if (shape_is_struct(packed))
    return (extent){object - WORD_BYTES, object + (size_t)WORD_BYTES * shape_form(packed)};
  if (packed != SHAPE_GENERAL)
    return (extent){object - (size_t)2 * WORD_BYTES,
                    object + array_payload_bytes(packed, object_length(object))};
  const type_info *type = types->infos[header_type(header)];
  size_t length = type->layout == SCAV_STRUCT ? 0 : object_length(object);
  return (extent){object - type_prefix_bytes(type), object + type_payload_bytes(type, length)};
}

typedef struct chunk {
  address object; // Zero for a filler.
  address end;
} chunk;

// The chunk that starts at `start`, which is not a forwarded object.
ALWAYS_INLINE chunk chunk_at(const type_table *types, address start) {
  word first = LOAD_RELAXED(word_at(start));
  if (is_filler(first)) return (chunk){0, start + filler_bytes(first)};
  address object = chunk_object(start, first);
  return (chunk){object, object_extent(types, object, load_header(object)).end};
}

// The elements of a reference array.
static inline extent array_elements(address object, size_t fixed_bytes) {
  return (extent){object + fixed_bytes, object + fixed_bytes + object_length(object) * WORD_BYTES};
}

#endif
