// A look at a heap's workers, from any thread, once its first pause has begun.
#ifndef TESTS_SHIM_WORKERS_SHIM_H
#define TESTS_SHIM_WORKERS_SHIM_H

#include <pthread.h>
#include <scav/base.h>

SCAV_BEGIN_DECLS

// How many workers have a thread that is not asleep. Worker 0 counts between pauses too.
size_t shim_awake_workers(const scav_heap *heap);

// Whether every helper sleeps, the pool counts just those, and no wake-up is still to be taken.
bool shim_helpers_are_at_rest(const scav_heap *heap);

// The thread of a helper that has been started; `index` is from 1 up.
pthread_t shim_helper_thread(const scav_heap *heap, size_t index);

SCAV_END_DECLS

#endif
