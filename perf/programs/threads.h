// Threads and locks for mutators, which must tell the collector when they wait.
#ifndef PERF_THREADS_H
#define PERF_THREADS_H

#include "programs/program.h"

#include <pthread.h>

typedef uint64_t (*share_fn)(mutator *m, const job *work, size_t index);

// Runs `share` for each index below work->mutators, each on its own thread; index 0 is the
// caller's. Returns the sum of the results. A safepoint.
uint64_t run_shares(mutator *m, const job *work, share_fn share);

// How many of `total` items fall to share `index`.
static inline size_t share_of(const job *work, size_t index, size_t total) {
  return total / work->mutators + (index < total % work->mutators ? 1 : 0);
}

// Both are safepoints.
void lock_mutex(mutator *m, pthread_mutex_t *mutex);
void wait_for(mutator *m, pthread_cond_t *condition, pthread_mutex_t *mutex);

#endif
