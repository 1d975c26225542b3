#include "tasks/fork.h"

#include "core/os/cancellation.h"
#include "core/os/threads.h"
#include "core/telemetry/telemetry.h"
#include "core/thread/freeze.h"
#include "core/thread/store_lock.h"
#include "roots/deliveries.h"
#include "workers/helper_threads.h"

enum { FIRST_NAP_NS = 10000, LONGEST_NAP_NS = 4000000 };
// For a pause, or other work of the library's: one of its callbacks may be waiting for the forker.
#define LONGEST_WAIT_NS 30000000000U

// The heaps of the process. A fork holds the lock from its first handler to its last.
static pthread_mutex_t heaps_lock = PTHREAD_MUTEX_INITIALIZER;
static vector heaps;
// Of the fork in progress. The second means something only with the first.
static bool has_closed_gate;
static bool stores_are_free;

static pthread_once_t handlers_once = PTHREAD_ONCE_INIT;
static bool has_handlers;

// A fork that holds the lock must not wait for this thread to poll.
static void lock_heaps(void) {
  set_waiting_for_fork(true);
  pthread_mutex_lock(&heaps_lock);
}

static void unlock_heaps(void) {
  set_waiting_for_fork(false);
  pthread_mutex_unlock(&heaps_lock);
}

static bool has_workers(const collector *gc) {
  // Pairs with the release in collector_ensure_workers.
  return __atomic_load_n(&gc->has_workers, __ATOMIC_ACQUIRE);
}

static freeze_progress freeze_heap(scav_heap *heap, uint64_t slept_ns) {
  freeze_progress progress = registry_freeze(&heap->mutators, slept_ns);
  if (progress != FREEZE_DONE) return progress;
  // Pairs with the release in library_work_leave.
  bool idle = __atomic_load_n(&heap->mutators.library_work, __ATOMIC_ACQUIRE) == 0 &&
              (!has_workers(heap->collector) || helpers_are_asleep(&heap->collector->pool));
  return idle ? FREEZE_DONE : FREEZE_PENDING;
}

// A thread may hold up one heap until it is at rest in another, so all advance together.
static bool freeze_heaps(uint64_t slept_ns) {
  bool pending = false;
  for (size_t i = 0; i < heaps.count; i++) {
    scav_heap *heap = heaps.items[i];
    if (heap->mutators.at_rest || heap->mutators.never_collects) continue;
    freeze_progress progress = freeze_heap(heap, slept_ns);
    heap->mutators.at_rest = progress == FREEZE_DONE;
    pending = pending || progress == FREEZE_PENDING;
  }
  return !pending;
}

// Returns true unless a look is pending. A heap that is at rest has no thread inside a store.
static bool leave_stores(uint64_t slept_ns) {
  bool pending = false;
  stores_are_free = true;
  for (size_t i = 0; i < heaps.count; i++) {
    scav_heap *heap = heaps.items[i];
    if (heap->mutators.at_rest) continue;
    freeze_progress progress = registry_leave_stores(&heap->mutators, slept_ns);
    stores_are_free = stores_are_free && progress == FREEZE_DONE;
    pending = pending || progress == FREEZE_PENDING;
  }
  return !pending;
}

static void nap_until(bool (*look)(uint64_t slept_ns)) {
  for (uint64_t nap_ns = 0, waited_ns = 0; !look(nap_ns) && waited_ns < LONGEST_WAIT_NS;
       waited_ns += nap_ns) {
    nap_ns = clamp_size(2 * nap_ns, FIRST_NAP_NS, LONGEST_NAP_NS);
    os_sleep(nap_ns);
  }
}

// Threads that are blocked or not attached may take these, in this order.
static void for_each_open_lock(scav_heap *heap, int (*action)(pthread_mutex_t *)) {
  action(&heap->collector->lock);
  action(&heap->types.lock);
  action(&heap->spaces.lock);
}

// Returns whether there is one.
static bool report_restless_heaps(void) {
  bool any = false;
  for (size_t i = 0; i < heaps.count; i++) {
    scav_heap *heap = heaps.items[i];
    any = any || !heap->mutators.at_rest;
    if (heap->mutators.at_rest || heap->mutators.never_collects) continue;
    registry_name_awaited(heap, "a fork", 0);
    log_warning(heap, "The heap did not come to rest for a fork, so the child will not collect");
  }
  return any;
}

static void before_fork(void) {
  lock_heaps();
  int cancel_state = os_defer_cancellation();
  nap_until(freeze_heaps);
  has_closed_gate = report_restless_heaps();
  if (has_closed_gate) {
    store_gate_close();
    nap_until(leave_stores);
  }
  for (size_t i = 0; i < heaps.count; i++) {
    scav_heap *heap = heaps.items[i];
    for_each_open_lock(heap, pthread_mutex_lock);
    pthread_mutex_lock(&heap->mutators.lock);
    pthread_mutex_lock(&heap->mutators.stacks.lock);
  }
  os_restore_cancellation(cancel_state);
}

static void after_fork_in_parent(void) {
  if (has_closed_gate) store_gate_open();
  for (size_t i = 0; i < heaps.count; i++) {
    scav_heap *heap = heaps.items[i];
    heap->mutators.at_rest = false;
    pthread_mutex_unlock(&heap->mutators.stacks.lock);
    for_each_open_lock(heap, pthread_mutex_unlock);
    registry_thaw(&heap->mutators);
  }
  unlock_heaps();
}

static void after_fork_in_child(void) {
  if (has_closed_gate) store_gate_open();
  if (has_closed_gate && !stores_are_free) store_locks_distrust();
  for (size_t i = 0; i < heaps.count; i++) {
    scav_heap *heap = heaps.items[i];
    bool at_rest = heap->mutators.at_rest;
    heap->mutators.at_rest = false;
    const mutator *self = mutator_from(scav_current_thread(heap));
    if (at_rest) non_moving_abandon_claims(&heap->spaces, self ? self->claimed_chunk : 0);
    pthread_mutex_unlock(&heap->mutators.stacks.lock);
    for_each_open_lock(heap, pthread_mutex_unlock);
    deliveries_reset_after_fork(heap);
    if (has_workers(heap->collector)) forget_helpers(&heap->collector->pool);
    registry_thaw_in_child(heap, at_rest);
  }
  unlock_heaps();
}

static void add_handlers(void) {
  has_handlers = pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
}

bool fork_add_heap(scav_heap *heap) {
  pthread_once(&handlers_once, add_handlers);
  lock_heaps();
  bool added = has_handlers && vector_push(&heaps, heap);
  unlock_heaps();
  return added;
}

void fork_remove_heap(scav_heap *heap, void (*teardown)(scav_heap *heap)) {
  lock_heaps();
  for (size_t i = heaps.count; i-- > 0;)
    if (heaps.items[i] == heap) vector_remove_at(&heaps, i);
  if (heaps.count == 0) {
    vector_destroy(&heaps);
    heaps = (vector){0};
  }
  teardown(heap);
  unlock_heaps();
}
