// The threads behind workers 1 and up: starting, sleeping, waking and stopping.
#ifndef WORKERS_HELPER_THREADS_H
#define WORKERS_HELPER_THREADS_H

#include "workers/worker_pool.h"

// Makes a write to the state that the pool's workers share, and counts it. The count is atomic, and
// orders nothing: a helper may write between rounds, while worker 0 takes the figure.
#define POOL_WRITE(self, write)                                                                    \
  (__atomic_add_fetch(&(self)->pool_writes, 1, __ATOMIC_RELAXED), (write))

// What a helper does each time that it wakes. It is in worker_pool.c.
void help_while_needed(worker *self);

// Whether any worker is asleep or has yet to be started.
bool can_wake_worker(const worker_pool *pool);

// Wakes the nearest sleeper, or starts another helper. Returns false if there is neither.
bool wake_one_worker(worker *self);

// Returns false if it was not asleep.
bool wake_worker(worker *self, worker *sleeper);

// Sleeping takes two steps, so that a worker can test its condition in between without missing a
// wake-up. It then either sleeps, or cancels.
void announce_sleep(worker *self);
void sleep_until_woken(worker *self);
void cancel_sleep(worker *self);

// While worker 0 is awake. It may be out of date at once.
static inline bool all_helpers_sleep(const worker_pool *pool) {
  return LOAD_RELAXED(&pool->sleepers) + 1 == LOAD_RELAXED(&pool->started);
}

// For a fork: a helper may still be on its way to sleep, or starting, well after a pause.
bool helpers_are_asleep(const worker_pool *pool);
// In the child, which lacks their threads. They start again when they are needed.
void forget_helpers(worker_pool *pool);

void stop_helpers(worker_pool *pool);

#endif
