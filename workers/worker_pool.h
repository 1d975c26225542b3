// The workers of a heap, and the rounds in which they run.
//
// A round has numbered parts, which workers claim in order, and the entries that those put on work
// stacks. The thread that stopped the world is worker 0 and starts at once, alone. Only when there
// is enough work does it open the round and wake a helper, which may wake the next.
//
// Termination rests on one count, `active`. Whoever holds work, or may take some, is counted in it;
// a worker leaves only when its own stack, published segments included, is empty and every part is
// claimed. So zero means that the round is over. Helpers join only by raising it from above zero,
// and read the job afterwards: one that is late or descheduled is never waited for, and at worst
// joins a later round.
#ifndef WORKERS_WORKER_POOL_H
#define WORKERS_WORKER_POOL_H

#include "workers/topology.h"
#include "workers/worker.h"

typedef struct job {
  size_t parts;
  size_t expected_words; // Decides whether helpers are called on before any work is done.
  void *context;
  // Optional: readies a worker, before it first works in the round.
  void (*join)(worker *self, void *context);
  void (*run_part)(worker *self, void *context, size_t part);
  // Optional: empties the worker's stack. Rounds that push entries need it.
  void (*drain)(worker *self);
} job;

struct worker_pool {
  scav_heap *heap;
  worker *workers;
  size_t count;
  bool eager;          // The option wake_all.
  bool oversubscribed; // There are more workers than processors.
  topology *machine;
  lease_table leases;

  bool clears_soft_fields; // In the current collection.
  job current;
  uint64_t round;
  bool opened; // Helpers may join this round. Until then worker 0 needs no atomics.
  uint64_t opened_ns;
  uint64_t parallel_ns; // Of the open rounds of this collection.

  pthread_mutex_t start_lock;
  size_t started; // Workers with a thread; the others get one when first woken.
  bool cannot_start;
  bool shutting_down;

  _Alignas(CACHE_LINE_BYTES) size_t active;
  size_t unclaimed;
  size_t hungry; // Idle workers that are awake and would take work.
  size_t sleepers;
  size_t woken;    // In this collection.
  bool collecting; // Helpers sleep as soon as this is false.

  segment_pool segments;
};

// `machine` may be NULL, and is the pool's from here on. On failure there is nothing to destroy.
bool worker_pool_init(worker_pool *pool, scav_heap *heap, size_t count, topology *machine);
void worker_pool_destroy(worker_pool *pool);

void worker_pool_begin_collection(worker_pool *pool);

// Runs a round. When it returns, all that workers wrote in it is visible.
void worker_pool_run(worker_pool *pool, const job *round);

// Between rounds: the worker after `previous` (NULL at first) that has taken part, or NULL.
worker *worker_pool_next(worker_pool *pool, const worker *previous);

// Adds the workers' figures to the event, and writes one entry of `figures` for each worker.
void worker_pool_end_collection(worker_pool *pool, scav_event *event, scav_worker_figures *figures);

#endif
