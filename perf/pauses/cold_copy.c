#include "pauses/cold_copy.h"

#include <pthread.h>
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
  pthread_barrier_t gate;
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

static void copy_share(copy_job *job, size_t index) {
  pthread_barrier_wait(&job->gate);
  memcpy(job->to + index * job->share, job->from + index * job->share, job->share);
  pthread_barrier_wait(&job->gate);
}

static void *run_copier(void *argument) {
  copier *self = argument;
  for (size_t i = 0; i < self->job->repeats; i++) copy_share(self->job, self->index);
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
                  .repeats = repeats};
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
    uint64_t start = now_ns();
    copy_share(&job, 0);
    times[i] = now_ns() - start;
  }
  for (size_t i = 1; i < threads; i++) pthread_join(copiers[i].thread, NULL);
  pthread_barrier_destroy(&job.gate);
  free(copiers);
  free(evicting);
  free(job.to);
  free(job.from);
}
