// The fast path of SCAV_ALLOC_NON_MOVING.
#ifndef TASKS_NON_MOVING_ALLOCATION_H
#define TASKS_NON_MOVING_ALLOCATION_H

#include "core/thread/mutator.h"

#include <scav/types.h>

// Makes a small object in the thread's non_moving_buffer. Not a safepoint. NULL only means that the
// general path is needed.
void *try_alloc_non_moving(mutator *thread, scav_type type, size_t length);

#endif
