#include "core/thread/safepoint.h"

#include "core/error.h"
#include "core/heap.h"
#include "core/os/cancellation.h"
#include "core/os/clock.h"
#include "core/os/threads.h"
#include "core/telemetry/telemetry.h"
#include "core/thread/misuse.h"

// Running threads reach a poll within microseconds; sleeping and waking would take longer.
enum { STOP_SPIN_STEPS = 512 };
// The log names the threads that a stop has waited this long for, and again at each doubling.
enum { FIRST_WARNING_NS = 100000000 };
enum { THREADS_AHEAD = 16 };

// Held by the one thread of the process that may wait for a stop while it runs in another heap.
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static mutator_registry *registry_of(const mutator *thread) { return &thread->head.heap->mutators; }

// A blocked thread's release pairs with the stopper's acquire, which may then read what the thread
// wrote. The other way round, order comes from the lock that a PARKED thread must take.
// This, and each write of `stopper` and `awaited`, is sequentially consistent for sit_out_pause.
static bool change_state(mutator *thread, mutator_state from, mutator_state to) {
  uint32_t expected = from;
  return __atomic_compare_exchange_n(&thread->head.state, &expected, to, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_RELAXED);
}

void registry_init(mutator_registry *registry) {
  *registry = (mutator_registry){.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .stacks.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .all_stopped = PTHREAD_COND_INITIALIZER,
                                 .resumed = PTHREAD_COND_INITIALIZER};
}

void registry_destroy(mutator_registry *registry) {
  vector_destroy(&registry->active);
  vector_destroy(&registry->all);
  stack_registry_destroy(&registry->stacks);
}

void registry_forget_waiters(mutator_registry *registry) {
  pthread_mutex_init(&turn, NULL);
  pthread_cond_init(&registry->all_stopped, NULL);
  pthread_cond_init(&registry->resumed, NULL);
  registry->resuming = 0;
}

// The functions from here to `park` need the lock.

// An index may be stale, so that the list can be emptied without touching its threads.
static bool is_active(const mutator_registry *registry, const mutator *thread) {
  return active_thread(registry, thread->active_index) == thread;
}

void registry_activate(mutator_registry *registry, mutator *thread) {
  STORE_RELAXED(&thread->head.state, RUNNING);
  mutator_refresh_barrier(thread);
  call_stack_note_run(thread->stack);
  if (is_active(registry, thread)) return;
  thread->active_index = registry->active.count++;
  registry->active.items[thread->active_index] = thread;
}

static void deactivate(mutator_registry *registry, const mutator *thread) {
  if (!is_active(registry, thread)) return;
  mutator *moved = vector_remove_at(&registry->active, thread->active_index);
  moved->active_index = thread->active_index;
}

static bool is_closed(const mutator_registry *registry) {
  return registry->stopper || registry->frozen;
}

static void wait_on(pthread_cond_t *condition, mutator_registry *registry) {
  int cancel_state = os_defer_cancellation();
  pthread_cond_wait(condition, &registry->lock);
  os_restore_cancellation(cancel_state);
}

static void wait_out_pause(mutator_registry *registry) {
  if (!is_closed(registry)) return;
  registry->resuming++;
  while (is_closed(registry)) wait_on(&registry->resumed, registry);
  if (--registry->resuming == 0) pthread_cond_broadcast(&registry->resumed);
}

void registry_ask(mutator_registry *registry, mutator *thread) {
  // Meanwhile the thread can only go from one of these two states to the other.
  for (uint32_t state; (state = LOAD_RELAXED(&thread->head.state)) == RUNNING || state == BLOCKED;)
    if (change_state(thread, state, state == RUNNING ? ASKED : PARKED) && state == RUNNING)
      __atomic_add_fetch(&registry->awaited, 1, __ATOMIC_SEQ_CST);
}

static void park(mutator_registry *registry, mutator *thread) {
  bool asked = LOAD_RELAXED(&thread->head.state) == ASKED;
  STORE_RELAXED(&thread->head.state, PARKED);
  thread->delay = (fork_delay){0};
  // Pairs with the stopper's spin, which does not take the lock.
  if (asked && __atomic_sub_fetch(&registry->awaited, 1, __ATOMIC_SEQ_CST) == 0)
    pthread_cond_signal(&registry->all_stopped);
}

static void step_out(mutator *thread) {
  if (change_state(thread, RUNNING, BLOCKED)) return;
  mutator_registry *registry = registry_of(thread);
  pthread_mutex_lock(&registry->lock);
  park(registry, thread);
  pthread_mutex_unlock(&registry->lock);
}

// Returns false if it would have to wait.
static bool try_step_in(mutator *thread) {
  if (change_state(thread, BLOCKED, RUNNING) || LOAD_RELAXED(&thread->head.state) != PARKED)
    return true;
  mutator_registry *registry = registry_of(thread);
  pthread_mutex_lock(&registry->lock);
  bool open = !is_closed(registry);
  if (open) registry_activate(registry, thread);
  pthread_mutex_unlock(&registry->lock);
  return open;
}

