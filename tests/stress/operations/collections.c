// Asking for collections, bringing them on, and making them fail.
#include "core/faults.h"
#include "tests/stress/feature.h"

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
  fault_plan plan = {.delay_one_in = (uint32_t)this_round.settings.delay_one_in};
  plan.fail_promotion = random_size(&self->random, 10);
  plan.fail_commit = random_size(&self->random, 4);
  plan.keep_failing = one_in(&self->random, 4);
  heap_inject_faults(this_round.heap, plan);
}

static const operation operations[] = {
    {.run = collect_young, .weight = 25},
    {.run = collect_full, .weight = 6},
    {.run = hold_external_memory, .weight = 10},
    {.run = plan_failures, .weight = 20},
    {0},
};

const feature collections_feature = {.operations = operations};
