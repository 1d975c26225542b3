// Only a pause drops a monitor, so acquiring one never races with its removal.
#include "roots/monitors.h"

#include "core/error.h"
#include "core/heap.h"
#include "roots/identity_table.h"

#include <scav/monitors.h>
#include <string.h>

enum { RECORD_ALIGNMENT = 16, RECYCLING_BATCH = SLOT_CACHE_ENTRIES / 2 };
#define MOST_DROPPED_BYTES (64 * MIB)

typedef struct monitor {
  word object;
  shared_count acquired;
  uint32_t hash;
  _Alignas(RECORD_ALIGNMENT) char record[];
} monitor;

// An object outside the heap may have no header to write. Its monitor follows an entry of a table.
enum { TABLE_PREFIX_BYTES = 2 * RECORD_ALIGNMENT };

_Static_assert(sizeof(rcu_entry) <= TABLE_PREFIX_BYTES, "the table's part must fit");
_Static_assert(TABLE_PREFIX_BYTES + sizeof(monitor) + SCAV_MAX_MONITOR_BYTES <= MAX_ENTRY_BYTES,
               "a record must fit");

typedef struct monitors {
  slot_store inside;
  rcu_table outside;
  scav_monitor_spec spec;
  bool configured;
  deferred_counts acquires;
} monitors;

static monitors *monitors_of(const scav_heap *heap) {
  return heap->roots->stores[SCAV_ROOTS_SYNCHRONIZER];
}

static inline monitors *monitors_for(scav_thread *thread, const char *call) {
  return store_for_call(thread, SCAV_ROOTS_SYNCHRONIZER, call);
}

static monitor *monitor_of(const void *record) { return CONTAINER_OF(record, monitor, record); }

static monitor *monitor_after(const void *table_entry) {
  return table_entry ? (monitor *)((address)table_entry + TABLE_PREFIX_BYTES) : NULL;
}

static monitor *monitor_named(const monitors *store, uint32_t field) {
  return slot_store_entry(&store->inside, field - FIRST_MONITOR_FIELD);
}

static uint32_t field_naming(const monitor *named) {
  return FIRST_MONITOR_FIELD + slot_number(named);
}

uint32_t *displaced_hash(const scav_heap *heap, uint32_t field) {
  return &monitor_named(monitors_of(heap), field)->hash;
}

static void destroy_record(void *entry, address object, void *opaque) {
  (void)object;
  const scav_monitor_spec *spec = opaque;
  if (spec->destroy) spec->destroy(((monitor *)entry)->record, spec->data);
}

static void destroy_in_table(rcu_entry *entry, void *spec) {
  destroy_record(monitor_after(entry), 0, spec);
}

void *monitors_create(scav_heap *heap) {
  (void)heap;
  monitors *store = allocate_store(sizeof *store);
  if (store) store->acquires = (deferred_counts){.lock = PTHREAD_MUTEX_INITIALIZER};
  return store;
}

void monitors_destroy(void *opaque) {
  monitors *store = opaque;
  if (store->configured) {
    slot_store_for_each(&store->inside, destroy_record, &store->spec);
    for (void *dropped; slot_store_take_cleared(&store->inside, &dropped, 1);)
      destroy_record(dropped, 0, &store->spec);
  }
  slot_store_destroy(&store->inside);
  rcu_table_destroy(&store->outside);
  free(store);
}

static void report_extra_release(const monitor *released) {
  fatal("scav_monitor_release was given %p, which is not acquired", (const void *)released->record);
}

static bool is_idle(const void *entry) {
  deferred_counts_settle(&monitors_of(slot_block_of(entry)->store->heap)->acquires);
  shared_count acquired = ((const monitor *)entry)->acquired;
  if (acquired < 0) report_extra_release(entry);
  return acquired == 0;
}

static bool is_idle_in_table(const void *entry) { return is_idle(monitor_after(entry)); }

