// What a heap needs in order to collect, and the pause in which it does.
#ifndef TASKS_COLLECTOR_H
#define TASKS_COLLECTOR_H

#include "core/heap.h"
#include "core/os/clock.h"
#include "core/telemetry/timeline.h"
#include "tasks/task_manager.h"

#include <scav/events.h>

// A scavenge, the full collection after its failure, and the last resort.
enum { MAX_COLLECTIONS_PER_PAUSE = 3, FULL_FLAG_COMBINATIONS = 4 };

typedef struct collector {
  scav_heap *heap;
  uint64_t created_ns;
  uint64_t allocations; // Counted only under collect_every.

  // Workers are set up when a collection first looks likely, since most of that is loading hwloc.
  pthread_mutex_t lock; // Guards that, and `hooks`.
  bool has_workers;
  scav_hooks hooks;

  // The rest belongs to the thread that has stopped the world, until it next reaches a safepoint.
  uint64_t phase_start_ns;
  scav_event *event; // Of the collection in progress.
  size_t event_count;
  size_t last_copied_bytes;
  // For each set of flags, the count of collections after the last full one that had them all.
  uint64_t count_after_full[FULL_FLAG_COMBINATIONS];

  address *blocks; // Room to list every block, for tasks that have a part for each.
  scav_worker_figures *worker_figures;
  worker_pool pool;
  task_manager tasks;
  scav_event events[MAX_COLLECTIONS_PER_PAUSE];
} collector;

// Returns false if there is no memory for the workers.
bool collector_ensure_workers(collector *gc);

scav_hooks collector_hooks(collector *gc);

// Charges the time since the last call to `phase`.
static inline void end_phase(collector *gc, scav_phase phase) {
  uint64_t now = os_now_ns();
  gc->event->phase_ns[phase] += now - gc->phase_start_ns;
  gc->phase_start_ns = now;
  if (UNLIKELY(gc->heap->timeline)) timeline_end_phase(gc->heap->timeline, phase, now);
}

// Runs rounds until no block has objects that overflowed the work stacks. `scan_block` is given
// the collector, and an index into its `blocks`.
void scan_overflowed_blocks(collector *gc, round_plan plan, task_fn scan_block);

#endif
