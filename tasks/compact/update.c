// Updating references by the break table, and rebuilding the cards for what stays young.
#include "core/os/processor.h"
#include "tasks/compact/compaction.h"

// A plain root may be registered twice, and relocating it twice would be wrong. So the first pass
// over plain roots leaves this bit in each address that it changed, which later visits take as
// done; the last pass removes it. What moved is old, so such a slot needs no card. No object's
// address has the bit, and the encoding has no use for it.
static address transit_bit(const scav_heap *heap) {
  return heap->options.encoding.kind == SCAV_NAN_BOXED ? 1 : (address)1 << 62;
}

// The high bit puts an address outside every filter, so only the low one needs a test.
ALWAYS_INLINE bool is_in_transit(address object) { return (object & 1) != 0; }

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

// The state of the hot loop, copied so that its stores do not force reloads.
typedef struct update_loop {
  scav_encoding_kind kind; // Constant in one specialisation.
  scav_filter filter;
  break_table breaks;
  mark_bitmap marks;
  address young_start;
  const heap_spaces *spaces;
} update_loop;

// For a value that the filter accepted. Returns whether its target is still young.
ALWAYS_INLINE bool update_reference(const update_loop *loop, address slot, scav_value value) {
  address object = scav_decode_as(&loop->filter, loop->kind, value);
  if (loop->kind == SCAV_NAN_BOXED && is_in_transit(object)) return false;
  address moved = break_table_relocate(&loop->breaks, &loop->marks, object);
  *word_at(slot) = redirect(value, object, moved);
  if (LIKELY(moved < loop->young_start)) return false;
  spaces_remember(loop->spaces, slot);
  return true;
}

ALWAYS_INLINE void update_slot(const update_loop *loop, address slot) {
  scav_value value = *word_at(slot);
  if (scav_filter_accepts_as(&loop->filter, loop->kind, value)) update_reference(loop, slot, value);
}

ALWAYS_INLINE void update_custom(const update_loop *loop, visitor *visit, address object) {
  begin_custom_visit(visit, type_of(loop->spaces->types, object), object);
  const scav_reported_slot *end = visit->head.next;
  for (const scav_reported_slot *report = visit->head.next = visit->batch; report != end; report++)
    if (update_reference(loop, (address)report->slot, report->value)) visit->saw_young = true;
  if (end_custom_visit(visit)) spaces_remember(loop->spaces, object);
}

ALWAYS_INLINE void update_fields(const update_loop *loop, address object, uint64_t references) {
  for (; references; references &= references - 1)
    update_slot(loop, object + (size_t)WORD_BYTES * lowest_bit(references));
}

// `words` is a constant, so the walk reaches the next object without waiting for this one's shape.
ALWAYS_INLINE address update_tiny_struct(const update_loop *loop, address object, shape packed,
                                         size_t words) {
#pragma GCC unroll 8
  for (size_t i = 0; i < words; i++)
    if (struct_references(packed) & (1U << i)) update_slot(loop, object + i * WORD_BYTES);
  return object + words * WORD_BYTES;
}

// Follows a region's old objects beside its new ones, but only as far as a callback needs.
typedef struct origin_cursor {
  extent source; // What is left of it.
  address place; // Where its first live word went.
} origin_cursor;

static address origin_of(const mark_bitmap *marks, origin_cursor *cursor, address object) {
  for (;;) {
    cursor->source.start = next_marked(marks, cursor->source);
    extent wanted = {cursor->source.start, cursor->source.start + (object - cursor->place) + 1};
    size_t run_bytes = next_unmarked(marks, wanted) - wanted.start;
    size_t step = min_size(run_bytes, object - cursor->place);
    cursor->source.start += step;
    cursor->place += step;
    if (step < run_bytes) return cursor->source.start;
  }
}

static void update_by_visitor(visitor *visit, const type_info *type, address object) {
  if (visit_object(visit, type, object)) spaces_remember(&visit->heap->spaces, object);
}

