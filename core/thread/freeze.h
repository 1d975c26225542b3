// Bringing a heap's mutators to rest for a fork, and what is left of them in the child.
//
// A fork is no safepoint, so it cannot take its turn among pauses. It closes the registry, asks the
// running threads to park, and looks again until all are at rest. A thread is at rest if it is
// parked; or waits for the fork, and so stands between two calls; or is stalled, waiting in a stop
// for one that waits for the fork. Threads that were asked stay so until they poll.
#ifndef CORE_THREAD_FREEZE_H
#define CORE_THREAD_FREEZE_H

#include "core/thread/safepoint.h"

typedef enum freeze_progress {
  FREEZE_DONE,
  FREEZE_PENDING,
  FREEZE_IGNORED // What is left are threads that have long gone without a safepoint.
} freeze_progress;

// Says that the calling thread waits for a fork, or makes one, or has done with that.
void set_waiting_for_fork(bool waiting);

// One look. `slept_ns` have passed since the last.
freeze_progress registry_freeze(mutator_registry *registry, uint64_t slept_ns);

// For a heap that did not come to rest, once the gate of store_lock.h is closed: one look at
// whether other threads are still inside its stores.
freeze_progress registry_leave_stores(mutator_registry *registry, uint64_t slept_ns);

// The caller of these holds the registry's lock, which they release.
void registry_thaw(mutator_registry *registry);
// Detaches the other threads if they were `at_rest`. Otherwise the heap never collects again.
void registry_thaw_in_child(scav_heap *heap, bool at_rest);

#endif
