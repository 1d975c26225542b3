// Creating a Scav heap for a workload, and summing and printing what its collections did.
#ifndef PERF_FIGURES_H
#define PERF_FIGURES_H

#include <scav/scav.h>

// Both fail rather than return NULL. The caller is attached to the new heap.
scav_thread *attach_to_new_heap(const scav_options *options, const scav_hooks *hooks);
scav_thread *attach_to(scav_heap *heap);

// Fails if the registration did.
scav_type require_type(scav_type type);

// The sum over some collections. Start from zeroes.
typedef struct figures {
  uint64_t collections[SCAV_FULL + 1];
  uint64_t pause_ns;
  uint64_t parallel_ns;
  uint64_t phase_ns[SCAV_PHASE_COUNT];
  uint64_t survived_bytes;
  uint64_t promoted_bytes;
  uint64_t reclaimed_bytes;
  scav_task_figures roots[SCAV_ROOT_KIND_COUNT];
  scav_task_figures cards;
  uint64_t dirty_cards;
  uint64_t objects;
  size_t worker_count;
  scav_worker_figures *workers;
} figures;

void figures_add(figures *sum, const scav_event *event);
void figures_clear(figures *sum);

// A line for each phase, each root kind and each worker.
void figures_print(const figures *sum);

#endif
