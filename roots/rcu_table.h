// The RCU table: liburcu's lock-free hash table, whose nodes are entries of a slot store.
//
// An entry holds an object and a stable hash (of content, identity or loader, never an address).
// A pause updates or clears the slots, and never calls liburcu. Mutators then unlink what was
// cleared, a little with each rcu_table_maintain.
//
// Only running mutators read the table, and none reaches a safepoint while it does. So every pause
// is a grace period, and readers need no lock, fence or registration. For the same reason an entry
// that was found stays valid until the finder's next safepoint.
#ifndef ROOTS_RCU_TABLE_H
#define ROOTS_RCU_TABLE_H

#include "roots/rcu_hints.h"
#include "roots/slot_store.h"

#include <urcu/rculfhash.h>

// A bucket and its hints.
enum { BUCKET_BYTES_PER_ENTRY = 32 };

// The start of a client's entry.
typedef struct rcu_entry {
  word object;
  struct cds_lfht_node node;
} rcu_entry;

// Called on a mutator for each entry that leaves the table, or is in it as it is destroyed.
typedef void (*rcu_drop_fn)(rcu_entry *entry, void *data);

typedef struct rcu_table {
  struct cds_lfht *index; // Made by the first rcu_table_reserve.
  rcu_hints hints;
  size_t buckets;
  rcu_drop_fn drop;
  void *drop_data;
  slot_store entries;

  pthread_mutex_t maintenance; // For unlinking and growing. Never held while waiting for a pause.
  vector retired;              // Unlinked entries, which readers may still be passing through.
  size_t reusable;             // So many of them, from the first, have seen a grace period.
  uint64_t retired_at;         // The count of collections when the rest were unlinked.
} rcu_table;

// `spec.entry_bytes` includes the rcu_entry, and `spec.holds_objects` is implied. `drop` may be
// NULL. Allocates nothing.
void rcu_table_init(rcu_table *table, scav_heap *heap, slot_store_spec spec, rcu_drop_fn drop,
                    void *drop_data);
void rcu_table_destroy(rcu_table *table);

static inline rcu_entry *rcu_entry_of(struct cds_lfht_node *node) {
  return CONTAINER_OF(node, rcu_entry, node);
}

// NULL once cleared. A match function calls this before it reads anything else of the entry, and
// never matches a cleared one.
static inline void *rcu_entry_object(const rcu_entry *entry) {
  return (void *)slot_store_get(entry);
}

// Buckets are chosen by the low bits and hints by the high, which in a client's hash may be poor.
static inline unsigned long rcu_spread(uint64_t hash) {
  hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 32);
}

// The slow path of rcu_table_find, given the spread hash.
rcu_entry *rcu_table_search(const rcu_table *table, uint64_t spread, cds_lfht_match_fct match,
                            const void *key);

// `match` may be shown an entry with another hash.
ALWAYS_INLINE rcu_entry *rcu_table_find(const rcu_table *table, uint64_t hash,
                                        cds_lfht_match_fct match, const void *key) {
  uint64_t spread = rcu_spread(hash);
  const word *hints = rcu_hints_for(&table->hints, spread);
  for (size_t i = 0; hints && i < HINT_PROBES; i++) {
    rcu_entry *entry = rcu_hint_read(&hints[i], spread);
    if (LIKELY(entry && match(&entry->node, key))) return entry;
  }
  return rcu_table_search(table, spread, match, key);
}

// Adding takes three steps. First, an entry for the caller to fill in past the rcu_entry, or NULL
// if out of memory.
rcu_entry *rcu_table_reserve(rcu_table *table, mutator *thread);

// Second, with no safepoint between: adds `fresh` for `object`, unless an entry matches, in which
// case `fresh` is dropped and freed. Returns the one that is in the table.
rcu_entry *rcu_table_add(rcu_table *table, mutator *thread, rcu_entry *fresh, void *object,
                         uint64_t hash, cds_lfht_match_fct match, const void *key);

// Third: unlinks some cleared entries, and grows the table if it is due. Growing is a safepoint,
// unless the thread's no_collect_depth is raised, so this returns `object` (or NULL) updated.
void *rcu_table_maintain(rcu_table *table, mutator *thread, void *object);

// Unlinks and drops every cleared entry. A safepoint.
void rcu_table_purge(rcu_table *table, mutator *thread);

// Clears an entry, as a pause would. The client orders this after the return of its rcu_table_add.
static inline void rcu_table_remove(rcu_entry *entry) { slot_store_clear(entry); }

#endif
