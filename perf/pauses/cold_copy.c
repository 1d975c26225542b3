#include "pauses/cold_copy.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE_BYTES (2 * MIB)
#define EVICTING_BYTES (128 * MIB)

typedef struct copy_job {
  uint8_t *from;
  uint8_t *to;
  size_t share; // Bytes per thread.
  size_t repeats;
  size_t threads;
  pthread_barrier_t gate;
  atomic_size_t started;
  atomic_size_t finished;
} copy_job;

typedef struct copier {
  copy_job *job;
  size_t index;
  pthread_t thread;
} copier;

static uint8_t *new_touched_buffer(size_t bytes) {
  bytes = round_up(bytes, HUGE_PAGE_BYTES);
  uint8_t *buffer = aligned_alloc(HUGE_PAGE_BYTES, bytes);
  if (buffer == NULL) fail(STATUS_FAILED, "out of memory for the memcpy buffers");
  madvise(buffer, bytes, MADV_HUGEPAGE); // As the heap does; it too goes on without them.
  return memset(buffer, 1, bytes);
}

// Relaxed: the counters only line the threads up, and the gate orders the copies.
static void meet(atomic_size_t *arrivals, size_t expected) {
  atomic_fetch_add_explicit(arrivals, 1, memory_order_relaxed);
  while (atomic_load_explicit(arrivals, memory_order_relaxed) < expected) sched_yield();
}

// Returns the time for all shares. It leaves out waking the threads.
static uint64_t copy_share(copy_job *job, size_t index, size_t repeat) {
  pthread_barrier_wait(&job->gate);
  meet(&job->started, (repeat + 1) * job->threads);
  uint64_t start = now_ns();
  memcpy(job->to + index * job->share, job->from + index * job->share, job->share);
  meet(&job->finished, (repeat + 1) * job->threads);
  return now_ns() - start;
}

static void *run_copier(void *argument) {
  copier *self = argument;
  for (size_t i = 0; i < self->job->repeats; i++) copy_share(self->job, self->index, i);
  return NULL;
}

// Plain stores: a large memset may go around the caches.
static void evict_caches(volatile uint8_t *buffer) {
  for (size_t i = 0; i < EVICTING_BYTES; i += 64) buffer[i]++;
}

void time_cold_copies(size_t bytes, size_t threads, uint64_t *times, size_t repeats) {
  copy_job job = {.from = new_touched_buffer(bytes),
                  .to = new_touched_buffer(bytes),
                  .share = bytes / threads,
                  .repeats = repeats,
                  .threads = threads};
  uint8_t *evicting = new_touched_buffer(EVICTING_BYTES);
  pthread_barrier_init(&job.gate, NULL, (unsigned)threads);
  copier *copiers = allocate(threads, sizeof *copiers);
  for (size_t i = 1; i < threads; i++) {
    copiers[i] = (copier){.job = &job, .index = i};
    if (pthread_create(&copiers[i].thread, NULL, run_copier, &copiers[i]) != 0)
      fail(STATUS_FAILED, "cannot start %zu threads", threads);
  }
  for (size_t i = 0; i < repeats; i++) {
    evict_caches(evicting);
    times[i] = copy_share(&job, 0, i);
  }
  for (size_t i = 1; i < threads; i++) pthread_join(copiers[i].thread, NULL);
  pthread_barrier_destroy(&job.gate);
  free(copiers);
  free(evicting);
  free(job.to);
  free(job.from);
}
