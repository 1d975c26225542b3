// What a heap's collections add up to, and the files that its options ask for.
#ifndef SCAV_STATISTICS_H
#define SCAV_STATISTICS_H

#include <scav/events.h>

SCAV_BEGIN_DECLS

// A percentile is the least time that so many pauses did not exceed, rounded up by at most 1/32.
// The rest is exact. All are zero until there is a pause.
typedef struct scav_pause_times {
  uint64_t count;
  uint64_t total_ns;
  uint64_t p50_ns;
  uint64_t p90_ns;
  uint64_t p99_ns;
  uint64_t p999_ns;
  uint64_t max_ns;
} scav_pause_times;

// Each figure covers the pauses that have ended since the heap was created, or since the last
// reset.
typedef struct scav_statistics {
  uint64_t elapsed_ns;

  // One pause holds several collections if the first frees too little.
  scav_pause_times pauses;
  scav_pause_times young;
  scav_pause_times full;
  uint64_t collections_by_cause[SCAV_CAUSE_COUNT];
  uint64_t phase_ns[SCAV_PHASE_COUNT];
  uint64_t exhaustions; // Pauses after which an allocation still found no room.

  uint64_t allocated_bytes; // By how much `used` grew between collections.
  uint64_t survived_bytes;
  uint64_t promoted_bytes;
  uint64_t peak_used_bytes;
} scav_statistics;

// Any thread, attached or not, and any hook. Neither waits for a pause to end.
SCAV_API scav_statistics scav_heap_statistics(scav_heap *heap);
SCAV_API void scav_heap_statistics_reset(scav_heap *heap);

// Writes the profile so far; the log and the trace are written after every pause. Returns false,
// with the first error, if any output has ever failed. Any thread. It waits for the disk, so an
// attached one should be in a blocking region.
SCAV_API bool scav_outputs_flush(scav_heap *heap, scav_error *error);

// The same, and nothing more is written. Destroying the heap and exit do this by themselves: it is
// for a program that leaves by _exit or exec, or wants the error.
SCAV_API bool scav_outputs_close(scav_heap *heap, scav_error *error);

SCAV_END_DECLS

#endif
