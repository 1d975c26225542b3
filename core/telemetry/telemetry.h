// What a heap tells of itself: statistics, and the files that its options name.
#ifndef CORE_TELEMETRY_TELEMETRY_H
#define CORE_TELEMETRY_TELEMETRY_H

#include "core/telemetry/profile.h"
#include "core/telemetry/statistics.h"

enum { LOG_CHANNEL, TRACE_CHANNEL, PROFILE_CHANNEL, SNAPSHOT_CHANNEL, CHANNEL_COUNT };

typedef struct telemetry {
  bool has_outputs;
  struct telemetry *next; // Among the process's heaps that have outputs.
  uint64_t created_ns;
  channel *channels[CHANNEL_COUNT]; // NULL for those that are off.
  size_t traced_workers;
  profile allocations;
  statistics figures;
} telemetry;

// Needs only the heap's options. Returns false if out of memory; a file that cannot be opened is
// reported, and is no failure.
bool telemetry_create(scav_heap *heap);

// Completes the files. Harmless if telemetry_create failed or never ran.
void telemetry_destroy(scav_heap *heap);

// For the thread that ran the pause, once the world has resumed.
void telemetry_report(scav_heap *heap, const pause_report *pause);

// With the world stopped and the heap exhausted: the first time, has `write` fill the file of the
// option oom_snapshot.
void telemetry_snapshot_once(scav_heap *heap, bool (*write)(scav_heap *, output *, scav_error *));

// Writes "[1.234s][warning][gc] " and the message as one line of the log. Returns false if the heap
// has no log. Any thread; it takes only the log's lock.
__attribute__((format(printf, 2, 3))) bool log_warning(scav_heap *heap, const char *format, ...);

#endif