static bool is_outside_regions(const mutator *thread) {
  return thread->blocking_depth == 0 && thread->no_collect_depth == 0;
}

static void step_out_of_siblings(mutator *thread) {
  for (mutator *other = thread->sibling; other != thread; other = other->sibling)
    if (is_outside_regions(other)) step_out(other);
}

// Parks the thread, and returns with the lock held and no stop in progress.
static void lock_between_pauses(mutator *thread) {
  mutator_registry *registry = registry_of(thread);
  pthread_mutex_lock(&registry->lock);
  park(registry, thread);
  if (thread->sibling != thread && is_closed(registry)) {
    pthread_mutex_unlock(&registry->lock);
    step_out_of_siblings(thread);
    pthread_mutex_lock(&registry->lock);
  }
  wait_out_pause(registry);
}

static void rejoin(mutator *thread) {
  lock_between_pauses(thread);
  registry_activate(registry_of(thread), thread);
  pthread_mutex_unlock(&registry_of(thread)->lock);
}

// Waiting for one heap means stepping out of the rest again, so the round then starts over.
static void rejoin_siblings(mutator *thread) {
  for (mutator *other = thread->sibling; other != thread; other = other->sibling)
    if (is_outside_regions(other) && !try_step_in(other)) rejoin(thread = other);
}

static void yield_to_pause(mutator *thread) {
  rejoin(thread);
  rejoin_siblings(thread);
}

void scav_safepoint(scav_thread *head) {
  mutator *thread = mutator_from(head);
  mutator_check_running(thread, "scav_poll");
  if (thread->no_collect_depth > 0 || !scav_stop_pending(head)) return;
  if (thread->verifies) check_scopes_are_live(thread);
  yield_to_pause(thread);
}

void scav_blocking_enter(scav_thread *head) {
  mutator *thread = mutator_from(head);
  if (UNLIKELY(thread->verifies) && thread->blocking_depth == 0) {
    mutator_check_running(thread, __func__);
    check_scopes_are_live(thread);
    close_fast_paths(thread);
  }
  if (thread->blocking_depth++ == 0 && thread->no_collect_depth == 0) step_out(thread);
}

void scav_blocking_leave(scav_thread *head) {
  mutator *thread = mutator_from(head);
  if (thread->blocking_depth == 0)
    fatal("scav_blocking_leave was called outside a blocking region");
  if (--thread->blocking_depth > 0) return;
  if (thread->no_collect_depth == 0) {
    fault_delay(&head->heap->faults);
    if (!change_state(thread, BLOCKED, RUNNING)) yield_to_pause(thread);
  }
  if (UNLIKELY(thread->verifies)) reopen_fast_paths(thread);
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
  lock_between_pauses(thread);
  thread->registry_index = registry->all.count;
  thread->no_collect_depth = registry->never_collects;
  // The order of attaching seeds the hashes, so that a run with one thread repeats.
  thread->hash_state = ++registry->attachments * 0x9e3779b97f4a7c15U;
  size_t total = registry->all.count + 1;
  bool added = vector_reserve(&registry->all, total) && vector_reserve(&registry->active, total) &&
               call_stack_add(thread->stack);
  if (added) {
    registry->all.items[registry->all.count++] = thread;
    registry_activate(registry, thread);
  } else {
    thread->blocking_depth = 1; // Which keeps it from being rejoined.
  }
  pthread_mutex_unlock(&registry->lock);
  rejoin_siblings(thread);
  return added;
}

void registry_remove(mutator_registry *registry, mutator *thread) {
  scav_stack_switch(&thread->head, &thread->own_stack.head);
  call_stack_remove(&thread->own_stack);
  pthread_mutex_lock(&registry->lock);
  deactivate(registry, thread);
  mutator *moved = vector_remove_at(&registry->all, thread->registry_index);
  moved->registry_index = thread->registry_index;
  park(registry, thread); // Last, since a pause may then start at once.
  pthread_mutex_unlock(&registry->lock);
}

void registry_name_awaited(scav_heap *heap, const char *what, uint64_t waited_ns) {
  pthread_mutex_lock(&heap->mutators.lock);
  for (size_t i = 0; i < heap->mutators.active.count; i++) {
    const mutator *thread = active_thread(&heap->mutators, i);
    if (LOAD_RELAXED(&thread->head.state) != ASKED) continue;
    char name[16] = "";
    pthread_getname_np(thread->system_thread, name, sizeof name);
    log_warning(heap,
                "Thread \"%s\" (id %d) has kept %s waiting for %ju ms: it has not polled, "
                "entered a blocking region or left a no-collect region",
                name, (int)thread->system_id, what,
                (uintmax_t)max_size(waited_ns, thread->delay.charged_ns) / 1000000);
  }
  pthread_mutex_unlock(&heap->mutators.lock);
}

