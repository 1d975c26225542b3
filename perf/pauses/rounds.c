#include "pauses/rounds.h"

#include <stdlib.h>

enum { GRAPH_SEED = 1, TWIN_SEED = 2, GARBAGE_LENGTH = 1008, OLDEST_AGE = 15 };

// At least this much young space, so that on either side the garbage empties the caches.
#define SMALLEST_YOUNG (128 * MIB)

typedef struct session {
  const pause_row *row;
  builder builder;
  uint64_t collections;
  figures *timed; // Where collections are recorded, if anywhere.
} session;

// Half of young space holds all that a round allocates, and a quarter its survivors. Sizes are
// coarse so that one JVM can run many rows.
static scav_options tuned_options(const pause_row *row) {
  const pause_workload *workload = row->workload;
  size_t allocated = workload->allocated_bytes * row->size;
  size_t live = workload->live_bytes * row->size;
  size_t old = workload->old_bytes * row->size + workload->fixed_old_bytes;
  if (row->kind == FULL_HALF_DEAD) allocated += live + sizeof(void *) * row->size;
  size_t young = 2 * (allocated + (row->kind == YOUNG_PAUSE ? live : allocated / 8));
  young = young <= SMALLEST_YOUNG ? SMALLEST_YOUNG : round_up(young, 2 * SMALLEST_YOUNG);
  // Beyond young space: what is old from the start, and room for the graph, where G1 puts even
  // survivors. Only in a small heap does that need slack for partly filled regions.
  size_t room = row->kind == YOUNG_PAUSE && young > 64 * SMALLEST_YOUNG ? young / 3 : young / 2;
  size_t limit = young + round_up(room + old / 8 * 9, SMALLEST_YOUNG);
  require_physical_memory(limit);
  return (scav_options){.limit = limit,
                        .min_heap = limit,
                        .young_size = young,
                        .pretouch = true,
                        .max_age = workload->always_tenure ? 0 : OLDEST_AGE,
                        .always_tenure = workload->always_tenure};
}

static void record(const scav_event *event, void *data) {
  session *self = data;
  self->collections++;
  if (self->timed != NULL) figures_add(self->timed, event);
}

static void require(const session *self, bool holds, const char *otherwise) {
  if (!holds) fail(STATUS_FAILED, "%s: %s", self->row->workload->name, otherwise);
}

static void collect_fully(session *self, unsigned flags) {
  require(self, scav_collect_with(self->builder.thread, SCAV_FULL, flags, "benchmark"),
          "the heap ignored a request to collect");
}

static void fill_eden(session *self) {
  for (uint64_t seen = self->collections; self->collections == seen;)
    new_garbage(&self->builder, GARBAGE_LENGTH);
}

static census take_census(const session *self) {
  census found = {.thread = self->builder.thread};
  self->row->workload->walk(&self->builder, &found);
  return found;
}

static void release_graph(session *self) {
  self->builder.graph = NULL;
  if (self->row->workload->release != NULL) self->row->workload->release(&self->builder);
}

static void empty_young_space(session *self) {
  if (self->row->workload->clear != NULL) {
    self->row->workload->clear(&self->builder);
    fill_eden(self);
  } else {
    release_graph(self);
    collect_fully(self, SCAV_MAXIMUM_COMPACTION);
  }
}

static void build_graph(session *self) {
  builder *graph = &self->builder;
  graph->random.state = GRAPH_SEED;
  graph->twin_random.state = TWIN_SEED;
  uint64_t before = self->collections;
  self->row->workload->build(graph);
  require(self, !self->row->tuned || self->collections == before,
          "a collection fell inside the building of the graph");
  if (self->row->kind == FULL_HALF_DEAD || self->row->kind == FULL_COMPACT) {
    collect_fully(self, SCAV_MAXIMUM_COMPACTION);
    require(self, !scav_is_young(graph->thread, graph->graph), "the graph did not become old");
    graph->doomed = NULL;
  }
}