static void restore_hash(const void *entry, bool alone) {
  const monitor *idle = entry;
  word change = (word)(field_naming(idle) ^ idle->hash) << HASH_SHIFT;
  if (alone) {
    STORE_RELAXED(header_of(idle->object), load_header(idle->object) ^ change);
  } else {
    // Relaxed: markers may be changing other bits, and none looks at these.
    __atomic_fetch_xor(header_of(idle->object), change, __ATOMIC_RELAXED);
  }
}

bool scav_monitors_configure(scav_thread *thread, const scav_monitor_spec *spec,
                             scav_error *error) {
  monitors *store = monitors_for(thread, __func__);
  if (spec->record_bytes > SCAV_MAX_MONITOR_BYTES)
    return fail_with(error, SCAV_LIMIT_REACHED, "monitors: record_bytes is %zu, and the most is %d",
                     spec->record_bytes, SCAV_MAX_MONITOR_BYTES);
  if (store->configured)
    return fail_with(error, SCAV_INVALID_ARGUMENT, "monitors: they are configured already");
  store->configured = true;
  store->spec = *spec;
  size_t bytes = sizeof(monitor) + align_up(max_size(spec->record_bytes, 1), RECORD_ALIGNMENT);
  slot_store_init(&store->inside, thread->heap,
                  (slot_store_spec){.name = "monitors",
                                    .kind = SCAV_ROOTS_SYNCHRONIZER,
                                    .entry_bytes = bytes,
                                    .holds_objects = true,
                                    .numbered = true,
                                    .is_idle = is_idle,
                                    .on_idle = restore_hash});
  rcu_table_init(&store->outside, thread->heap,
                 (slot_store_spec){.name = "monitors outside the heap",
                                   .kind = SCAV_ROOTS_SYNCHRONIZER,
                                   .entry_bytes = TABLE_PREFIX_BYTES + bytes,
                                   .is_idle = is_idle_in_table},
                 destroy_in_table, &store->spec);
  return true;
}

NOINLINE static void *acquire_shared(monitors *store, scav_thread *thread, monitor *found) {
  __atomic_fetch_add(&found->acquired, 1, __ATOMIC_RELAXED);
  thread_stores *own = thread_stores_ensure(mutator_from(thread));
  if (own && !own->monitor.joined) deferred_counts_join(&store->acquires, &own->monitor);
  return found->record;
}

ALWAYS_INLINE void *acquire(monitors *store, scav_thread *thread, monitor *found) {
  thread_stores *own = mutator_from(thread)->stores;
  if (UNLIKELY(!own || !own->monitor.joined || own->monitor.count))
    return acquire_shared(store, thread, found);
  own->monitor.count = &found->acquired;
  return found->record;
}

static void prepare(const monitors *store, mutator *thread, monitor *fresh) {
  thread_stores_charge_eden(thread, store->inside.spec.entry_bytes);
  fresh->acquired = 0;
  memset(fresh->record, 0, store->spec.record_bytes);
  if (store->spec.init) store->spec.init(fresh->record, store->spec.data);
}

static void discard(monitors *store, mutator *thread, void *entry) {
  destroy_record(entry, 0, &store->spec);
  slot_store_free(thread, entry);
}

// Entries are used again as fast as they are needed, so that the store does not shrink and grow in
// every cycle. Only a great many are worth giving back.
static void recycle_dropped(monitors *store, mutator *thread) {
  const slot_cache *cache = thread_slot_cache(thread, store->inside.cache_index);
  size_t blocks = LOAD_RELAXED(&store->inside.lists[CLEARED_SLOTS].count);
  bool is_stocked = cache && cache->count + RECYCLING_BATCH > SLOT_CACHE_ENTRIES;
  if (blocks == 0 || (is_stocked && blocks <= MOST_DROPPED_BYTES / SLOT_BLOCK_BYTES)) return;
  void *dropped[RECYCLING_BATCH];
  size_t count = slot_store_take_cleared(&store->inside, dropped, RECYCLING_BATCH);
  while (count > 0) discard(store, thread, dropped[--count]);
}

