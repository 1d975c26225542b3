#include "roots/threads/stack_scan.h"

#include "core/error.h"
#include "roots/threads/threads.h"

#define NO_DEPTH UINTPTR_MAX

// Reads every derived pointer before any is written, since one may be rooted twice.
static void note_offsets(uintptr_t *entry, const uintptr_t *top) {
  for (; entry != top; entry += scope_entry_words(*entry))
    if ((*entry & SCOPE_TAG_MASK) == SCAV_SCOPE_DERIVED)
      entry[DERIVED_OFFSET] = *scope_entry_slot(*entry) - entry[DERIVED_BASE];
}

static void visit_derived_entry(visitor *visit, uintptr_t *entry) {
  address base = entry[DERIVED_BASE];
  visit_pointer_slot(visit, &entry[DERIVED_BASE]);
  if (entry[DERIVED_BASE] != base && base + entry[DERIVED_OFFSET] != 0)
    *scope_entry_slot(*entry) = entry[DERIVED_BASE] + entry[DERIVED_OFFSET];
}

static bool is_gone(const call_stack *stack) {
  // Pairs with withdraw_frames.
  return __atomic_load_n(&stack->gone, __ATOMIC_SEQ_CST);
}

static void visit_scopes(call_stack *stack, visitor *visit) {
  if (stack->runner && stack->object) visit_pointer_slot(visit, &stack->object);
  if (is_gone(stack)) return;
  scope_stack scopes = call_stack_scopes(stack);
  bool has_offsets = false;
  for (uintptr_t *entry = scopes.base; entry != scopes.top; entry++) {
    scav_slot *slot = scope_entry_slot(*entry);
    switch (*entry & SCOPE_TAG_MASK) {
    case SCAV_SCOPE_VALUE: scav_visit_slot(&visit->head, slot); break;
    case SCAV_SCOPE_POINTER: visit_pointer_slot(visit, slot); break;
    case SCAV_SCOPE_RANGE: scav_visit_range(&visit->head, slot, *++entry); break;
    case SCAV_SCOPE_DERIVED:
      if (!has_offsets) note_offsets(entry, scopes.top);
      has_offsets = true;
      visit_derived_entry(visit, entry);
      entry += DERIVED_WORDS - 1;
      break;
    default: fatal("a handle scope holds the misaligned slot %p", (void *)*entry);
    }
  }
}

void scav_visit_derived(scav_visitor *head, void *variable, scav_value base) {
  scav_slot *derived = variable;
  scav_value moved = scav_visit_value(head, base, NULL);
  if (moved != base && *derived != 0) *derived += moved - base;
}

scav_visitor *scav_walk_visitor(scav_walk *walk) { return &walk->visit->head; }

void scav_frame_tagged(scav_walk *walk, void *first_slot, size_t count) {
  prefetch_frames(walk, (address)first_slot);
  scav_visit_range(&walk->visit->head, first_slot, count);
}

// Has the verifier fail, with this message, on a young target from here on. NULL ends that.
static void forbid_young(visitor *visit, const char *fault) {
  visitor_finish(visit);
  visit->young_fault = fault;
}

// A scavenge must learn which frames still hold something young, but the fast way to copy finishes
// a slot too late to say. So what has changed goes that way, and counts as young if it was. What
// has been held unchanged since the last scavenge is traced at once, and promoted: that costs less
// than scanning it until it comes of age.
typedef struct learning_ops {
  visitor_ops ops;
  const visitor_ops *usual;
} learning_ops;

static void take_slots_and_learn(visitor *visit, const scav_reported_slot *slots, size_t count) {
  if (visit->tenures) {
    for (size_t i = 0; i < count; i++) visitor_trace_slot(visit, slots[i]);
    return;
  }
  ((const learning_ops *)visit->ops)->usual->take_slots(visit, slots, count);
  visit->saw_young = true;
}

// Whether anything reported since the last call may still be young.
ALWAYS_INLINE bool take_young(scav_walk *walk) {
  visitor *visit = walk->visit;
  if (visit->tenures) visitor_finish(visit);
  bool young = visit->saw_young || visit->head.next != walk->batched;
  visit->saw_young = false;
  walk->batched = visit->head.next;
  return young;
}

// Says whether what is reported from here on is unchanged.
static void set_unchanged(scav_walk *walk, bool unchanged) {
  visitor *visit = walk->visit;
  visitor_finish(visit);
  visit->tenures = unchanged;
  visit->saw_young = false;
  walk->batched = visit->head.next;
}