static void confirm_pause(const session *self, const figures *timed, const census *graph) {
  bool young = self->row->kind == YOUNG_PAUSE;
  require(self,
          timed->collections[SCAV_YOUNG] == (young ? 1 : 0) &&
              timed->collections[SCAV_FULL] == (young ? 0 : 1),
          "the timed pause was not one collection of the intended kind");
  if (!young) {
    // Two workers may both count an object that they raced to mark.
    require(self, timed->objects >= graph->objects && timed->objects <= graph->objects / 4 * 5 + 8,
            "the timed pause did not mark just the graph");
    return;
  }
  uint64_t copied = timed->survived_bytes + timed->promoted_bytes;
  require(self, copied >= graph->movable_bytes && copied <= graph->bytes,
          "the timed pause did not copy just the graph");
  if (scav_heap_options(self->builder.thread->heap)->always_tenure)
    require(self, timed->survived_bytes == 0, "part of the graph was not promoted");
  else
    require(self, timed->promoted_bytes == 0, "part of the graph was promoted");
}

// Nothing disturbs a compact graph, so it is built once.
static void prepare_round(session *self, bool is_first, figures *timed) {
  const pause_row *row = self->row;
  if (!is_first && row->kind == FULL_COMPACT) return;
  if (!is_first || row->tuned) empty_young_space(self);
  // Untuned, the graph outgrows young space, so every pause that it causes counts.
  if (!row->tuned && row->kind == YOUNG_PAUSE) self->timed = timed;
  build_graph(self);
}

// Returns the graph as it is afterwards.
static census cause_pause(session *self, figures *timed) {
  self->timed = timed;
  if (self->row->kind == YOUNG_PAUSE)
    fill_eden(self);
  else
    collect_fully(self, 0);
  self->timed = NULL;
  return take_census(self);
}

// If tuned, a first round warms up, and gives the checksum of the graph before any pause.
static census run_rounds(session *self, figures *rounds) {
  bool tuned = self->row->tuned;
  census expected = {0};
  if (tuned) {
    prepare_round(self, true, NULL);
    expected = take_census(self);
    cause_pause(self, NULL);
  }
  for (size_t round = 0; round < self->row->repeats; round++) {
    bool is_first = round == 0 && !tuned;
    prepare_round(self, is_first, &rounds[round]);
    census found = cause_pause(self, &rounds[round]);
    if (is_first) expected = found; // Walking before the pause would have warmed the caches.
    require(self, found.checksum == expected.checksum, "the graph changed in the pause");
    if (tuned) confirm_pause(self, &rounds[round], &found);
  }
  return expected;
}

static int by_pause(const void *left, const void *right) {
  uint64_t first = ((const figures *)left)->pause_ns;
  uint64_t second = ((const figures *)right)->pause_ns;
  return (first > second) - (first < second);
}

pause_result time_pauses(const pause_row *row) {
  scav_options options = row->tuned ? tuned_options(row) : (scav_options){0};
  options.workers = row->workers;
  session self = {.row = row};
  scav_thread *thread =
      attach_to_new_heap(&options, &(scav_hooks){.on_collection = record, .data = &self});
  scav_heap *heap = thread->heap;
  self.builder =
      (builder){.thread = thread,
                .size = row->size,
                .with_twins = row->kind == FULL_HALF_DEAD,
                .node_type = require_type(SCAV_STRUCT_TYPE(heap, node, left, right)),
                .references_type = require_type(scav_reference_array_type(heap, "references")),
                .bytes_type = require_type(scav_raw_array_type(heap, "bytes", 1))};
  scav_scope scope = SCAV_ROOTS(thread, self.builder.graph, self.builder.doomed);
  if (row->workload->register_types != NULL) row->workload->register_types(&self.builder);
  if (row->workload->build_old != NULL) {
    row->workload->build_old(&self.builder);
    collect_fully(&self, SCAV_MAXIMUM_COMPACTION);
  }

  pause_result result = {.options = *scav_heap_options(heap),
                         .rounds = allocate(row->repeats, sizeof(figures))};
  result.graph = run_rounds(&self, result.rounds);
  qsort(result.rounds, row->repeats, sizeof(figures), by_pause);

  release_graph(&self);
  scav_scope_leave(thread, scope);
  free(self.builder.own_types);
  scav_heap_destroy(heap);
  return result;
}

void pause_result_free(pause_result *result, const pause_row *row) {
  for (size_t i = 0; i < row->repeats; i++) figures_clear(&result->rounds[i]);
  free(result->rounds);
}
