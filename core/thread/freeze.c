#include "core/thread/freeze.h"

#include "core/heap.h"
#include "core/os/threads.h"
#include "core/thread/store_lock.h"

#include <unistd.h>

// A thread that has run or slept this long without a safepoint may never reach one.
#define PATIENCE_NS 1000000000U
// Shorter waits are not worth asking the system about.
#define SHORTEST_CHARGED_NS 1000000U

void set_waiting_for_fork(bool waiting) {
  mutator *first = first_attachment();
  // Pairs with the acquire in is_held.
  for (mutator *each = first; each; each = next_sibling(each, first))
    __atomic_store_n(&each->waits_for_fork, waiting, __ATOMIC_RELEASE);
}

static bool is_held(const mutator *thread) {
  return __atomic_load_n(&thread->waits_for_fork, __ATOMIC_ACQUIRE) || thread->stalled;
}

static bool is_straggler(const mutator *thread) {
  return LOAD_RELAXED(&thread->head.state) != PARKED && !is_held(thread);
}

static bool stop_is_stalled(const mutator_registry *registry) {
  for (size_t i = 0; i < registry->active.count; i++) {
    const mutator *thread = active_thread(registry, i);
    if (LOAD_RELAXED(&thread->head.state) == ASKED && is_held(thread)) return true;
  }
  return false;
}

// It stands still in its other heaps too. Only a fork uses the flag, so their locks are not needed.
static void note_stalled(mutator *stopper) {
  for (mutator *each = stopper; each; each = next_sibling(each, stopper))
    each->stalled = each->blocking_depth == 0;
}

// Time spent waiting for a processor is not held against it, so a loaded machine changes nothing.
// Returns whether the thread is still worth waiting for.
static bool charge_delay(const mutator *thread, fork_delay *delay, uint64_t slept_ns) {
  if (slept_ns >= SHORTEST_CHARGED_NS) {
    uint64_t before = delay->processor_ns;
    delay->processor_ns = os_thread_processor_ns(thread->system_thread);
    if (!os_thread_is_ready(thread->system_id)) {
      delay->charged_ns += slept_ns;
    } else if (before) {
      delay->charged_ns += delay->processor_ns - before;
    }
  }
  return delay->charged_ns < PATIENCE_NS;
}

static freeze_progress survey(mutator_registry *registry, uint64_t slept_ns) {
  freeze_progress progress = FREEZE_DONE;
  for (size_t i = 0; i < registry->active.count; i++) {
    mutator *thread = active_thread(registry, i);
    if (!is_straggler(thread)) continue;
    if (thread == registry->stopper) {
      if (LOAD_RELAXED(&registry->awaited) == 0) return FREEZE_PENDING; // It is collecting.
      continue;
    }
    if (charge_delay(thread, &thread->delay, slept_ns)) progress = FREEZE_PENDING;
    if (progress == FREEZE_DONE) progress = FREEZE_IGNORED;
  }
  return progress;
}

freeze_progress registry_freeze(mutator_registry *registry, uint64_t slept_ns) {
  pthread_mutex_lock(&registry->lock);
  // Those who waited out the last pause or fork run first, or a loop of forks would starve them.
  registry->frozen = registry->frozen || registry->stopper || registry->resuming == 0;
  if (registry->stopper) {
    if (stop_is_stalled(registry)) note_stalled(registry->stopper);
  } else if (registry->frozen) {
    for (size_t i = 0; i < registry->active.count; i++)
      if (!is_held(active_thread(registry, i))) registry_ask(registry, active_thread(registry, i));
  }
  freeze_progress progress = registry->frozen ? survey(registry, slept_ns) : FREEZE_PENDING;
  pthread_mutex_unlock(&registry->lock);
  return progress;
}

freeze_progress registry_leave_stores(mutator_registry *registry, uint64_t slept_ns) {
  freeze_progress progress = FREEZE_DONE;
  pthread_mutex_lock(&registry->lock);
  for (size_t i = 0; i < registry->all.count; i++) {
    mutator *thread = registry->all.items[i];
    if (!thread->store_locks || thread->store_locks == store_lock_count()) continue;
    // Pairs with store_change_end.
    if (__atomic_load_n(thread->store_locks, __ATOMIC_ACQUIRE) == 0) {
      thread->lock_delay = (fork_delay){0};
    } else if (charge_delay(thread, &thread->lock_delay, slept_ns)) {
      progress = FREEZE_PENDING;
    } else if (progress == FREEZE_DONE) {
      progress = FREEZE_IGNORED;
    }
  }
  pthread_mutex_unlock(&registry->lock);
  return progress;
}

static void reopen(mutator_registry *registry) {
  for (size_t i = 0; i < registry->active.count; i++) active_thread(registry, i)->stalled = false;
  registry->frozen = false;
}

void registry_thaw(mutator_registry *registry) {
  reopen(registry);
  pthread_cond_broadcast(&registry->resumed);
  pthread_mutex_unlock(&registry->lock);
}

void registry_thaw_in_child(scav_heap *heap, bool at_rest) {
  mutator_registry *registry = &heap->mutators;
  mutator *self = mutator_from(scav_current_thread(heap));
  reopen(registry);
  registry_forget_waiters(registry);
  if (registry->stopper != self) registry->stopper = NULL;
  if (self) self->system_id = gettid();
  if (!at_rest && !registry->never_collects) {
    registry->never_collects = true;
    if (self) {
      self->no_collect_depth++;
      registry_activate(registry, self);
    }
  }
  pthread_mutex_unlock(&registry->lock);
  // From the end, since each removal moves the last one.
  for (size_t i = registry->all.count; i-- > 0;) {
    mutator *thread = registry->all.items[i];
    if (thread == self) continue;
    thread->store_locks = NULL;
    if (!registry->never_collects) mutator_discard(thread);
  }
}
