#include "roots/string_table.h"

#include "core/error.h"
#include "roots/rcu_table.h"

#include <scav/intern.h>

typedef struct query {
  scav_equals_fn equals;
  const void *key;
} query;

void *string_table_create(scav_heap *heap) {
  rcu_table *table = allocate_store(sizeof *table);
  if (!table) return NULL;
  rcu_table_init(table, heap,
                 (slot_store_spec){.name = "interned strings",
                                   .kind = SCAV_ROOTS_STRING_TABLE,
                                   .weak = true,
                                   .entry_bytes = sizeof(rcu_entry)},
                 NULL, NULL);
  return table;
}

void string_table_destroy(void *opaque) {
  rcu_table_destroy(opaque);
  free(opaque);
}

static inline int matches(struct cds_lfht_node *node, const void *opaque) {
  const query *wanted = opaque;
  const void *object = rcu_entry_object(rcu_entry_of(node));
  return object && wanted->equals(object, wanted->key);
}

void *scav_intern_find(scav_thread *thread, uint64_t hash, scav_equals_fn equals, const void *key) {
  const rcu_table *table = store_for_call(thread, SCAV_ROOTS_STRING_TABLE, __func__);
  const rcu_entry *entry = rcu_table_find(table, hash, matches, &(query){equals, key});
  return entry ? rcu_entry_object(entry) : NULL;
}

void *scav_intern(scav_thread *thread, uint64_t hash, scav_equals_fn equals, const void *key,
                  void *candidate) {
  rcu_table *table = store_for_call(thread, SCAV_ROOTS_STRING_TABLE, __func__);
  if (!candidate) fatal("scav_intern was given NULL as its candidate");
  const query wanted = {equals, key};
  const rcu_entry *entry = rcu_table_find(table, hash, matches, &wanted);
  if (entry) return rcu_entry_object(entry);
  mutator *self = mutator_from(thread);
  rcu_entry *fresh = rcu_table_reserve(table, self);
  if (!fresh) return NULL;
  entry = rcu_table_add(table, self, fresh, candidate, hash, matches, &wanted);
  return entry == fresh ? rcu_table_maintain(table, self, candidate) : rcu_entry_object(entry);
}
