#include "workers/promotion_manager.h"

#include "core/heap.h"
#include "workers/worker_pool.h"

#include <string.h>

#define FIRST_BUFFER_BYTES (8 * KIB)

static unsigned threshold_of(const promotion_manager *manager) {
  return header_age(manager->tenuring_age);
}

static void retire_buffer(promotion_manager *manager, heap_spaces *spaces,
                          promotion_buffer *buffer) {
  extent unused = {buffer->top, buffer->whole.end};
  buffer->copied_bytes += buffer->top - buffer->whole.start;
  buffer->top = buffer->end = 0;
  buffer->whole = (extent){0};
  if (extent_is_empty(unused)) return;
  if (buffer == &manager->old) {
    old_space_retire(spaces, unused);
  } else {
    young_space_retire(&spaces->young, unused);
  }
}

static bool has_room(const promotion_buffer *buffer, size_t bytes) {
  return buffer->top + bytes <= buffer->end;
}

// An old buffer keeps its last step clear, for the sake of block_offset_table_append.
static size_t margin_of(const promotion_manager *manager, const promotion_buffer *buffer) {
  return buffer == &manager->old ? OFFSET_STEP_BYTES : 0;
}

static bool make_room(worker *self, promotion_buffer *buffer, size_t bytes) {
  promotion_manager *manager = &self->promotion;
  heap_spaces *spaces = &self->heap->spaces;
  size_t least = bytes + margin_of(manager, buffer);
  if (buffer->top + least > buffer->whole.end) {
    if (buffer->refused_bytes && bytes >= buffer->refused_bytes) return false;
    size_t most = max_size(least, buffer->next_bytes);
    buffer->next_bytes = min_size(2 * buffer->next_bytes, BLOCK_BYTES);
    self->figures.shared_writes += WRITES_PER_LOCK;
    spaces_lock(spaces);
    retire_buffer(manager, spaces, buffer);
    buffer->whole = buffer == &manager->old ? old_space_take(spaces, least, most)
                                            : young_space_take(spaces, least, most);
    spaces_unlock(spaces);
    buffer->top = buffer->whole.start;
    if (extent_is_empty(buffer->whole)) {
      buffer->refused_bytes = bytes;
      return false;
    }
  }
  // To fail the Nth copy, every copy must come this way.
  bool counting = LOAD_RELAXED(&self->heap->faults.promotion.fail_at) != 0;
  buffer->end = counting ? buffer->top : buffer->whole.end - margin_of(manager, buffer);
  return true;
}

// The buffer that the object's age asks for, or else the other, or NULL if neither has room.
static promotion_buffer *choose_buffer(worker *self, word header, size_t bytes, bool tenure) {
  promotion_manager *manager = &self->promotion;
  tenure |= header_age(header) >= threshold_of(manager);
  promotion_buffer *wanted = tenure ? &manager->old : &manager->survivor;
  promotion_buffer *other = tenure ? &manager->survivor : &manager->old;
  if (has_room(wanted, bytes)) return wanted;
  fault_injector *faults = &self->heap->faults;
  if (fault_strikes(faults, &faults->promotion)) return NULL;
  if (make_room(self, wanted, bytes)) return wanted;
  manager->failed |= tenure;
  manager->tenuring_age = 0; // So that the rest overflow into old space at full speed.
  return make_room(self, other, bytes) ? other : NULL;
}

typedef struct evacuation {
  traced result;
  bool claimed; // By this call, whose caller must see that the object is scanned.
} evacuation;

static bool is_settled(word header) { return (header & (HEADER_FORWARDED | HEADER_STAYED)) != 0; }

static traced outcome_of(const scav_heap *heap, address object, word header) {
  address young_start = heap->spaces.young.range.start;
  if (header & HEADER_FORWARDED)
    return (traced){forwardee(header), forwardee(header) >= young_start};
  if (object >= young_start) return (traced){object, true};
  return (traced){
      object, header_age(header) > 0 &&
                  non_moving_stays_young(&heap->types, header, heap->sizing.tenuring_threshold)};
}

static bool is_old_non_moving(const scav_heap *heap, address object, word header) {
  return object < heap->spaces.young.range.start && header_age(header) == 0;
}

traced scavenge_outcome(const scav_heap *heap, address object) {
  if (!needs_scavenging(&heap->spaces, object)) return (traced){object, true};
  word header = load_header(object);
  if (!is_settled(header) && !is_old_non_moving(heap, object, header)) return (traced){0, false};
  return outcome_of(heap, object, header);
}

static bool try_stay(worker *self, address object, word *header, size_t bytes) {
  if (!claim_object(object, header, (*header & ~(word)HEADER_PENDING) | HEADER_STAYED))
    return false;
  heap_spaces *spaces = &self->heap->spaces;
  if (object >= spaces->young.range.start) {
    try_mark(&spaces->marks, object - WORD_BYTES);
    young_space_keep_block(spaces, object);
    self->promotion.stayed_bytes += bytes;
    self->promotion.failed |= !(*header & HEADER_PINNED);
  }
  return true;
}