// Returns the object's monitor, which another thread may have made meanwhile, or NULL.
static monitor *add_inside(monitors *store, mutator *thread, address object) {
  recycle_dropped(store, thread);
  monitor *fresh = slot_store_allocate(&store->inside, thread);
  if (!fresh) return NULL;
  prepare(store, thread, fresh);
  slot_store_set(thread, fresh, object);
  word header = acquire_header(object);
  while (hash_field(header) < FIRST_MONITOR_FIELD) {
    fresh->hash = hash_field(header);
    word naming = header ^ (word)(fresh->hash ^ field_naming(fresh)) << HASH_SHIFT;
    // Pairs with acquire_header, and is one if it fails.
    if (__atomic_compare_exchange_n(header_of(object), &header, naming, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
      return fresh;
  }
  // Emptied first: if the thread exits in the callback, no pause may restore a hash from this.
  slot_store_set(thread, fresh, 0);
  discard(store, thread, fresh);
  return monitor_named(store, hash_field(header));
}

static void *acquire_outside(monitors *store, scav_thread *thread, void *object) {
  rcu_entry *entry = identity_table_find(&store->outside, thread, object);
  if (entry) return acquire(store, thread, monitor_after(entry));
  entry = rcu_table_reserve(&store->outside, mutator_from(thread));
  if (!entry) return NULL;
  monitor_after(entry)->object = (address)object;
  prepare(store, mutator_from(thread), monitor_after(entry));
  entry = identity_table_add(&store->outside, thread, entry, object);
  void *record = acquire(store, thread, monitor_after(entry));
  rcu_table_maintain(&store->outside, mutator_from(thread), NULL);
  return record;
}

NOINLINE static void *acquire_unnamed(monitors *store, scav_thread *thread, void *object) {
  if (!store->configured) fatal("scav_monitor_acquire was called before scav_monitors_configure");
  if (!object) fatal("scav_monitor_acquire was given NULL");
  if (is_outside_heap(thread, object)) return acquire_outside(store, thread, object);
  monitor *added = add_inside(store, mutator_from(thread), (address)object);
  return added ? acquire(store, thread, added) : NULL;
}

// The monitor that the header of an object of the heap names, or NULL.
ALWAYS_INLINE monitor *find_inside(const monitors *store, const void *object) {
  uint32_t field = hash_field(acquire_header((address)object));
  return LIKELY(field >= FIRST_MONITOR_FIELD) ? monitor_named(store, field) : NULL;
}

void *scav_monitor_acquire(scav_thread *thread, void *object) {
  monitors *store = monitors_for(thread, __func__);
  monitor *found = is_outside_heap(thread, object) ? NULL : find_inside(store, object);
  return found ? acquire(store, thread, found) : acquire_unnamed(store, thread, object);
}

void *scav_monitor_find(scav_thread *thread, const void *object) {
  const monitors *store = monitors_for(thread, __func__);
  monitor *found = is_outside_heap(thread, object)
                       ? monitor_after(identity_table_find(&store->outside, thread, object))
                       : find_inside(store, object);
  return found ? found->record : NULL;
}

// While another thread may be keeping the acquire, it takes a pause to tell that there was none.
NOINLINE static void release_shared(monitors *store, const thread_stores *own, monitor *released) {
  if (__atomic_sub_fetch(&released->acquired, 1, __ATOMIC_RELAXED) < 0 &&
      deferred_counts_is_negative(&store->acquires, own ? &own->monitor : NULL,
                                  &released->acquired))
    report_extra_release(released);
}

void scav_monitor_release(scav_thread *thread, void *record) {
  monitors *store = monitors_for(thread, __func__);
  thread_stores *own = mutator_from(thread)->stores;
  if (LIKELY(own && own->monitor.count == &monitor_of(record)->acquired)) {
    own->monitor.count = NULL;
  } else {
    release_shared(store, own, monitor_of(record));
  }
}

void *scav_monitor_object(const void *record) { return (void *)slot_store_get(monitor_of(record)); }
