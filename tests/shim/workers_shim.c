// Loads are relaxed, so that looking adds no order which could hide a race from a sanitizer.
#include "tests/shim/workers_shim.h"

#include "tasks/collector.h"

// A new helper runs before its starter, who holds the lock, has counted it.
static size_t started_workers(worker_pool *pool) {
  if (LOAD_RELAXED(&pool->started) == pool->count) return pool->count;
  pthread_mutex_lock(&pool->start_lock);
  size_t started = pool->started;
  pthread_mutex_unlock(&pool->start_lock);
  return started;
}

size_t shim_awake_workers(const scav_heap *heap) {
  worker_pool *pool = &heap->collector->pool;
  size_t asleep = 0;
  for (size_t i = 0; i < pool->count; i++) asleep += LOAD_RELAXED(&pool->workers[i].asleep);
  return started_workers(pool) - asleep;
}

bool shim_helpers_are_at_rest(const scav_heap *heap) {
  const worker_pool *pool = &heap->collector->pool;
  for (size_t i = 0; i < pool->count; i++) {
    int posts = 0;
    if (sem_getvalue(&pool->workers[i].alarm, &posts) != 0 || posts > 0) return false;
  }
  return shim_awake_workers(heap) == 1 &&
         LOAD_RELAXED(&pool->sleepers) == LOAD_RELAXED(&pool->started) - 1;
}

pthread_t shim_helper_thread(const scav_heap *heap, size_t index) {
  return heap->collector->pool.workers[index].thread;
}
