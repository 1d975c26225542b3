// Totals over a heap's pauses, and histograms of their lengths.
#ifndef CORE_TELEMETRY_STATISTICS_H
#define CORE_TELEMETRY_STATISTICS_H

#include "core/telemetry/pause_report.h"

#include <scav/statistics.h>

// Each power of two has 32 buckets, up to 2^42 ns, which is over an hour.
enum { BUCKET_BITS = 5, LONGEST_TIME_BITS = 42 };
enum { BUCKET_COUNT = (LONGEST_TIME_BITS - BUCKET_BITS + 1) << BUCKET_BITS };

typedef struct time_histogram {
  uint64_t count;
  uint64_t total_ns;
  uint64_t max_ns;
  uint64_t buckets[BUCKET_COUNT];
} time_histogram;

void histogram_add(time_histogram *times, uint64_t ns);
scav_pause_times histogram_summary(const time_histogram *times);

// The spaces' lock guards it.
typedef struct statistics {
  uint64_t since_ns;
  size_t used_after_last;
  scav_statistics totals; // But for the times.
  time_histogram pauses;
  time_histogram by_kind[SCAV_FULL + 1];
} statistics;

void statistics_add(scav_heap *heap, const pause_report *pause);

#endif
