// Stopping the world.
//
// A thread's state word is its poll flag. It changes as follows, where * needs the registry's lock:
//
//   RUNNING <-> BLOCKED       the thread, entering and leaving a blocking region
//   RUNNING  -> ASKED   *     the stopper, which then waits for it
//   BLOCKED  -> PARKED  *     the stopper, which need not wait
//   ASKED    -> PARKED  *     the thread, at a poll or entering a blocking region
//   PARKED   -> RUNNING *     the thread, once no pause is in progress
//
// A thread that stays blocked stays PARKED, and is on no list that a stop walks, so stopping costs
// nothing for threads that have not run since the last pause.
//
// A thread that is attached to several heaps steps out of them all, as if it blocked, while it
// waits in one. The exception is a stopper, which keeps running in the others; but the process has
// one turn for that, and so no two threads ever wait for each other.
#ifndef CORE_THREAD_SAFEPOINT_H
#define CORE_THREAD_SAFEPOINT_H

#include "core/thread/mutator.h"
#include "core/vector.h"

#include <pthread.h>

typedef enum mutator_state { RUNNING, ASKED, BLOCKED, PARKED } mutator_state;

typedef struct mutator_registry {
  pthread_mutex_t lock;
  mutator *stopper;    // From its request to the end of its pause. Atomic, for threads that exit.
  bool frozen;         // A fork keeps threads from resuming: see freeze.h.
  bool at_rest;        // For the fork in progress.
  bool never_collects; // This is a forked child, and the parent's threads were not at rest.
  size_t awaited;      // ASKED threads. Atomic, because the stopper spins on it.
  size_t resuming;     // Threads waiting to run. They all do before the next stop, so none starves.
  size_t library_work; // Threads between library_work_enter and library_work_leave.
  vector active;       // The threads that have run since the last pause. It has room for all.
  vector all;          // It does not change while the world is stopped.
  stack_registry stacks;
  uint64_t attachments;
  pthread_cond_t all_stopped;
  pthread_cond_t resumed;
} mutator_registry;

// For going through the active threads: NULL once `index` is past the last.
static inline mutator *active_thread(const mutator_registry *registry, size_t index) {
  return index < registry->active.count ? registry->active.items[index] : NULL;
}

void registry_init(mutator_registry *registry);
void registry_destroy(mutator_registry *registry);

// Adds a thread and lets it run, after any pause in progress.
bool registry_add(mutator_registry *registry, mutator *thread);
// The thread is running.
void registry_remove(mutator_registry *registry, mutator *thread);

// With the lock held: these make the thread RUNNING, and ASKED or PARKED.
void registry_activate(mutator_registry *registry, mutator *thread);
void registry_ask(mutator_registry *registry, mutator *thread);

// In a forked child, where no thread waits.
void registry_forget_waiters(mutator_registry *registry);

// Logs each thread that has yet to stop for `what`. A cancellation point.
void registry_name_awaited(scav_heap *heap, const char *what, uint64_t waited_ns);

// A blocking region in which the library itself takes a lock or changes a store. Pauses go on
// meanwhile, but a fork waits for its end.
void library_work_enter(mutator *thread);
void library_work_leave(mutator *thread);

// Stops every other thread, and gives the time of the request. Returns false instead if another
// thread got there first; the caller has then waited for it, at a safepoint.
bool safepoint_begin(mutator *self, uint64_t *requested_ns);

void safepoint_end(mutator *self);

#endif
