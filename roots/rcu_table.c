#include "roots/rcu_table.h"

#include "core/error.h"
#include "core/heap.h"
#include "core/os/cancellation.h"
#include "core/os/threads.h"
#include "core/thread/store_lock.h"

#include <scav/scope.h>
#include <urcu/flavor.h>

enum {
  FIRST_BUCKETS = 1024,
  SPARSE_BUCKETS = 1 << 16, // Below this memory is cheap, so the table grows sooner.
  HINTS_PER_BUCKET = 2,
  PURGE_BATCH = 256
};

static void do_nothing(void) {}
static int never(void) { return 0; }

// liburcu waits for a grace period only to shrink a table, which is never asked of it.
static void refuse_to_wait(void) { fatal("liburcu asked for a grace period"); }

static const struct rcu_flavor_struct safepoint_flavor = {.read_lock = do_nothing,
                                                          .read_unlock = do_nothing,
                                                          .read_ongoing = never,
                                                          .read_quiescent_state = do_nothing,
                                                          .update_synchronize_rcu = refuse_to_wait,
                                                          .thread_offline = do_nothing,
                                                          .thread_online = do_nothing,
                                                          .register_thread = do_nothing,
                                                          .unregister_thread = do_nothing};

void rcu_table_init(rcu_table *table, scav_heap *heap, slot_store_spec spec, rcu_drop_fn drop,
                    void *drop_data) {
  *table = (rcu_table){.buckets = FIRST_BUCKETS,
                       .drop = drop,
                       .drop_data = drop_data,
                       .maintenance = PTHREAD_MUTEX_INITIALIZER};
  spec.holds_objects = true;
  slot_store_init(&table->entries, heap, spec);
}

static void drop(const rcu_table *table, rcu_entry *entry) {
  if (table->drop) table->drop(entry, table->drop_data);
}

// liburcu keeps the hash with its bits reversed.
static uint64_t spread_hash_of(const void *entry) {
  uint64_t bits = __builtin_bswap64(((const rcu_entry *)entry)->node.reverse_hash);
  bits = (bits & 0x0f0f0f0f0f0f0f0fU) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0fU);
  bits = (bits & 0x3333333333333333U) << 2 | (bits >> 2 & 0x3333333333333333U);
  return (bits & 0x5555555555555555U) << 1 | (bits >> 1 & 0x5555555555555555U);
}

// For a caller that keeps the table from growing.
static const struct cds_lfht_node *bucket_of(const rcu_table *table, uint64_t spread) {
  return cds_lfht_mm_order.bucket_at(table->index, spread & (table->buckets - 1));
}

// Unlinking walks from a bucket to the entry's successor. Fetching those for a whole batch first
// lets their cache misses overlap.
static void unlink_entries(rcu_table *table, void *const *entries, size_t count) {
  const struct cds_lfht_node *buckets[PURGE_BATCH];
  for (size_t i = 0; i < count; i++) {
    uint64_t spread = spread_hash_of(entries[i]);
    buckets[i] = bucket_of(table, spread);
    __builtin_prefetch(buckets[i]);
    __builtin_prefetch(rcu_hints_for(&table->hints, spread));
    __builtin_prefetch(LOAD_RELAXED(&((const rcu_entry *)entries[i])->node.next));
  }
  for (size_t i = 0; i < count; i++) __builtin_prefetch(LOAD_RELAXED(&buckets[i]->next));
  for (size_t i = 0; i < count; i++) {
    rcu_entry *entry = entries[i];
    rcu_hints_remove(&table->hints, spread_hash_of(entry), entry);
    cds_lfht_del(table->index, &entry->node);
    drop(table, entry);
  }
}

typedef struct unlink_batch {
  rcu_table *table;
  size_t count;
  void *entries[PURGE_BATCH];
} unlink_batch;

static void unlink_when_full(void *entry, address object, void *opaque) {
  (void)object;
  unlink_batch *batch = opaque;
  batch->entries[batch->count++] = entry;
  if (batch->count < PURGE_BATCH) return;
  unlink_entries(batch->table, batch->entries, batch->count);
  batch->count = 0;
}

void rcu_table_destroy(rcu_table *table) {
  rcu_hints_destroy(&table->hints);
  table->hints = (rcu_hints){0};
  if (table->index) {
    // liburcu destroys only an empty table.
    unlink_batch batch = {.table = table};
    slot_store_for_each(&table->entries, unlink_when_full, &batch);
    do {
      unlink_entries(table, batch.entries, batch.count);
      batch.count = slot_store_take_cleared(&table->entries, batch.entries, PURGE_BATCH);
    } while (batch.count > 0);
    cds_lfht_destroy(table->index, NULL);
  }
  vector_destroy(&table->retired);
  slot_store_destroy(&table->entries);
}

rcu_entry *rcu_table_search(const rcu_table *table, uint64_t spread, cds_lfht_match_fct match,
                            const void *key) {
  // Pairs with the release in create_index.
  struct cds_lfht *index = __atomic_load_n(&table->index, __ATOMIC_ACQUIRE);
  if (!index) return NULL;
  struct cds_lfht_iter found;
  cds_lfht_lookup(index, spread, match, key, &found);
  return found.node ? rcu_entry_of(found.node) : NULL;
}

static void resize_hints(rcu_table *table, size_t buckets) {
  rcu_hints_resize(&table->hints, buckets * HINTS_PER_BUCKET, spread_hash_of);
}

