// The registered types. The table's arrays never move, so readers take no lock: whoever has an
// object or a scav_type is already ordered after its registration.
#ifndef CORE_OBJECT_TYPE_TABLE_H
#define CORE_OBJECT_TYPE_TABLE_H

#include "core/object/shape.h"

#include <pthread.h>
#include <scav/types.h>

// Larger objects are allocated in non-moving space.
#define MAX_SMALL_OBJECT_BYTES (32 * KIB)

typedef struct type_owner type_owner;

typedef struct field_name {
  struct field_name *next;
  size_t offset;
  char text[];
} field_name;

typedef struct type_info {
  char *name;
  field_name *field_names; // The latest first.
  scav_layout layout;
  size_t fixed_bytes;
  size_t element_bytes; // Zero for a struct.
  size_t alignment;
  scav_scan_fn scan;
  scav_moved_fn moved;
  scav_destructor_fn destructor;
  struct weak_layout *weak; // NULL unless it has weak fields or elements.
  size_t hidden_bytes;      // At the end of the payload, for a weak type.
  size_t index;
  shape packed;
  type_owner *owner; // NULL unless it can be unloaded.
  struct type_info *next_owned;
  size_t reference_count;
  size_t reference_offsets[]; // Ascending.
} type_info;

typedef struct type_table {
  shape *shapes;
  type_info **infos;
  void **data;
  size_t capacity;
  size_t count;      // Index 0 is the invalid type.
  size_t free_index; // Of an unloaded type, whose entry in `shapes` holds the next; or 0.
  pthread_mutex_t lock;
} type_table;

bool type_table_init(type_table *types, size_t max_types);
void type_table_destroy(type_table *types);

// NULL unless `index` names a type.
const type_info *type_table_find(const type_table *types, size_t index);

static inline bool type_has_slots(const type_info *type) {
  return type->reference_count > 0 || type->layout == SCAV_REFERENCE_ARRAY ||
         type->layout == SCAV_CUSTOM;
}

// The header, and the size word if there is one.
static inline size_t type_prefix_bytes(const type_info *type) {
  return (size_t)WORD_BYTES * (type->layout == SCAV_STRUCT ? 1 : 2);
}

static inline size_t type_payload_bytes(const type_info *type, size_t length) {
  return round_payload(type->fixed_bytes + length * type->element_bytes + type->hidden_bytes);
}

// An instance's size, or SIZE_MAX if no heap could hold it.
static inline size_t type_object_bytes(const type_info *type, size_t length) {
  size_t element_bytes = 0;
  if (__builtin_mul_overflow(length, type->element_bytes, &element_bytes) ||
      element_bytes > PTRDIFF_MAX)
    return SIZE_MAX;
  return type_prefix_bytes(type) + type_payload_bytes(type, length);
}

#endif
