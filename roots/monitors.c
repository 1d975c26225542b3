// Only a pause drops a monitor, so acquiring one never races with its removal.
#include "roots/monitors.h"

#include "core/error.h"
#include "core/heap.h"
#include "roots/identity_table.h"

#include <scav/monitors.h>
#include <string.h>

enum { RECORD_ALIGNMENT = 16 };

typedef struct monitor {
  rcu_entry entry;
  shared_count acquired;
  _Alignas(RECORD_ALIGNMENT) char record[];
} monitor;

_Static_assert(sizeof(monitor) + SCAV_MAX_MONITOR_BYTES <= MAX_ENTRY_BYTES, "a record must fit");

typedef struct monitors {
  rcu_table table;
  scav_monitor_spec spec;
  bool configured;
  deferred_counts acquires;
} monitors;

void *monitors_create(scav_heap *heap) {
  (void)heap;
  monitors *store = allocate_store(sizeof *store);
  if (store) store->acquires = (deferred_counts){.lock = PTHREAD_MUTEX_INITIALIZER};
  return store;
}

void monitors_destroy(void *opaque) {
  rcu_table_destroy(&((monitors *)opaque)->table);
  free(opaque);
}

static inline monitors *monitors_for(scav_thread *thread, const char *call) {
  return store_for_call(thread, SCAV_ROOTS_SYNCHRONIZER, call);
}

static monitor *monitor_of(const void *record) { return CONTAINER_OF(record, monitor, record); }

static void report_extra_release(const monitor *released) {
  fatal("scav_monitor_release was given %p, which is not acquired", (const void *)released->record);
}

static bool is_idle(const void *entry) {
  monitors *store = CONTAINER_OF(slot_block_of(entry)->store, monitors, table.entries);
  deferred_counts_settle(&store->acquires);
  shared_count acquired = ((const monitor *)entry)->acquired;
  if (acquired < 0) report_extra_release(entry);
  return acquired == 0;
}

static void destroy_record(rcu_entry *entry, void *data) {
  const scav_monitor_spec *spec = data;
  if (spec->destroy) spec->destroy(((monitor *)entry)->record, spec->data);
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
  size_t record_bytes = align_up(max_size(spec->record_bytes, 1), RECORD_ALIGNMENT);
  rcu_table_init(&store->table, thread->heap,
                 (slot_store_spec){.name = "monitors",
                                   .kind = SCAV_ROOTS_SYNCHRONIZER,
                                   .entry_bytes = sizeof(monitor) + record_bytes,
                                   .is_idle = is_idle},
                 destroy_record, &store->spec);
  return true;
}

NOINLINE static void *acquire_shared(monitors *store, scav_thread *thread, monitor *found) {
  __atomic_fetch_add(&found->acquired, 1, __ATOMIC_RELAXED);
  thread_stores *own = thread_stores_ensure(mutator_from(thread));
  if (own && !own->monitor.joined) deferred_counts_join(&store->acquires, &own->monitor);
  return found->record;
}

ALWAYS_INLINE void *acquire(monitors *store, scav_thread *thread, rcu_entry *entry) {
  monitor *found = (monitor *)entry;
  thread_stores *own = mutator_from(thread)->stores;
  if (UNLIKELY(!own || !own->monitor.joined || own->monitor.count))
    return acquire_shared(store, thread, found);
  own->monitor.count = &found->acquired;
  return found->record;
}

NOINLINE static void *acquire_new(monitors *store, scav_thread *thread, void *object) {
  if (!store->configured) fatal("scav_monitor_acquire was called before scav_monitors_configure");
  if (!object) fatal("scav_monitor_acquire was given NULL");
  monitor *fresh = (monitor *)rcu_table_reserve(&store->table, mutator_from(thread));
  if (!fresh) return NULL;
  // Or the records of a whole eden of small objects would take several times its memory.
  sizing_charge_eden(&thread->heap->sizing, sizeof(monitor) + store->spec.record_bytes);
  fresh->acquired = 0;
  memset(fresh->record, 0, store->spec.record_bytes);
  if (store->spec.init) store->spec.init(fresh->record, store->spec.data);
  void *record =
      acquire(store, thread, identity_table_add(&store->table, thread, &fresh->entry, object));
  rcu_table_maintain(&store->table, mutator_from(thread), NULL);
  return record;
}

void *scav_monitor_acquire(scav_thread *thread, void *object) {
  monitors *store = monitors_for(thread, __func__);
  rcu_entry *entry = identity_table_find(&store->table, thread, object);
  return entry ? acquire(store, thread, entry) : acquire_new(store, thread, object);
}

void *scav_monitor_find(scav_thread *thread, const void *object) {
  rcu_entry *entry = identity_table_find(&monitors_for(thread, __func__)->table, thread, object);
  return entry ? ((monitor *)entry)->record : NULL;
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

void *scav_monitor_object(const void *record) {
  return rcu_entry_object(&monitor_of(record)->entry);
}