// Returns false if the deadline, unless it is zero, comes first.
static bool sleep_until_stopped(mutator_registry *registry, uint64_t deadline_ns) {
  struct timespec deadline = os_timespec(deadline_ns);
  pthread_mutex_lock(&registry->lock);
  int timed_out = 0;
  while (LOAD_RELAXED(&registry->awaited) > 0 && !timed_out)
    timed_out = deadline_ns ? pthread_cond_clockwait(&registry->all_stopped, &registry->lock,
                                                     CLOCK_MONOTONIC, &deadline)
                            : pthread_cond_wait(&registry->all_stopped, &registry->lock);
  pthread_mutex_unlock(&registry->lock);
  return !timed_out;
}

static void await_stops(scav_heap *heap, uint64_t requested_ns) {
  for (unsigned step = 0; step < STOP_SPIN_STEPS; step++) {
    // Pairs with the release in `park`.
    if (__atomic_load_n(&heap->mutators.awaited, __ATOMIC_ACQUIRE) == 0) return;
    os_relax();
  }
  int cancel_state = os_defer_cancellation();
  for (uint64_t waited_ns = FIRST_WARNING_NS / 2; !sleep_until_stopped(
           &heap->mutators, heap->options.log[0] ? requested_ns + 2 * waited_ns : 0);) {
    waited_ns = os_now_ns() - requested_ns;
    registry_name_awaited(heap, "a pause", waited_ns);
  }
  os_restore_cancellation(cancel_state);
}

// A thread that has blocked is cold, and each change of state waits for its line. So the records
// are fetched well ahead, as far as the buffers that the pause retires next.
static void ask_others(mutator_registry *registry, const mutator *self) {
  for (size_t i = 0, fetched = 0; i < registry->active.count; i++) {
    for (; fetched < min_size(i + THREADS_AHEAD, registry->active.count); fetched++)
      prefetch_bytes(active_thread(registry, fetched), offsetof(mutator, attach_depth));
    if (active_thread(registry, i) != self) registry_ask(registry, active_thread(registry, i));
  }
}

// Returns false if another stop, or a fork, is in progress.
static bool stop_others(mutator *self, uint64_t *requested_ns) {
  mutator_registry *registry = registry_of(self);
  if (registry->never_collects) fatal("this heap cannot pause: it was not at rest for a fork");
  pthread_mutex_lock(&registry->lock);
  while (!is_closed(registry) && registry->resuming > 0) wait_on(&registry->resumed, registry);
  bool open = !is_closed(registry);
  if (open) {
    if (scav_stop_pending(&self->head)) { // A fork asked, and is over.
      park(registry, self);
      registry_activate(registry, self);
    }
    *requested_ns = os_now_ns();
    __atomic_store_n(&registry->stopper, self, __ATOMIC_SEQ_CST); // Pairs with sit_out_pause.
    ask_others(registry, self);
  }
  pthread_mutex_unlock(&registry->lock);
  if (open) await_stops(self->head.heap, *requested_ns);
  return open;
}

// One that cannot step out of some heap must not wait for the turn: its holder may be stopping
// that.
static bool needs_turn(const mutator *self) {
  bool runs_elsewhere = false;
  for (const mutator *other = self->sibling; other != self; other = other->sibling) {
    if (other->no_collect_depth > 0) return false;
    runs_elsewhere = runs_elsewhere || other->blocking_depth == 0;
  }
  return runs_elsewhere;
}

static bool stop_others_in_turn(mutator *self, uint64_t *requested_ns) {
  bool stopped = false;
  if (pthread_mutex_trylock(&turn) == 0) {
    stopped = stop_others(self, requested_ns);
  } else {
    step_out(self);
    step_out_of_siblings(self);
    pthread_mutex_lock(&turn);
  }
  pthread_mutex_unlock(&turn);
  return stopped;
}

bool safepoint_begin(mutator *self, uint64_t *requested_ns) {
  if (UNLIKELY(self->verifies)) check_scopes_are_live(self);
  bool stopped =
      needs_turn(self) ? stop_others_in_turn(self, requested_ns) : stop_others(self, requested_ns);
  if (!stopped) yield_to_pause(self);
  return stopped;
}

void safepoint_end(mutator *self) {
  mutator_registry *registry = registry_of(self);
  pthread_mutex_lock(&registry->lock);
  registry->active.count = 0;
  registry_activate(registry, self);
  __atomic_store_n(&registry->stopper, NULL, __ATOMIC_SEQ_CST); // Pairs with sit_out_pause.
  bool anyone_waits = registry->resuming > 0;
  pthread_mutex_unlock(&registry->lock);
  if (anyone_waits) pthread_cond_broadcast(&registry->resumed);
}
