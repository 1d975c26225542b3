// The profiler kind: sampled allocations, held weakly.
//
// While sampling is on, a thread's inline allocation ends at its sample point. The distance to it
// is exponential, and so has no memory: each slow allocation may draw it anew without bias.
#ifndef ROOTS_PROFILER_H
#define ROOTS_PROFILER_H

#include "roots/slot_store.h"

#include <scav/tools.h>

typedef struct profiler {
  size_t interval_bytes; // Zero while off. Relaxed: a thread that sees a change late samples on.
  pthread_mutex_t lock;  // Guards `sampling`, the namer, and the contents of `samples`.
  scav_sampling sampling;
  scav_site_namer namer;
  void *namer_data;
  slot_store samples;
  slot_store profiled; // Those of the option `profile`, whose lock guards their contents.
} profiler;

void *profiler_create(scav_heap *heap);
void profiler_destroy(void *opaque);

// Zero while sampling is off.
static inline size_t profiler_interval(const scav_heap *heap) {
  return LOAD_RELAXED(
      &((const profiler *)heap->roots->stores[SCAV_ROOTS_PROFILER])->interval_bytes);
}

// As a slow allocation starts: whether its object is to be sampled.
bool profiler_picks(mutator *thread, size_t bytes, size_t interval);

// As it ends: records the object if it was picked, and sets the next sample point.
void profiler_finish(mutator *thread, address object, bool picked, size_t interval);

// After a pause: tells the profile which of its samples have died.
void profiler_count_deaths(mutator *thread);

#endif
