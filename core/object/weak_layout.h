// The fields of a type that do not keep their targets alive.
//
// They are among the type's reference offsets too, so only tracing treats them differently: to
// updating, verifying and barriers they are slots like any other. Such an object ends in hidden
// words, which let a pause list it without asking for memory:
//
//   [queue slot, if a field notifies] [waiter, if it is an ephemeron] [link]
#ifndef CORE_OBJECT_WEAK_LAYOUT_H
#define CORE_OBJECT_WEAK_LAYOUT_H

#include "core/object/object.h"
#include "core/waiters.h"

typedef struct weak_layout {
  bool elements;
  bool is_ephemeron;
  size_t key_offset;
  size_t queue_offset; // Of a strong slot, which is zero unless the object awaits delivery.
  size_t count;
  scav_weak_field fields[]; // Ascending.
} weak_layout;

// What is wrong with the weak part of `spec`, or NULL.
const char *weak_layout_find_fault(const scav_type_spec *spec);

// Completes a type whose reference offsets have room for one more. False if out of memory.
bool weak_layout_attach(scav_heap *heap, type_info *type, const scav_type_spec *spec);

// Zero, except while a collection has the object on a list.
static inline word *weak_link(const type_info *type, address object) {
  size_t length = type->weak->elements ? object_length(object) : 0;
  return word_at(object + type_payload_bytes(type, length)) - 1;
}

static inline waiter *ephemeron_waiter(const type_info *type, address object) {
  return (waiter *)weak_link(type, object) - 1;
}

#endif