// liburcu aborts if it cannot allocate buckets, so ask first.
static bool has_memory_for(size_t buckets) {
  void *volatile trial = malloc(buckets * sizeof(struct cds_lfht_node));
  bool available = trial != NULL;
  free(trial);
  return available;
}

static bool create_index(rcu_table *table) {
  store_lock(&table->maintenance);
  struct cds_lfht *index = table->index;
  if (!index && has_memory_for((size_t)2 * FIRST_BUCKETS)) {
    int cancel_state = os_defer_cancellation(); // liburcu counts the processors from a file.
    // Without automatic resizing, which would leave a thread behind. The usual wrapper would not
    // let us name the layout that bucket_of reads.
    index = _cds_lfht_new(FIRST_BUCKETS, FIRST_BUCKETS, 0, 0, &cds_lfht_mm_order, &safepoint_flavor,
                          NULL);
    os_restore_cancellation(cancel_state);
    resize_hints(table, FIRST_BUCKETS);
    // Pairs with rcu_table_search and rcu_table_reserve.
    __atomic_store_n(&table->index, index, __ATOMIC_RELEASE);
  }
  store_unlock(&table->maintenance);
  return index != NULL;
}

rcu_entry *rcu_table_reserve(rcu_table *table, mutator *thread) {
  // Pairs with the release above.
  if (!__atomic_load_n(&table->index, __ATOMIC_ACQUIRE) && !create_index(table)) return NULL;
  return slot_store_allocate(&table->entries, thread);
}

rcu_entry *rcu_table_add(rcu_table *table, mutator *thread, rcu_entry *fresh, void *object,
                         uint64_t hash, cds_lfht_match_fct match, const void *key) {
  __builtin_prefetch(rcu_hints_for(&table->hints, rcu_spread(hash)), 1);
  slot_store_set(thread, fresh, (address)object);
  rcu_entry *entry =
      rcu_entry_of(cds_lfht_add_unique(table->index, rcu_spread(hash), match, key, &fresh->node));
  if (entry == fresh) {
    rcu_hints_add(&table->hints, rcu_spread(hash), entry);
  } else {
    slot_store_set(thread, fresh, 0); // No pause may clear it if the thread exits in a callback.
    drop(table, fresh);
    slot_store_free(thread, fresh);
  }
  return entry;
}

// Frees a batch of retired entries, and retires a batch of cleared ones. Returns whether it found
// any. The caller holds the maintenance lock, so no thread is growing the table.
static bool purge_some(rcu_table *table, mutator *thread) {
  vector *retired = &table->retired;
  size_t reusable = table->reusable;
  if (table->retired_at != heap_collections(thread->head.heap)) reusable = retired->count;
  table->retired_at = heap_collections(thread->head.heap);
  size_t freed = min_size(reusable, PURGE_BATCH);
  for (size_t i = 0; i < freed; i++) {
    slot_store_free(thread, retired->items[--reusable]);
    vector_remove_at(retired, reusable);
  }
  STORE_RELAXED(&table->reusable, reusable);
  if (!vector_reserve(retired, retired->count + PURGE_BATCH)) return freed > 0;
  void **batch = retired->items + retired->count;
  size_t count = slot_store_take_cleared(&table->entries, batch, PURGE_BATCH);
  unlink_entries(table, batch, count);
  retired->count += count;
  return freed + count > 0;
}

static bool is_crowded(const rcu_table *table, size_t entries) {
  size_t buckets = LOAD_RELAXED(&table->buckets);
  return entries > (buckets < SPARSE_BUCKETS ? buckets / 4 : buckets);
}

// Takes over the maintenance lock. A large table takes long to grow, so pauses go on meanwhile:
// they touch only the slots, and this only the nodes.
static void *grow_and_unlock(rcu_table *table, mutator *thread, void *object) {
  scav_scope scope = SCAV_POINTER_ROOTS(&thread->head, object);
  library_work_enter(thread);
  if (has_memory_for(table->buckets)) {
    size_t buckets = 2 * table->buckets;
    resize_hints(table, buckets);
    // liburcu may start threads, and join them.
    int cancel_state = os_defer_cancellation();
    sigset_t signals = os_defer_signals();
    cds_lfht_resize(table->index, buckets);
    STORE_RELAXED(&table->buckets, buckets);
    os_restore_signals(&signals);
    os_restore_cancellation(cancel_state);
  }
  store_unlock(&table->maintenance);
  library_work_leave(thread);
  scav_scope_leave(&thread->head, scope);
  return object;
}

void *rcu_table_maintain(rcu_table *table, mutator *thread, void *object) {
  const slot_store *entries = &table->entries;
  bool may_be_due = slot_store_has_cleared(entries) || LOAD_RELAXED(&table->reusable) > 0 ||
                    is_crowded(table, LOAD_RELAXED(&entries->taken));
  if (!may_be_due || !store_try_lock(&table->maintenance)) return object;
  if (!purge_some(table, thread) &&
      is_crowded(table, LOAD_RELAXED(&entries->taken) - table->retired.count) &&
      scav_scope_reserve(&thread->head, 1))
    return grow_and_unlock(table, thread, object);
  store_unlock(&table->maintenance);
  return object;
}

void rcu_table_purge(rcu_table *table, mutator *thread) {
  for (bool more = true; more;) {
    if (store_try_lock(&table->maintenance)) {
      more = purge_some(table, thread);
      store_unlock(&table->maintenance);
      scav_poll(&thread->head);
      continue;
    }
    // The holder may be growing the table, and no pause should wait for that.
    library_work_enter(thread);
    store_lock(&table->maintenance);
    store_unlock(&table->maintenance);
    library_work_leave(thread);
  }
}
