// What a pause notes for the trace: when its phases ended, and what each worker did. The memory is
// set aside beforehand, and is written out once the world has resumed.
//
// A worker's consecutive parts of one task share a slice. Tracing from a part has a slice inside
// that, if it was long; and the fuller a lane is, the longer that must be. So however long a pause
// lasts, its slices fit.
#ifndef CORE_TELEMETRY_TIMELINE_H
#define CORE_TELEMETRY_TIMELINE_H

#include "core/base.h"

#include <scav/events.h>

enum { SLICES_PER_LANE = 512, SOURCE_NAME_BYTES = 48, MAX_PHASE_ENDS = 48 };

typedef struct slice {
  const char *name;               // Static.
  char source[SOURCE_NAME_BYTES]; // A copy, since its owner may remove it once the world resumes.
  uint64_t start_ns;
  uint64_t end_ns;
  uint64_t parts; // Or steals.
  uint64_t slots;
  uint64_t tracing_ns;
} slice;

// One worker's slices, in the order of their starts. During a round only that worker touches it.
typedef struct lane {
  _Alignas(CACHE_LINE_BYTES) size_t count;
  slice *task;       // The latest of this round, or NULL.
  bool awaits_drain; // The worker has run a part, and has yet to trace from it.
  slice slices[SLICES_PER_LANE];
} lane;

typedef struct phase_end {
  scav_phase phase;
  uint64_t ns;
} phase_end;

typedef struct timeline {
  size_t lane_count;
  const char *tracing_name; // What tracing does in the current collection.
  uint64_t round_start_ns;
  size_t phase_count;
  phase_end phases[MAX_PHASE_ENDS];
  lane lanes[];
} timeline;

// Returns NULL if out of memory.
timeline *timeline_create(size_t workers);
void timeline_destroy(timeline *line);

void timeline_end_phase(timeline *line, scav_phase phase, uint64_t now_ns);

// Each of these two notes what a worker has just finished. `source` may be NULL.
void timeline_add_part(timeline *line, size_t worker, const char *name, const char *source,
                       uint64_t start_ns, size_t slots);
// A drain that follows no part is of stolen work.
void timeline_add_drain(timeline *line, size_t worker, uint64_t start_ns);

// If the round was shared, each worker spent the rest of it looking for work to steal.
void timeline_end_round(timeline *line, size_t workers, bool was_shared);

void timeline_clear(timeline *line, size_t workers);

// The name of the slice in which a worker looks for work, and does what it finds.
extern const char steal_name[];

#endif
