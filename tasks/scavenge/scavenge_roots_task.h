// The scavenge-roots tasks, one for each root kind. A worker scans a part of the kind with its
// promotion manager's visitor, and then drains its stack.
#ifndef TASKS_SCAVENGE_SCAVENGE_ROOTS_TASK_H
#define TASKS_SCAVENGE_SCAVENGE_ROOTS_TASK_H

#include "tasks/collector.h"

// The `join` of a round that copies.
void join_scavenge(worker *self, void *context);

void enqueue_scavenge_roots_tasks(collector *gc);

// Runs the same tasks over the weak sources, once nothing more will be copied.
void scavenge_weak_roots(collector *gc);

#endif
