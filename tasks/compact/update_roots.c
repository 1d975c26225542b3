// Updating what lies outside the regions: roots, and non-moving space.
#include "tasks/compact/compaction.h"

// A plain root may be registered twice, and relocating it twice would be wrong. So the first pass
// over plain roots leaves this bit in each address that it changed, which later visits take as
// done; the last pass removes it. What moved is old, so such a slot needs no card. No object's
// address has the bit, and the encoding has no use for it.
static address transit_bit(const scav_heap *heap) {
  return heap->options.encoding.kind == SCAV_NAN_BOXED ? 1 : (address)1 << 62;
}

static traced relocate(const heap_spaces *spaces, address object) {
  if (is_in_transit(object)) return (traced){object, false};
  address moved = break_table_relocate(&spaces->breaks, &spaces->marks, object);
  return (traced){moved, moved >= spaces->young.range.start};
}

static traced trace_update(visitor *visit, address object) {
  return relocate(&visit->heap->spaces, object);
}

static void update_slots(visitor *visit, const scav_reported_slot *slots, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (visitor_trace_slot(visit, slots[i]))
      spaces_remember(&visit->heap->spaces, (address)slots[i].slot);
}

static traced trace_into_transit(visitor *visit, address object) {
  traced result = relocate(&visit->heap->spaces, object);
  if (result.object != object) result.object |= transit_bit(visit->heap);
  return result;
}

static traced trace_out_of_transit(visitor *visit, address object) {
  object &= ~transit_bit(visit->heap);
  return (traced){object, object >= visit->heap->spaces.young.range.start};
}

static traced trace_weakly(visitor *visit, address object) {
  const heap_spaces *spaces = &visit->heap->spaces;
  if (is_in_transit(object) || is_marked(&spaces->marks, object - WORD_BYTES))
    return relocate(spaces, object);
  return (traced){0, false};
}

void join_update(worker *self, void *context) {
  static const visitor_ops ops = {.trace = trace_update, .take_slots = update_slots};
  const compaction *plan = context;
  visitor_init(&self->root_visitor, &ops, self->heap, plan->targets, NULL);
  visitor_init(&self->field_visitor, &ops, self->heap, plan->targets, NULL);
}

// Updates the slots in one block of non-moving space, and the custom objects that start in it.
static void update_non_moving_task(worker *self, void *context, size_t part) {
  const compaction *plan = context;
  const heap_spaces *spaces = plan->spaces;
  extent block = block_around(spaces->non_moving.range.start + part * BLOCK_BYTES);
  block.end = min_size(block.end, spaces->non_moving.top);
  bool all = plan->moves_old || plan->had_young_non_moving || self->heap->options.full_only;
  visitor *visit = &self->field_visitor;
  address at = block_offset_table_step_start(&spaces->offsets, block.start);
  for (chunk found; at < block.end; at = found.end) {
    found = chunk_at(spaces->types, at);
    if (!found.object) continue;
    const type_info *type = type_of(spaces->types, found.object);
    if (type->layout == SCAV_CUSTOM) {
      if (at >= block.start) update_by_visitor(visit, type, found.object);
    } else if (all || card_table_next_dirty_block(&spaces->cards, block)) {
      update_part_of_object(self, type, found.object, block);
    }
  }
  visitor_finish(visit);
  worker_poll(self, visit->head.slots_seen);
  visit->head.slots_seen = 0;
}

static void enter_transit_task(worker *self, void *group, size_t part) {
  static const visitor_ops ops = {.trace = trace_into_transit};
  self->root_visitor.ops = &ops;
  scan_roots_task(self, group, part);
}

static void join_weak_round(worker *self, void *context) {
  static const visitor_ops ops = {.trace = trace_weakly};
  (void)context;
  visitor_init(&self->root_visitor, &ops, self->heap, spaces_object_range(&self->heap->spaces),
               NULL);
}

void update_roots(compaction *plan) {
  collector *gc = plan->gc;
  root_set *roots = gc->heap->roots;
  round_plan updating = {.join = join_update, .context = plan};
  task_manager_enqueue_roots(&gc->tasks, roots, PLAIN_ROOTS, false, enter_transit_task);
  task_manager_run(&gc->tasks, updating);

  task_manager_enqueue_roots(&gc->tasks, roots, EXACT_ROOTS, false, scan_roots_task);
  size_t bytes = extent_bytes(non_moving_used_range(&plan->spaces->non_moving));
  size_t blocks = divide_up(bytes, BLOCK_BYTES);
  // The space may hold no reference. But a helper that is called for nothing will be needed next.
  updating.expected_words = min_size(bytes, plan->moved_bytes) / WORD_BYTES;
  task_manager_enqueue(&gc->tasks, (task){update_non_moving_task, plan, blocks, NON_MOVING_TASK});
  task_manager_run(&gc->tasks, updating);
  end_phase(gc, SCAV_PHASE_COMPACT);

  task_manager_enqueue_roots(&gc->tasks, roots, WEAK_ROOTS, false, scan_roots_task);
  task_manager_run(&gc->tasks, (round_plan){.join = join_weak_round});
  end_phase(gc, SCAV_PHASE_WEAK);
}

static void join_settling(worker *self, void *context) {
  static const visitor_ops ops = {.trace = trace_out_of_transit};
  (void)context;
  extent objects = spaces_object_range(&self->heap->spaces);
  address high_bit = align_down(transit_bit(self->heap), 2);
  visitor_init(&self->root_visitor, &ops, self->heap,
               (extent){objects.start | high_bit, objects.end | high_bit}, NULL);
}

void settle_plain_roots(compaction *plan) {
  if (plan->moved_bytes == 0) return;
  collector *gc = plan->gc;
  task_manager_enqueue_roots(&gc->tasks, gc->heap->roots, PLAIN_ROOTS, false, scan_roots_task);
  task_manager_run(&gc->tasks, (round_plan){.join = join_settling});
}
