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
  size_t acquired; // Relaxed throughout: only a pause acts on it, after the threads have stopped.
  _Alignas(RECORD_ALIGNMENT) char record[];
} monitor;

_Static_assert(sizeof(monitor) + SCAV_MAX_MONITOR_BYTES <= MAX_ENTRY_BYTES, "a record must fit");

typedef struct monitors {
  rcu_table table;
  scav_monitor_spec spec;
  bool configured;
} monitors;

void *monitors_create(scav_heap *heap) {
  (void)heap;
  return allocate_store(sizeof(monitors));
}

void monitors_destroy(void *opaque) {
  rcu_table_destroy(&((monitors *)opaque)->table);
  free(opaque);
}

static inline monitors *monitors_for(scav_thread *thread, const char *call) {
  return store_for_call(thread, SCAV_ROOTS_SYNCHRONIZER, call);
}

static monitor *monitor_of(const void *record) { return CONTAINER_OF(record, monitor, record); }

static bool is_idle(const void *entry) { return ((const monitor *)entry)->acquired == 0; }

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

static void *acquire(rcu_entry *entry) {
  monitor *found = (monitor *)entry;
  __atomic_fetch_add(&found->acquired, 1, __ATOMIC_RELAXED);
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
  void *record = acquire(identity_table_add(&store->table, thread, &fresh->entry, object));
  rcu_table_maintain(&store->table, mutator_from(thread), NULL);
  return record;
}

void *scav_monitor_acquire(scav_thread *thread, void *object) {
  monitors *store = monitors_for(thread, __func__);
  rcu_entry *entry = identity_table_find(&store->table, thread, object);
  return entry ? acquire(entry) : acquire_new(store, thread, object);
}

void *scav_monitor_find(scav_thread *thread, const void *object) {
  rcu_entry *entry = identity_table_find(&monitors_for(thread, __func__)->table, thread, object);
  return entry ? ((monitor *)entry)->record : NULL;
}

void scav_monitor_release(scav_thread *thread, void *record) {
  (void)monitors_for(thread, __func__);
  if (__atomic_fetch_sub(&monitor_of(record)->acquired, 1, __ATOMIC_RELAXED) == 0)
    fatal("scav_monitor_release was given %p, which is not acquired", record);
}

void *scav_monitor_object(const void *record) {
  return rcu_entry_object(&monitor_of(record)->entry);
}
