// Keeping every heap usable across fork, in both processes.
//
// Handlers bring each heap to rest before the fork, so that no store is half changed, and hold the
// locks that threads may take without running. The child then detaches the threads that it lacks.
#ifndef TASKS_FORK_H
#define TASKS_FORK_H

#include "tasks/collector.h"

// Adds the heap to those that a fork looks after. Returns false if out of memory.
bool fork_add_heap(scav_heap *heap);

// Takes it off again, if it was added, and runs `teardown` while no fork can happen.
void fork_remove_heap(scav_heap *heap, void (*teardown)(scav_heap *heap));

#endif
