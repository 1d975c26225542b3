// Tracing until nothing more can be reached, and then dealing with what was not.
#ifndef TASKS_WEAK_FIXED_POINT_H
#define TASKS_WEAK_FIXED_POINT_H

#include "tasks/collector.h"

// Runs the queued tasks, and then further rounds for overflowed objects, ephemerons, dependent
// roots and finalizers. Afterwards no weak field of a survivor refers to a dead object.
// `scan_overflowed` is for scan_overflowed_blocks. Ends the trace phase.
void trace_and_settle_weak_objects(collector *gc, round_plan plan, task_fn scan_overflowed);

#endif
