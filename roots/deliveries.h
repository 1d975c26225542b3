// Finalizers and destructors, and the queue of scav/weak.h. They are roots of the universe kind.
#ifndef ROOTS_DELIVERIES_H
#define ROOTS_DELIVERIES_H

#include "roots/root_set.h"

#include <scav/events.h>

// Sets heap->deliveries, which can be destroyed even if this fails.
bool deliveries_create(scav_heap *heap);
void deliveries_destroy(scav_heap *heap);

// In a forked child. Threads that were not running may have held the lock, but changed nothing.
void deliveries_reset_after_fork(scav_heap *heap);

// Runs the destructors of every object that is left, dead or alive.
void deliveries_run_all_destructors(scav_heap *heap);

// For a new object whose type has a destructor. Returns false if out of memory.
bool deliveries_add_destructor(scav_heap *heap, address object);

// The calls below are for a pause.

// The source that holds what awaits delivery.
root_source *deliveries_queue_source(const scav_heap *heap);

// The objects that have a finalizer, and have yet to be found unreachable.
root_source *deliveries_finalizer_source(const scav_heap *heap);

// Queues the unreached objects that have finalizers. If it returns true there were some, and the
// caller must trace them.
bool deliveries_queue_finalizable(scav_heap *heap, bool young_only, scav_weak_figures *figures);

// Queues a survivor, at its place after tracing, unless it is queued already. Any worker.
void deliveries_queue_cleared(scav_heap *heap, address object);

// Once tracing is over, and before any dead object is overwritten.
void deliveries_queue_destructors(scav_heap *heap, bool young_only, scav_weak_figures *figures);

// Notes which objects are old now, and wakes the threads that wait if there is something for them.
void deliveries_end_collection(scav_heap *heap);

#endif
