// Asking for collections, bringing them on, and making them fail.
#include "tests/stress/feature.h"

#include <inttypes.h>
#include <string.h>

static void collect(mutator *self, scav_collection_kind kind, unsigned flags) {
  scav_usage before = scav_heap_usage(this_round.heap);
  uint64_t pauses = model_pauses();
  bool ran = scav_collect_with(self->thread, kind, flags, "stress");
  bool allowed = !this_round.options.ignore_explicit && self->no_collect_depth == 0;
  REQUIRE(ran == allowed, "a request to collect returned %d", ran);
  if (!ran) return;
  REQUIRE(model_pauses() > pauses, "a request to collect returned before any pause");
  REQUIRE(kind == SCAV_YOUNG ||
              scav_heap_usage(this_round.heap).full_collections > before.full_collections,
          "a request for a full collection was met by a scavenge");
}

static void collect_young(mutator *self) { collect(self, SCAV_YOUNG, 0); }

static void collect_full(mutator *self) {
  collect(self, SCAV_FULL, one_in(&self->random, 3) ? SCAV_MAXIMUM_COMPACTION : 0);
}

static void hold_external_memory(mutator *self) {
  ptrdiff_t bytes = (ptrdiff_t)random_size(&self->random, 28);
  scav_report_external(this_round.heap, bytes);
  run_nested_operations(self);
  scav_report_external(this_round.heap, -bytes);
}

static void plan_failures(mutator *self) {
  if (!this_round.injects_failures) return;
  fault_plan plan = this_round.delays;
  plan.fail_promotion = random_size(&self->random, 10);
  plan.fail_commit = random_size(&self->random, 4);
  plan.keep_failing = one_in(&self->random, 4);
  heap_inject_faults(this_round.heap, plan);
}

static void check_event(const scav_event *event) {
  static uint64_t events;
  REQUIRE(event->number == events, "event %" PRIu64 " came in place of %" PRIu64, event->number,
          events);
  events++;
  REQUIRE(event->cause == SCAV_CAUSE_EXPLICIT ||
              strcmp(event->reason, scav_cause_name(event->cause)) == 0,
          "a collection for %s has the reason %s", scav_cause_name(event->cause), event->reason);
  uint64_t rest_ns = event->pause_ns;
  for (scav_phase phase = 0; phase < SCAV_PHASE_COUNT; phase++) {
    REQUIRE(event->phase_ns[phase] <= rest_ns, "the phases up to %s took longer than their pause",
            scav_phase_name(phase));
    rest_ns -= event->phase_ns[phase];
  }
  const scav_usage *after = &event->after;
  REQUIRE(after->committed <= after->limit,
          "collection %" PRIu64 " (%s) left %zu bytes committed, with a limit of %zu",
          event->number, event->reason, after->committed, after->limit);
  REQUIRE(after->used == after->young + after->old + after->non_moving,
          "the spaces do not add up to the %zu bytes in use", after->used);
}

static const operation operations[] = {
    {.run = collect_young, .weight = 25},
    {.run = collect_full, .weight = 6},
    {.run = hold_external_memory, .weight = 10},
    {.run = plan_failures, .weight = 20},
    {0},
};

const feature collections_feature = {.operations = operations, .on_collection = check_event};