NOINLINE static address update_unusual(worker *self, address object, origin_cursor *origins) {
  const heap_spaces *spaces = &self->heap->spaces;
  const type_info *type = type_of(spaces->types, object);
  if (type->moved && origins->place) {
    address origin = origin_of(&spaces->marks, origins, object);
    if (origin != object) type->moved((void *)object, (const void *)origin);
  }
  update_by_visitor(&self->field_visitor, type, object);
  return object_extent(spaces->types, object, load_header(object)).end;
}

// Returns the end of the object whose chunk starts at `start`.
ALWAYS_INLINE address update_object(worker *self, const update_loop *loop, const shape *shapes,
                                    address start, origin_cursor *origins) {
  word first = *word_at(start);
  if (!(first & SCAV_SIZE_WORD_TAG)) {
    address object = start + WORD_BYTES;
    shape packed = shapes[header_type(first)];
    switch (shape_form(packed)) {
    case SHAPE_GENERAL: return update_unusual(self, object, origins);
    case 1: return update_tiny_struct(loop, object, packed, 1);
    case 2: return update_tiny_struct(loop, object, packed, 2);
    case 3: return update_tiny_struct(loop, object, packed, 3);
    case 4: return update_tiny_struct(loop, object, packed, 4);
    default:
      update_fields(loop, object, struct_references(packed));
      return object + (size_t)WORD_BYTES * shape_form(packed);
    }
  }
  address object = start + (size_t)2 * WORD_BYTES;
  shape packed = shapes[header_type(*header_of(object))];
  if (shape_form(packed) == SHAPE_REFERENCE_ARRAY) {
    extent slots = array_elements(object, array_fixed_words(packed) * WORD_BYTES);
    for (address slot = slots.start; slot < slots.end; slot += WORD_BYTES) update_slot(loop, slot);
  } else if (shape_form(packed) == SHAPE_CUSTOM) {
    update_custom(loop, &self->field_visitor, object);
  } else if (shape_form(packed) != SHAPE_RAW_ARRAY) {
    return update_unusual(self, object, origins);
  }
  update_fields(loop, object, array_references(packed));
  return object + array_payload_bytes(packed, object_length(object));
}

ALWAYS_INLINE void update_run_as(scav_encoding_kind kind, worker *self, extent run,
                                 origin_cursor origins) {
  const heap_spaces *spaces = &self->heap->spaces;
  const update_loop loop = {kind,          self->field_visitor.head.filter, spaces->breaks,
                            spaces->marks, spaces->young.range.start,       spaces};
  const shape *shapes = spaces->types->shapes;
  const block_offset_table offsets = spaces->offsets;
  // The entry of any later step belongs to whoever fills the memory after this run.
  address last_step = origins.place ? align_down(run.end - 1, OFFSET_STEP_BYTES) : 0;
  for (address start = run.start, end; start < run.end; start = end) {
    end = update_object(self, &loop, shapes, start, &origins);
    if (start <= last_step) block_offset_table_append(&offsets, (extent){start, end});
  }
}

WITH_BIT_INSTRUCTIONS static void update_run_fast(worker *self, extent run, origin_cursor origins) {
  WITH_CONSTANT_ENCODING(self->heap->options.encoding.kind, update_run_as, self, run, origins);
}

void update_objects(worker *self, const compaction *plan, extent run, address came_from) {
  origin_cursor origins = {0};
  if (came_from) origins = (origin_cursor){planned_source(plan, came_from), run.start};
  if (has_bit_instructions()) {
    update_run_fast(self, run, origins);
  } else {
    WITH_CONSTANT_ENCODING(self->heap->options.encoding.kind, update_run_as, self, run, origins);
  }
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
      visit_fields(visit, type, found.object, block);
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
  size_t blocks =
      divide_up(extent_bytes(non_moving_used_range(&plan->spaces->non_moving)), BLOCK_BYTES);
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
  if (!plan->moves_anything) return;
  collector *gc = plan->gc;
  task_manager_enqueue_roots(&gc->tasks, gc->heap->roots, PLAIN_ROOTS, false, scan_roots_task);
  task_manager_run(&gc->tasks, (round_plan){.join = join_settling});
}
