// RCU tables whose key is the object itself.
#ifndef ROOTS_IDENTITY_TABLE_H
#define ROOTS_IDENTITY_TABLE_H

#include "roots/monitors.h"
#include "roots/rcu_table.h"

#include <scav/object.h>

// Such an object hashes by its address: it never moves, and its header may not be writable.
static inline bool is_outside_heap(const scav_thread *thread, const void *object) {
  return !extent_holds(spaces_object_range(&thread->heap->spaces), (address)object);
}

static inline int match_identity(struct cds_lfht_node *node, const void *object) {
  return rcu_entry_object(rcu_entry_of(node)) == object;
}

// Zero if this object of the heap has none yet.
static inline uint32_t existing_hash(const scav_heap *heap, const void *object) {
  uint32_t field = hash_field(acquire_header((address)object));
  return LIKELY(field < FIRST_MONITOR_FIELD) ? field : LOAD_RELAXED(displaced_hash(heap, field));
}

// An object that has no hash yet is in no table, and does not get one from this.
static inline rcu_entry *identity_table_find(const rcu_table *table, const scav_thread *thread,
                                             const void *object) {
  uint64_t hash =
      is_outside_heap(thread, object) ? (address)object : existing_hash(thread->heap, object);
  return hash ? rcu_table_find(table, hash, match_identity, object) : NULL;
}

// As rcu_table_add.
static inline rcu_entry *identity_table_add(rcu_table *table, scav_thread *thread, rcu_entry *fresh,
                                            void *object) {
  uint64_t hash =
      is_outside_heap(thread, object) ? (address)object : scav_identity_hash(thread, object);
  return rcu_table_add(table, mutator_from(thread), fresh, object, hash, match_identity, object);
}

#endif
