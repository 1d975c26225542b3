// The state of one heap. Nothing about a heap is global.
#ifndef CORE_HEAP_H
#define CORE_HEAP_H

#include "core/fault_injector.h"
#include "core/object/type_table.h"
#include "core/space/sizing.h"
#include "core/space/spaces.h"
#include "core/thread/safepoint.h"
#include "core/waiters.h"

#include <scav/heap.h>

struct scav_heap {
  type_table types;
  heap_spaces spaces;
  sizing_policy sizing;
  mutator_registry mutators;
  fault_injector faults;
  waiter_table waiters;

  // Completed collections. Only a pause writes them, under the spaces' lock.
  uint64_t young_collections;
  uint64_t full_collections;

  // The layers above, which the core does not know.
  struct root_set *roots;
  struct deliveries *deliveries;
  struct collector *collector;
  struct telemetry *telemetry;
  struct timeline *timeline;      // NULL unless there is a trace.
  const struct scav_namer *namer; // The VM's, or NULL. Not owned.

  scav_options options; // Last, so that a pause need not prefetch its paths.
};

// Stable while the caller is a running mutator, since no pause can happen meanwhile.
static inline uint64_t heap_collections(const scav_heap *heap) {
  return heap->young_collections + heap->full_collections;
}

#endif
