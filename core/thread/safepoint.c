#include "core/thread/safepoint.h"

#include "core/error.h"
#include "core/heap.h"
#include "core/os/cancellation.h"
#include "core/os/clock.h"

// Running threads reach a poll within microseconds; sleeping and waking would take longer.
enum { STOP_SPIN_STEPS = 512 };

static mutator_registry *registry_of(const mutator *thread) { return &thread->head.heap->mutators; }

// A blocked thread's release pairs with the stopper's acquire, which may then read what the thread
// wrote. The other way round, order comes from the lock that a PARKED thread must take.
static bool change_state(mutator *thread, mutator_state from, mutator_state to) {
  uint32_t expected = from;
  return __atomic_compare_exchange_n(&thread->head.state, &expected, to, false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_RELAXED);
}

void registry_init(mutator_registry *registry) {
  *registry = (mutator_registry){.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .stacks.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .all_stopped = PTHREAD_COND_INITIALIZER,
                                 .resumed = PTHREAD_COND_INITIALIZER};
}

void registry_destroy(mutator_registry *registry) {
  vector_destroy(&registry->all);
  stack_registry_destroy(&registry->stacks);
}

// The functions from here to yield_to_pause need the lock.

static void activate(mutator_registry *registry, mutator *thread) {
  STORE_RELAXED(&thread->head.state, RUNNING);
  mutator_refresh_barrier(thread);
  call_stack_note_run(thread->stack);
  if (thread->active_link) return;
  thread->next_active = registry->active;
  thread->active_link = &registry->active;
  if (registry->active) registry->active->active_link = &thread->next_active;
  registry->active = thread;
}

static void deactivate(mutator *thread) {
  *thread->active_link = thread->next_active;
  if (thread->next_active) thread->next_active->active_link = thread->active_link;
  thread->active_link = NULL;
}

static void wait_on(pthread_cond_t *condition, mutator_registry *registry) {
  int cancel_state = os_defer_cancellation();
  pthread_cond_wait(condition, &registry->lock);
  os_restore_cancellation(cancel_state);
}

static void wait_out_pause(mutator_registry *registry) {
  if (!registry->stopping) return;
  registry->resuming++;
  while (registry->stopping) wait_on(&registry->resumed, registry);
  if (--registry->resuming == 0) pthread_cond_broadcast(&registry->resumed);
}

static void park(mutator_registry *registry, mutator *thread) {
  if (!change_state(thread, ASKED, PARKED)) return;
  // Release: pairs with the stopper's spin, which does not take the lock.
  if (__atomic_sub_fetch(&registry->awaited, 1, __ATOMIC_RELEASE) == 0)
    pthread_cond_signal(&registry->all_stopped);
}

static void yield_to_pause(mutator_registry *registry, mutator *thread) {
  park(registry, thread);
  wait_out_pause(registry);
  activate(registry, thread);
}

static void lock_and_yield(mutator *thread) {
  mutator_registry *registry = registry_of(thread);
  pthread_mutex_lock(&registry->lock);
  yield_to_pause(registry, thread);
  pthread_mutex_unlock(&registry->lock);
}

void scav_safepoint(scav_thread *head) {
  mutator *thread = mutator_from(head);
  mutator_check_running(thread, "scav_poll");
  if (thread->no_collect_depth == 0 && scav_stop_pending(head)) lock_and_yield(thread);
}

void scav_blocking_enter(scav_thread *head) {
  mutator *thread = mutator_from(head);
  if (thread->blocking_depth++ > 0 || thread->no_collect_depth > 0) return;
  if (change_state(thread, RUNNING, BLOCKED)) return;
  mutator_registry *registry = registry_of(thread);
  pthread_mutex_lock(&registry->lock);
  park(registry, thread);
  pthread_mutex_unlock(&registry->lock);
}

void scav_blocking_leave(scav_thread *head) {
  mutator *thread = mutator_from(head);
  if (thread->blocking_depth == 0)
    fatal("scav_blocking_leave was called outside a blocking region");
  if (--thread->blocking_depth > 0 || thread->no_collect_depth > 0) return;
  fault_delay(&head->heap->faults);
  if (!change_state(thread, BLOCKED, RUNNING)) lock_and_yield(thread);
}

