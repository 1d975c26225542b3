// Statistics, and the log, trace and profile that some rounds write.
#include "tests/stress/feature.h"

#include <inttypes.h>

static bool resets_statistics;

static void name_site(scav_thread *thread, scav_site *site, void *unused) {
  (void)thread, (void)unused;
  REQUIRE(scav_site_add_frame(site, "an \"operation\""), "an empty site has no room for a frame");
}

static void start(scav_thread *thread, random_source *random) {
  resets_statistics = one_in(random, 2);
  if (!one_in(random, 4)) scav_site_namer_set(thread, name_site, NULL);
}

static void check_times(scav_pause_times times) {
  REQUIRE(times.p50_ns <= times.p90_ns && times.p90_ns <= times.p99_ns &&
              times.p99_ns <= times.p999_ns && times.max_ns <= times.total_ns,
          "the percentiles of %" PRIu64 " pauses are out of order", times.count);
}

static void read_statistics(mutator *self) {
  scav_statistics figures = scav_heap_statistics(this_round.heap);
  check_times(figures.pauses);
  check_times(figures.young);
  check_times(figures.full);
  uint64_t collections = 0;
  for (size_t i = 0; i < SCAV_CAUSE_COUNT; i++) collections += figures.collections_by_cause[i];
  REQUIRE(collections == figures.young.count + figures.full.count,
          "the statistics' causes do not add up to their collections");
  if (resets_statistics && one_in(&self->random, 8)) scav_heap_statistics_reset(this_round.heap);
}

static void flush_outputs(mutator *self) {
  scav_error error;
  scav_blocking_enter(self->thread);
  REQUIRE(scav_outputs_flush(this_round.heap, &error), "%s", error.message);
  scav_blocking_leave(self->thread);
}

static void finish(scav_thread *thread) {
  scav_statistics figures = scav_heap_statistics(thread->heap);
  scav_usage usage = scav_heap_usage(thread->heap);
  REQUIRE(resets_statistics || (figures.young.count == usage.young_collections &&
                                figures.full.count == usage.full_collections),
          "the statistics have missed a collection");
  scav_error error;
  REQUIRE(scav_outputs_close(thread->heap, &error), "%s", error.message);
}

static const operation operations[] = {
    {.run = read_statistics, .weight = 20},
    {.run = flush_outputs, .weight = 4, .waits = true},
    {0},
};

const feature telemetry_feature = {.operations = operations, .start = start, .finish = finish};
