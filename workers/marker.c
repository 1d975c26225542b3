#include "workers/marker.h"

#include "core/heap.h"
#include "core/object/type_owner.h"

// Returns whether this call marked the object.
static bool mark(worker *self, address object) {
  heap_spaces *spaces = &self->heap->spaces;
  address header_address = object - WORD_BYTES;
  if (is_marked(&spaces->marks, header_address)) return false;
  fault_delay(&self->heap->faults);
  if (!try_mark(&spaces->marks, header_address)) {
    self->figures.lost_claims++;
    return false;
  }
  self->figures.objects++;
  word header = load_header(object);
  if (UNLIKELY(header & HEADER_PENDING)) {
    __atomic_fetch_and(header_of(object), ~(word)HEADER_PENDING, __ATOMIC_RELAXED);
    weak_tracer_note_reached(self, object);
  }
  note_live_instance(spaces->types, spaces->types->infos[header_type(header)]);
  if (extent_holds(spaces->non_moving.range, object)) return true;

  extent whole = object_extent(spaces->types, object, header);
  mark_extent(&spaces->marks, whole);
  if (!extent_holds(block_around(whole.start), whole.end - 1))
    break_table_note_crossing(&spaces->breaks, object, whole);
  if (header & HEADER_PINNED)
    STORE_RELAXED(&region_at(&spaces->breaks, header_address)->pinned, true);
  return true;
}

void marker_handle(worker *self, address object) {
  if (mark(self, object)) worker_scan_object(self, object);
}

// Remembers a marked object without any memory but its own header.
static void set_aside(worker *self, address object) {
  if (!type_has_slots(type_of(&self->heap->types, object))) return;
  self->figures.overflows++;
  __atomic_fetch_or(header_of(object), HEADER_STAYED | HEADER_PENDING, __ATOMIC_RELAXED);
  mark_bitmap_flag_unscanned(&self->heap->spaces.marks, object - WORD_BYTES);
}

static void spill(worker *self, work_entry entry) {
  if (is_plain_entry(entry)) {
    if (mark(self, entry.object)) set_aside(self, entry.object);
    return;
  }
  const scav_filter *filter = &self->field_visitor.head.filter;
  for (address slot = entry.slot; slot < entry_range(entry).end; slot += WORD_BYTES) {
    scav_value value = *word_at(slot);
    if (scav_filter_accepts(filter, value) && mark(self, decode(filter, value)))
      set_aside(self, decode(filter, value));
  }
}

static void relieve_stack(worker *self) {
  work_stack *stack = &self->stack;
  if (stack->top <= stack->limit || work_stack_offload(stack)) return;
  while (stack->top > stack->limit - stack->pool->segment_entries) spill(self, *--stack->top);
}

static void push(visitor *visit, work_entry entry) {
  worker *self = visit->owner;
  *self->stack.top++ = entry;
  relieve_stack(self);
}

// Nothing moves yet, so even the immediate forms can leave the marking for later.
static traced trace_later(visitor *visit, address object) {
  push(visit, (work_entry){0, object});
  return (traced){object, spaces_is_young(&visit->heap->spaces, object)};
}

static void take_slots(visitor *visit, const scav_reported_slot *slots, size_t count) {
  for (size_t i = count; i-- > 0;)
    push(visit, (work_entry){0, decode(&visit->head.filter, slots[i].value)});
}

static bool take_range(visitor *visit, extent slots) {
  push(visit, range_entry(slots));
  return true;
}

void marker_join(worker *self) {
  static const visitor_ops ops = {trace_later, take_slots, take_range, .marks = true};
  extent targets = spaces_object_range(&self->heap->spaces);
  visitor_init(&self->root_visitor, &ops, self->heap, targets, self);
  visitor_init(&self->field_visitor, &ops, self->heap, targets, self);
}

void marker_drain(worker *self) {
  size_t words = 0;
  while (work_stack_private_entries(&self->stack) > 0 || work_stack_reclaim(&self->stack) ||
         weak_tracer_resume(self)) {
    words = mark_some(self, worker_poll(self, words));
    relieve_stack(self);
  }
  self->words_done += words;
}

void marker_scan_pending(worker *self, address block) {
  const heap_spaces *spaces = &self->heap->spaces;
  extent range = block_around(block);
  address at = block;
  if (block < spaces->young.range.start) {
    bool old = block < spaces->non_moving.range.start;
    range.end = min_size(range.end, old ? spaces->old.top : spaces->non_moving.top);
    at = block_offset_table_step_start(&spaces->offsets, block);
  }
  // Other markers are at work, so the bitmap cannot say where objects start; their headers can.
  for (chunk found; at < range.end; at = found.end) {
    found = chunk_at(spaces->types, at);
    const word pending = HEADER_STAYED | HEADER_PENDING;
    if (!found.object || !extent_holds(range, found.object - WORD_BYTES) ||
        (load_header(found.object) & pending) != pending)
      continue;
    __atomic_fetch_and(header_of(found.object), ~pending, __ATOMIC_RELAXED);
    worker_scan_object(self, found.object);
    marker_drain(self);
  }
}