static bool try_copy(worker *self, address object, word *header, extent whole,
                     promotion_buffer *buffer) {
  promotion_manager *manager = &self->promotion;
  extent place = {buffer->top, buffer->top + extent_bytes(whole)};
  address copy = place.start + (object - whole.start);
  if (!claim_object(object, header, copy | HEADER_FORWARDED)) return false;
  word original = *header & ~(word)HEADER_PENDING;
  *header = copy | HEADER_FORWARDED;
  buffer->top = place.end;
  manager->copied.bytes[header_age(original)] += extent_bytes(whole);
  if (buffer == &manager->old) block_offset_table_append(&manager->offsets, place);

  if (whole.start != object - WORD_BYTES) *word_at(place.start) = *word_at(whole.start);
  *header_of(copy) = original + (header_age(original) < MAX_AGE ? HEADER_AGE_UNIT : 0);
  memcpy(word_at(copy), word_at(object), whole.end - object);
  scav_moved_fn moved = self->heap->types.infos[header_type(original)]->moved;
  if (moved) moved((void *)copy, (const void *)object);
  return true;
}

// Copies an object of any kind, or leaves it in place, without scanning it.
static evacuation evacuate(worker *self, address object, bool tenure) {
  const scav_heap *heap = self->heap;
  word header = load_header(object);
  bool claimed = false;
  if (!is_settled(header) && !is_old_non_moving(heap, object, header)) {
    if (self->pool->opened && object >= heap->spaces.young.range.start)
      lease_share_block(&self->promotion.lease, object);
    settle_copy_run(&self->promotion);
    extent whole = object_extent(&heap->types, object, header);
    promotion_buffer *buffer =
        (header & HEADER_PINNED) ? NULL : choose_buffer(self, header, extent_bytes(whole), tenure);
    bool awaited = (header & HEADER_PENDING) != 0;
    fault_delay(&self->heap->faults);
    claimed = buffer ? try_copy(self, object, &header, whole, buffer)
                     : try_stay(self, object, &header, extent_bytes(whole));
    if (claimed && awaited) weak_tracer_note_reached(self, object);
    (*(claimed ? &self->figures.objects : &self->figures.lost_claims))++;
    self->words_done += extent_bytes(whole) / WORD_BYTES * (claimed && buffer);
  }
  return (evacuation){outcome_of(heap, object, header), claimed};
}

// Evacuates the target of a slot entry, and updates the slot and its card.
static evacuation evacuate_slot(worker *self, work_entry entry) {
  evacuation done = evacuate(self, entry.object, false);
  if (done.result.object != entry.object)
    redirect_slot(&self->promotion.filter, self->heap->options.encoding.kind, entry.slot,
                  done.result.object);
  if (done.result.young) spaces_remember(&self->heap->spaces, entry.slot);
  return done;
}

void promotion_manager_scan(worker *self, address object) {
  if (worker_scan_object(self, object)) spaces_remember(&self->heap->spaces, object);
}

void promotion_manager_handle(worker *self, work_entry entry) {
  if (!is_plain_entry(entry)) {
    promotion_manager_scan(self, unscanned_copy(entry));
    return;
  }
  evacuation done = evacuate_slot(self, entry);
  if (done.claimed) promotion_manager_scan(self, done.result.object);
}

// Remembers a claimed object without any memory but its own.
static void set_aside(worker *self, address original, address object) {
  if (!type_has_slots(type_of(&self->heap->types, object))) return;
  self->figures.overflows++;
  if (original != object) {
    *word_at(original) = self->promotion.set_aside;
    self->promotion.set_aside = original;
    return;
  }
  mark_bitmap *marks = &self->heap->spaces.marks;
  try_mark(marks, object - WORD_BYTES);
  // Release: pairs with promotion_manager_scan_pending, which may then clear that mark.
  __atomic_fetch_or(header_of(object), HEADER_PENDING, __ATOMIC_RELEASE);
  mark_bitmap_flag_unscanned(marks, object - WORD_BYTES);
}

static void spill_slot(worker *self, work_entry entry) {
  evacuation done = evacuate_slot(self, entry);
  if (done.claimed) set_aside(self, entry.object, done.result.object);
}

static void spill(worker *self, work_entry entry) {
  const scav_filter *filter = &self->promotion.filter;
  if (is_plain_entry(entry)) {
    spill_slot(self, entry);
  } else if (is_unscanned_entry(entry)) {
    set_aside(self, unscanned_original(entry), unscanned_copy(entry));
  } else {
    for (address slot = entry.slot; slot < entry_range(entry).end; slot += WORD_BYTES) {
      scav_value value = LOAD_RELAXED(word_at(slot));
      if (!scav_filter_accepts(filter, value)) continue;
      if (needs_scavenging(&self->heap->spaces, decode(filter, value))) {
        spill_slot(self, (work_entry){slot, decode(filter, value)});
      } else {
        spaces_remember(&self->heap->spaces, slot);
      }
    }
  }
}

void promotion_manager_overflow(worker *self) {
  work_stack *stack = &self->stack;
  if (work_stack_offload(stack)) return;
  while (stack->top > stack->limit - stack->pool->segment_entries) spill(self, *--stack->top);
}