void scav_no_collect_enter(scav_thread *head) {
  mutator_check_running(mutator_from(head), __func__);
  scav_poll(head); // Or regions that always overlap would keep a pause waiting for ever.
  mutator_from(head)->no_collect_depth++;
}

void library_work_enter(mutator *thread) {
  // Relaxed: a fork reads the count only once this thread has blocked, which orders it.
  __atomic_add_fetch(&registry_of(thread)->library_work, 1, __ATOMIC_RELAXED);
  scav_blocking_enter(&thread->head);
}

void library_work_leave(mutator *thread) {
  // Pairs with the acquire of a fork that waits for the work.
  __atomic_sub_fetch(&registry_of(thread)->library_work, 1, __ATOMIC_RELEASE);
  scav_blocking_leave(&thread->head);
}

bool registry_add(mutator_registry *registry, mutator *thread) {
  pthread_mutex_lock(&registry->lock);
  wait_out_pause(registry);
  thread->registry_index = registry->all.count;
  // The order of attaching seeds the hashes, so that a run with one thread repeats.
  thread->hash_state = ++registry->attachments * 0x9e3779b97f4a7c15U;
  bool added =
      vector_reserve(&registry->all, registry->all.count + 1) && call_stack_add(thread->stack);
  if (added) {
    registry->all.items[registry->all.count++] = thread;
    activate(registry, thread);
  }
  pthread_mutex_unlock(&registry->lock);
  return added;
}

void registry_remove(mutator_registry *registry, mutator *thread) {
  scav_stack_switch(&thread->head, &thread->own_stack.head);
  call_stack_remove(&thread->own_stack);
  pthread_mutex_lock(&registry->lock);
  park(registry, thread);
  wait_out_pause(registry);
  if (thread->active_link) deactivate(thread);
  mutator *moved = vector_remove_at(&registry->all, thread->registry_index);
  moved->registry_index = thread->registry_index;
  pthread_mutex_unlock(&registry->lock);
}

static void await_stops(mutator_registry *registry) {
  for (unsigned step = 0; step < STOP_SPIN_STEPS; step++) {
    // Pairs with the release in `park`.
    if (__atomic_load_n(&registry->awaited, __ATOMIC_ACQUIRE) == 0) return;
    os_relax();
  }
  pthread_mutex_lock(&registry->lock);
  while (LOAD_RELAXED(&registry->awaited) > 0) wait_on(&registry->all_stopped, registry);
  pthread_mutex_unlock(&registry->lock);
}

bool safepoint_begin(mutator *self, uint64_t *requested_ns) {
  mutator_registry *registry = registry_of(self);
  pthread_mutex_lock(&registry->lock);
  while (!registry->stopping && registry->resuming > 0) wait_on(&registry->resumed, registry);
  if (registry->stopping) {
    yield_to_pause(registry, self);
    pthread_mutex_unlock(&registry->lock);
    return false;
  }
  *requested_ns = os_now_ns();
  registry->stopping = true;
  size_t awaited = 0;
  for (mutator *thread = registry->active; thread; thread = thread->next_active) {
    while (thread != self && !change_state(thread, BLOCKED, PARKED)) {
      if (!change_state(thread, RUNNING, ASKED)) continue;
      awaited++;
      break;
    }
  }
  STORE_RELAXED(&registry->awaited, awaited);
  pthread_mutex_unlock(&registry->lock);
  await_stops(registry);
  return true;
}

void safepoint_end(mutator *self) {
  mutator_registry *registry = registry_of(self);
  pthread_mutex_lock(&registry->lock);
  for (mutator *thread = registry->active; thread; thread = thread->next_active)
    thread->active_link = NULL;
  registry->active = NULL;
  activate(registry, self);
  registry->stopping = false;
  bool anyone_waits = registry->resuming > 0;
  pthread_mutex_unlock(&registry->lock);
  if (anyone_waits) pthread_cond_broadcast(&registry->resumed);
}
