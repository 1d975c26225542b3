#include "code/oop_map.h"

#include "classes/descriptor.h"

#include <stdlib.h>

typedef enum progress { UNREACHED, CHANGED, SETTLED } progress;

typedef struct analysis {
  const code *body;
  progress *progress; // Of each instruction.
  uint64_t *state;    // The map being worked on.
} analysis;

static void mark(uint64_t *map, size_t index, bool is_reference) {
  map[index / 64] = (map[index / 64] & ~(1ULL << index % 64)) | (uint64_t)is_reference
                                                                    << index % 64;
}

// The bits of word number `word` that stand for the first `slots` slots.
static uint64_t first_slots(size_t slots, size_t word) {
  if (slots <= 64 * word) return 0;
  return slots - 64 * word >= 64 ? UINT64_MAX : (1ULL << slots % 64) - 1;
}

static void start_from(analysis *a, size_t index, size_t slots) {
  for (size_t word = 0; word < a->body->map_words; word++)
    a->state[word] = oop_map_at(a->body, index)[word] & first_slots(slots, word);
}

static void flow_into(analysis *a, size_t index) {
  uint64_t *map = oop_map_at(a->body, index);
  bool first_path = a->progress[index] == UNREACHED;
  for (size_t word = 0; word < a->body->map_words; word++) {
    uint64_t met = a->state[word] &
                   (first_path ? first_slots(a->body->sites[index].live_slots, word) : map[word]);
    if (first_path || met != map[word]) a->progress[index] = CHANGED;
    map[word] = met;
  }
}

static void flow_into_handlers(analysis *a, size_t index) {
  const code *body = a->body;
  for (size_t i = 0; i < body->catch_count; i++) {
    if (!covers(&body->catches[i], &body->sites[index])) continue;
    start_from(a, index, body->stack_start);
    mark(a->state, body->stack_start, true);
    flow_into(a, body->catches[i].target);
  }
}

static void apply_result(analysis *a, size_t index) {
  const instruction *at = &a->body->instructions[index];
  const uint64_t *before = oop_map_at(a->body, index);
  result_kind result = a->body->sites[index].result;
  if (result == RESULT_NONE) return;
  bool copies = result == RESULT_COPY || result == RESULT_COPY_PAIR;
  size_t slots = result == RESULT_NUMBER_PAIR || result == RESULT_COPY_PAIR ? 2 : 1;
  for (size_t i = 0; i < slots; i++)
    mark(a->state, at->a + i,
         copies ? holds_reference(before, at->b + i) : result == RESULT_REFERENCE);
}

static void flow_into_successors(analysis *a, size_t index) {
  const site *at = &a->body->sites[index];
  operand target = a->body->instructions[index].operand;
  start_from(a, index, at->kept_slots);
  apply_result(a, index);
  if (at->flow == FLOW_NEXT || at->flow == FLOW_BRANCH) flow_into(a, index + 1);
  if (at->flow == FLOW_BRANCH || at->flow == FLOW_JUMP)
    flow_into(a, index + (size_t)target.distance);
  for (size_t i = 0; at->flow == FLOW_SWITCH && i <= target.table->count; i++)
    flow_into(a, index + (size_t)target.table->cases[i].distance);
}

static void flow_into_entry(analysis *a) {
  const java_method *method = a->body->method;
  size_t index = 0;
  if (!is_static(method)) mark(a->state, index++, true);
  FOR_EACH_PARAMETER(type, method->descriptor) {
    mark(a->state, index, is_reference_type(*type));
    index += type_slots(*type);
  }
  flow_into(a, 0);
}

void compute_oop_maps(code *body, arena *memory) {
  body->map_words = body->frame_slots / 64 + 1;
  body->oop_maps = arena_allocate(memory, body->count * body->map_words, sizeof(uint64_t));
  analysis a = {body, allocate(body->count, sizeof(progress)),
                allocate(body->map_words, sizeof(uint64_t))};
  flow_into_entry(&a);
  // A map that has been reached only loses bits, so this ends.
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 0; i < body->count; i++) {
      if (a.progress[i] != CHANGED) continue;
      a.progress[i] = SETTLED;
      changed = true;
      flow_into_handlers(&a, i);
      flow_into_successors(&a, i);
    }
  }
  free(a.progress);
  free(a.state);
}
