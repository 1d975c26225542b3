// Types that can be unloaded, and how marking learns that one still has an instance.
//
// While an owner is watched its types are SHAPE_GENERAL, which sends their instances down the
// marker's general path. The first instance gives its type's shape back. So the hot loop has no
// test for owners, and an owned type costs a full collection one slow object.
#ifndef CORE_OBJECT_TYPE_OWNER_H
#define CORE_OBJECT_TYPE_OWNER_H

#include "core/object/type_table.h"

struct type_owner {
  type_info *types; // Linked by `next_owned`, under the table's lock.
  // Runs on any marker, any number of times, if an instance of one of the types is live.
  void (*has_instance)(type_owner *self);
};

// Before marking, and after it.
static inline void type_owner_watch(const type_table *table, const type_owner *owner) {
  for (const type_info *type = owner->types; type; type = type->next_owned)
    table->shapes[type->index] = SHAPE_GENERAL;
}
static inline void type_owner_unwatch(const type_table *table, const type_owner *owner) {
  for (const type_info *type = owner->types; type; type = type->next_owned)
    table->shapes[type->index] = type->packed;
}

// For each object that the general path marks.
static inline void note_live_instance(const type_table *table, const type_info *type) {
  if (LIKELY(!type->owner)) return;
  // Relaxed: other markers are right with either shape. They share the line, so write it once.
  shape *entry = &table->shapes[type->index];
  if (LOAD_RELAXED(entry) != type->packed) STORE_RELAXED(entry, type->packed);
  type->owner->has_instance(type->owner);
}

// In type_table.c.

// scav_type_register, with an owner or NULL.
scav_type type_register_owned(scav_heap *heap, const scav_type_spec *spec, type_owner *owner,
                              scav_error *error);

// Frees the owner's types and their indices. A full collection has found no instance of them live,
// and it leaves no dead object in any space.
void type_owner_release(type_table *table, type_owner *owner);

#endif