ALWAYS_INLINE void end_frame(scav_walk *walk) {
  if (take_young(walk)) walk->lowest_young_depth = walk->depth;
}

static NOINLINE bool begin_any_frame(scav_walk *walk, uintptr_t depth) {
  if (walk->has_frame && depth >= walk->depth)
    fatal("scav_frame_begin was given depth %zu after %zu, but depths must fall", (size_t)depth,
          (size_t)walk->depth);
  if (!walk->has_frame) walk->newest_depth = depth;
  if (walk->mode == WALK_CHANGED) {
    end_frame(walk);
    if (depth < walk->unchanged_below && !walk->visit->tenures) set_unchanged(walk, true);
  } else if (depth < walk->old_below && !walk->visit->young_fault) {
    forbid_young(walk->visit, "is young, below the watermark: a missed scav_stack_return_to");
  }
  walk->has_frame = true;
  walk->depth = depth;
  return walk->mode == WALK_VERIFIED || depth >= walk->old_below;
}

bool scav_frame_begin(scav_walk *walk, uintptr_t depth) {
  if (walk->mode == WALK_ALL) return true;
  bool is_next_changed_frame = walk->mode == WALK_CHANGED && !walk->visit->tenures &&
                               depth < walk->depth && depth >= walk->unchanged_below;
  if (!is_next_changed_frame) return begin_any_frame(walk, depth);
  end_frame(walk);
  walk->depth = depth;
  return true;
}

static scav_walk begin_walk(const call_stack *stack, visitor *visit, walk_mode mode) {
  uintptr_t unchanged_below = 0;
  if (stack->spec.rescan == SCAV_RESCAN_ABOVE_WATERMARK && !stack->touched)
    unchanged_below = stack->ran ? stack->head.watermark : NO_DEPTH;
  return (scav_walk){.visit = visit,
                     .oop_maps = &thread_roots_of(visit->heap)->oop_maps,
                     .mode = stack->spec.rescan == SCAV_RESCAN_ABOVE_WATERMARK ? mode : WALK_ALL,
                     .unchanged_below = unchanged_below,
                     .old_below = min_size(stack->old_below, unchanged_below),
                     .lowest_young_depth = NO_DEPTH};
}

static void run_walk(const call_stack *stack, scav_walk *walk) {
  if (stack->spec.walk && !is_gone(stack)) stack->spec.walk(walk, stack->spec.data);
}

static const char *fault_if_skipped(const call_stack *stack) {
  return stack->places[WATCHED_STACKS]
             ? NULL
             : "is young, in a stack that has not run: a missed scav_stack_touch";
}

void scan_scopes(call_stack *stack, visitor *visit) {
  if (visit->ops->verifies) forbid_young(visit, fault_if_skipped(stack));
  visit_scopes(stack, visit);
  if (visit->ops->verifies) forbid_young(visit, NULL);
}

void scan_frames(const call_stack *stack, visitor *visit) {
  bool verifies = visit->ops->verifies;
  scav_walk walk = begin_walk(stack, visit, verifies ? WALK_VERIFIED : WALK_ALL);
  if (verifies) forbid_young(visit, fault_if_skipped(stack));
  run_walk(stack, &walk);
  if (verifies) forbid_young(visit, NULL);
}

static void scavenge_and_learn(call_stack *stack, visitor *visit) {
  learning_ops learning = {*visit->ops, visit->ops};
  learning.ops.take_slots = take_slots_and_learn;
  learning.ops.take_range = NULL;
  visitor_finish(visit);
  visit->ops = &learning.ops;

  scav_walk walk = begin_walk(stack, visit, WALK_CHANGED);
  set_unchanged(&walk, !stack->ran);
  run_walk(stack, &walk);
  end_frame(&walk);
  stack->head.watermark = walk.newest_depth;
  stack->old_below = walk.lowest_young_depth;

  set_unchanged(&walk, !stack->ran);
  visit_scopes(stack, visit);
  stack->settled = !take_young(&walk) && walk.lowest_young_depth == NO_DEPTH;
  set_unchanged(&walk, false);
  visit->ops = learning.usual;
}

void scavenge_stack(call_stack *stack, visitor *visit) {
  if (stack->spec.rescan == SCAV_RESCAN_ALWAYS) {
    scan_frames(stack, visit);
    visit_scopes(stack, visit);
    scope_stack scopes = call_stack_scopes(stack);
    stack->settled = !stack->spec.walk && scopes.top == scopes.base && !stack->object;
  } else {
    scavenge_and_learn(stack, visit);
  }
  stack->ran = stack->touched = false;
}
