#include "core/telemetry/statistics.h"

#include "core/heap.h"
#include "core/os/clock.h"
#include "core/telemetry/telemetry.h"

#include <string.h>

enum { BUCKETS_PER_POWER = 1 << BUCKET_BITS };

static size_t bucket_of(uint64_t ns) {
  unsigned shift = highest_bit(ns | BUCKETS_PER_POWER) - BUCKET_BITS;
  return min_size(((size_t)shift << BUCKET_BITS) + (ns >> shift), BUCKET_COUNT - 1);
}

static uint64_t longest_in(size_t bucket) {
  if (bucket == BUCKET_COUNT - 1) return UINT64_MAX;
  size_t shift = subtract_or_zero(bucket >> BUCKET_BITS, 1);
  return ((bucket - (shift << BUCKET_BITS) + 1) << shift) - 1;
}

void histogram_add(time_histogram *times, uint64_t ns) {
  times->count++;
  times->total_ns += ns;
  times->max_ns = max_size(times->max_ns, ns);
  times->buckets[bucket_of(ns)]++;
}

scav_pause_times histogram_summary(const time_histogram *times) {
  scav_pause_times summary = {
      .count = times->count, .total_ns = times->total_ns, .max_ns = times->max_ns};
  const struct {
    uint64_t per_thousand;
    uint64_t *ns;
  } wanted[] = {{999, &summary.p999_ns},
                {990, &summary.p99_ns},
                {900, &summary.p90_ns},
                {500, &summary.p50_ns}};
  // From the longest down, which passes fewer buckets while the lock is held.
  size_t bucket = bucket_of(times->max_ns);
  uint64_t longer = 0;
  for (size_t i = 0; times->count > 0 && i < sizeof wanted / sizeof *wanted; i++) {
    uint64_t may_be_longer = times->count - divide_up(times->count * wanted[i].per_thousand, 1000);
    while (longer + times->buckets[bucket] <= may_be_longer) longer += times->buckets[bucket--];
    *wanted[i].ns = min_size(longest_in(bucket), times->max_ns);
  }
  return summary;
}

static void add_collection(statistics *figures, const scav_event *event) {
  scav_statistics *totals = &figures->totals;
  histogram_add(&figures->by_kind[event->kind], event->pause_ns);
  totals->collections_by_cause[event->cause]++;
  for (size_t phase = 0; phase < SCAV_PHASE_COUNT; phase++)
    totals->phase_ns[phase] += event->phase_ns[phase];
  totals->allocated_bytes += subtract_or_zero(event->before.used, figures->used_after_last);
  totals->survived_bytes += event->survived_bytes;
  totals->promoted_bytes += event->promoted_bytes;
  totals->peak_used_bytes = max_size(totals->peak_used_bytes, event->before.used);
  figures->used_after_last = event->after.used;
}

void statistics_add(scav_heap *heap, const pause_report *pause) {
  statistics *figures = &heap->telemetry->figures;
  uint64_t pause_ns = 0;
  spaces_lock(&heap->spaces);
  for (size_t i = 0; i < pause->event_count; i++) {
    add_collection(figures, &pause->events[i]);
    pause_ns += pause->events[i].pause_ns;
  }
  histogram_add(&figures->pauses, pause_ns);
  figures->totals.exhaustions += pause->is_exhausted;
  spaces_unlock(&heap->spaces);
}

scav_statistics scav_heap_statistics(scav_heap *heap) {
  const statistics *figures = &heap->telemetry->figures;
  spaces_lock(&heap->spaces);
  scav_statistics read = figures->totals;
  read.elapsed_ns = os_now_ns() - figures->since_ns;
  read.pauses = histogram_summary(&figures->pauses);
  read.young = histogram_summary(&figures->by_kind[SCAV_YOUNG]);
  read.full = histogram_summary(&figures->by_kind[SCAV_FULL]);
  spaces_unlock(&heap->spaces);
  return read;
}

void scav_heap_statistics_reset(scav_heap *heap) {
  statistics *figures = &heap->telemetry->figures;
  spaces_lock(&heap->spaces);
  size_t used_after_last = figures->used_after_last;
  memset(figures, 0, sizeof *figures);
  figures->used_after_last = used_after_last;
  figures->since_ns = os_now_ns();
  spaces_unlock(&heap->spaces);
}