static void push(worker *self, work_entry entry) {
  *self->stack.top++ = entry;
  if (UNLIKELY(self->stack.top > self->stack.limit)) promotion_manager_overflow(self);
}

static worker *worker_of(visitor *visit) { return visit->owner; }

static traced trace_now(visitor *visit, address object) {
  worker *self = worker_of(visit);
  if (!needs_scavenging(&self->heap->spaces, object)) return (traced){object, true};
  evacuation done = evacuate(self, object, visit->tenures);
  // Scanning it here could recurse without bound, through callbacks that trace at once.
  if (done.claimed) push(self, unscanned_entry(object, done.result.object));
  return done.result;
}

// A card can stand only for a slot inside its object. The slots that an old custom object keeps
// elsewhere are traced at once, to learn whether the object needs its own card.
static bool needs_answer(const visitor *visit, address slot) {
  address owner = visit->custom_owner;
  return owner && owner < visit->heap->spaces.young.range.start &&
         slot - owner >= object_length(owner);
}

static void take_slots(visitor *visit, const scav_reported_slot *slots, size_t count) {
  worker *self = worker_of(visit);
  const heap_spaces *spaces = &self->heap->spaces;
  for (size_t i = count; i-- > 0;) { // So that the first is popped first.
    work_entry entry = {(address)slots[i].slot, decode(&self->promotion.filter, slots[i].value)};
    if (UNLIKELY(needs_answer(visit, entry.slot))) {
      visitor_trace_slot(visit, slots[i]);
    } else if (needs_scavenging(spaces, entry.object)) {
      push(self, entry);
    } else {
      spaces_remember(spaces, entry.slot);
    }
  }
}

static bool take_range(visitor *visit, extent slots) {
  if (needs_answer(visit, slots.start)) return false;
  push(worker_of(visit), range_entry(slots));
  return true;
}

void promotion_manager_join(worker *self, unsigned tenuring_threshold) {
  static const visitor_ops ops = {trace_now, take_slots, take_range, .young_only = true};
  scav_heap *heap = self->heap;
  extent targets = spaces_young_target_range(&heap->spaces);
  visitor_init(&self->root_visitor, &ops, heap, targets, self);
  promotion_manager *manager = &self->promotion;
  if (manager->active) return;
  visitor_init(&self->field_visitor, &ops, heap, targets, self);
  *manager = (promotion_manager){.survivor.next_bytes = FIRST_BUFFER_BYTES,
                                 .old.next_bytes = FIRST_BUFFER_BYTES,
                                 .filter = self->root_visitor.head.filter,
                                 .shapes = heap->types.shapes,
                                 .types = heap->types.infos,
                                 .heap_start = heap->spaces.old.range.start,
                                 .cards = heap->spaces.cards.current.cards.biased,
                                 .card_summary = heap->spaces.cards.current.summary.biased,
                                 .young_start = heap->spaces.young.range.start,
                                 .tenuring_age = (word)tenuring_threshold << AGE_SHIFT,
                                 .offsets = heap->spaces.offsets,
                                 .delays = fault_delays_are_on(&heap->faults),
                                 .active = true};
  lease_init(&manager->lease, self->pool->leases);
}

static bool resume_set_aside(worker *self) {
  address original = self->promotion.set_aside;
  if (!original) return false;
  self->promotion.set_aside = *word_at(original);
  promotion_manager_scan(self, forwardee(load_header(original)));
  return true;
}

void promotion_manager_drain(worker *self) {
  work_stack *stack = &self->stack;
  size_t words = 0;
  while (work_stack_private_entries(stack) > 0 || work_stack_reclaim(stack) ||
         resume_set_aside(self) || weak_tracer_resume(self))
    words = copy_some(self, worker_poll(self, words));
  lease_end(&self->promotion.lease);
  self->figures.shared_writes += self->promotion.lease.shared_writes;
  self->promotion.lease.shared_writes = 0;
  self->words_done += words;
}

void promotion_manager_scan_pending(worker *self, address block) {
  const heap_spaces *spaces = &self->heap->spaces;
  extent rest = block_around(block);
  for (address header; (header = next_marked(&spaces->marks, rest)) != rest.end;) {
    rest.start = header + WORD_BYTES;
    // Acquire: pairs with set_aside, which may have run in this round.
    if (!(__atomic_fetch_and(word_at(header), ~(word)HEADER_PENDING, __ATOMIC_ACQUIRE) &
          HEADER_PENDING))
      continue;
    // Young space still needs the mark, to find what stayed.
    if (block < spaces->young.range.start)
      __atomic_fetch_and(mark_cell(&spaces->marks, header), ~mark_bit(header), __ATOMIC_RELAXED);
    promotion_manager_scan(self, header + WORD_BYTES);
    promotion_manager_drain(self);
  }
}

void promotion_manager_retire(promotion_manager *manager, heap_spaces *spaces) {
  retire_buffer(manager, spaces, &manager->survivor);
  retire_buffer(manager, spaces, &manager->old);
  lease_forget_shared(&manager->lease, young_space_used_range(&spaces->young));
  manager->active = false;
}
