// The hot loop of a scavenge: small objects of the common shapes, when a buffer has room for them.
// Everything else goes to promotion_manager.c.
//
// It is written once, and specialised for each encoding, for working alone, and for the smallest
// sizes. Most of its tests are branches on purpose: once they are predicted, the processor starts
// on the next object before this one has loaded.
#include "core/heap.h"
#include "workers/trace_loop.h"

#include <string.h>

// The current copy_run, held in registers.
typedef struct copy_loop {
  trace_loop trace;
  scav_encoding_kind kind; // Constant in one specialisation, like `alone`.
  bool alone;
  address top;
  address end; // Of the buffer, or of what may be copied before the next poll.
  word age;    // In the position of a header's.
} copy_loop;

// An object on its way to being copied.
typedef struct candidate {
  address slot;
  address object;
  word header;
  shape packed;
  bool exclusive; // No other worker can claim it.
} candidate;

// What a step leaves the loop to do.
typedef enum step { GO_ON, STOP, NEEDS_HELP } step;

enum { HEADER_FLAGS = HEADER_FORWARDED | HEADER_STAYED | HEADER_PINNED | HEADER_PENDING };

ALWAYS_INLINE promotion_manager *manager_of(const copy_loop *loop) {
  return &loop->trace.self->promotion;
}

ALWAYS_INLINE bool is_tenuring(const copy_loop *loop) {
  return loop->age >= manager_of(loop)->tenuring_age;
}

ALWAYS_INLINE void begin_run(copy_loop *loop) {
  promotion_manager *manager = manager_of(loop);
  promotion_buffer *buffer = is_tenuring(loop) ? &manager->old : &manager->survivor;
  manager->run.buffer = buffer;
  manager->run.age = loop->age >> AGE_SHIFT;
  loop->top = buffer->top;
  loop->end = min_size(buffer->end, buffer->top + (size_t)manager->bytes_until_poll);
}

ALWAYS_INLINE void end_run(const copy_loop *loop) {
  manager_of(loop)->run.top = loop->top;
  settle_copy_run(manager_of(loop));
}

// Work other than copying goes between `suspend` and `resume`.
ALWAYS_INLINE void suspend(const copy_loop *loop) {
  manager_of(loop)->run.top = loop->top;
  save_stack(&loop->trace);
  if (!loop->alone) lease_pause(&manager_of(loop)->lease);
}

// That work counts as `words` towards the next poll. If there was none, the run can go on.
ALWAYS_INLINE step resume(copy_loop *loop, size_t words) {
  promotion_manager *manager = manager_of(loop);
  if (!loop->alone) lease_resume(&manager->lease);
  bool unshared = restore_stack(&loop->trace);
  if (words == 0 && LIKELY(manager->run.buffer) && LIKELY(unshared)) return GO_ON;
  settle_copy_run(manager);
  manager->bytes_until_poll -= (ptrdiff_t)(words * WORD_BYTES);
  begin_run(loop);
  return unshared && manager->bytes_until_poll > 0 ? GO_ON : STOP;
}

ALWAYS_INLINE void update_slot(const copy_loop *loop, address slot, address copy) {
  const promotion_manager *manager = manager_of(loop);
  redirect_slot(&manager->filter, loop->kind, slot, copy);
  if (LIKELY(slot >= manager->young_start)) return;
  if (copy >= manager->young_start && slot >= manager->heap_start)
    scav_mark_card(manager->cards, manager->card_summary, slot);
}

ALWAYS_INLINE bool accepts(const copy_loop *loop, scav_value value) {
  return scav_filter_accepts_as(&manager_of(loop)->filter, loop->kind, value);
}

ALWAYS_INLINE address object_in(const copy_loop *loop, scav_value value) {
  return scav_decode_as(&manager_of(loop)->filter, loop->kind, value);
}

ALWAYS_INLINE void push_if_young(copy_loop *loop, address slot, scav_value value) {
  if (accepts(loop, value)) *loop->trace.top++ = (work_entry){slot, object_in(loop, value)};
}

ALWAYS_INLINE void put_back(copy_loop *loop, candidate from) {
  *loop->trace.top++ = (work_entry){from.slot, from.object};
}

ALWAYS_INLINE bool has_room(const copy_loop *loop, size_t bytes) {
  return LIKELY(loop->top + bytes <= loop->end);
}

// What only the next poll stands in the way of waits for it, and so keeps its turn in the walk.
ALWAYS_INLINE step lack_room(copy_loop *loop, candidate from, size_t bytes) {
  if (loop->top + bytes > manager_of(loop)->run.buffer->end ||
      bytes > words_per_poll(loop->trace.self) * WORD_BYTES)
    return NEEDS_HELP;
  put_back(loop, from);
  return STOP;
}

// Claims the object, writes the copy's header and updates the slot. Returns the copy, whose payload
// is still to be filled; or zero if another worker was first, and then the entry is pushed again.
ALWAYS_INLINE address forward(copy_loop *loop, candidate from, size_t prefix_bytes,
                              size_t payload_bytes) {
  worker *self = loop->trace.self;
  address copy = loop->top + prefix_bytes;
  if (!loop->alone && UNLIKELY(self->promotion.delays)) fault_delay_slow(&self->heap->faults);
  if (from.exclusive) {
    STORE_RELAXED(header_of(from.object), copy + HEADER_FORWARDED);
  } else {
    word expected = from.header;
    if (UNLIKELY(!claim_object(from.object, &expected, copy + HEADER_FORWARDED))) {
      self->figures.lost_claims++;
      put_back(loop, from);
      return 0;
    }
  }
  extent place = {loop->top, copy + payload_bytes};
  loop->top = place.end;
  prefetch_to_write(place.end + KIB, wants_ownership(&loop->trace, loop->alone));
  if (UNLIKELY(is_tenuring(loop))) {
    *header_of(copy) = from.header;
    block_offset_table_append(&self->promotion.offsets, place);
  } else {
    *header_of(copy) = from.header + HEADER_AGE_UNIT; // It is younger than the threshold.
  }
  self->figures.objects++;
  update_slot(loop, from.slot, copy);
  if (copy == 0) __builtin_unreachable();
  return copy;
}

// For at least one word. The moves may overlap, so that short copies need no loop.
ALWAYS_INLINE void copy_words(address to, address from, size_t bytes) {
  if (LIKELY(bytes <= 32)) {
    size_t middle = align_down(bytes / 2, WORD_BYTES);
    size_t before_middle = align_down((bytes - 1) / 2, WORD_BYTES);
    *word_at(to) = *word_at(from);
    *word_at(to + before_middle) = *word_at(from + before_middle);
    *word_at(to + middle) = *word_at(from + middle);
    *word_at(to + bytes - WORD_BYTES) = *word_at(from + bytes - WORD_BYTES);
  } else if (bytes <= 64) {
    memcpy(word_at(to), word_at(from), 32);
    memcpy(word_at(to + bytes - 32), word_at(from + bytes - 32), 32);
  } else if (bytes <= 128) {
    memcpy(word_at(to), word_at(from), 64);
    memcpy(word_at(to + bytes - 64), word_at(from + bytes - 64), 64);
  } else {
    copy_long(to, from, bytes);
  }
}

// `words` is a constant, so this unrolls. Slots are pushed last first, to be popped in order.
ALWAYS_INLINE step copy_tiny_struct(copy_loop *loop, candidate from, size_t words) {
  if (!has_room(loop, (words + 1) * WORD_BYTES))
    return lack_room(loop, from, (words + 1) * WORD_BYTES);
  address copy = forward(loop, from, WORD_BYTES, words * WORD_BYTES);
  if (!copy) return GO_ON;
  work_entry *pushed = loop->trace.top;
#pragma GCC unroll 8
  for (size_t i = words; i-- > 0;) {
    word value = word_at(copy)[i] = word_at(from.object)[i];
    if (struct_references(from.packed) & (1U << i))
      push_if_young(loop, copy + i * WORD_BYTES, value);
  }
  if (words > 1)
    prefer_neighbour(&loop->trace, pushed, (extent){from.object, from.object + words * WORD_BYTES});
  return GO_ON;
}

// Pushes the slots that `references` picks, so that the first is popped first.
ALWAYS_INLINE void push_fields(copy_loop *loop, address object, address copy, uint64_t references) {
  while (references) {
    unsigned index = highest_bit(references);
    references ^= (uint64_t)1 << index;
    word value = word_at(object)[index];
    push_if_young(loop, copy + (size_t)index * WORD_BYTES, value);
  }
}

ALWAYS_INLINE step copy_wide_struct(copy_loop *loop, candidate from) {
  size_t bytes = (size_t)shape_form(from.packed) * WORD_BYTES;
  if (!has_room(loop, WORD_BYTES + bytes)) return lack_room(loop, from, WORD_BYTES + bytes);
  address copy = forward(loop, from, WORD_BYTES, bytes);
  if (!copy) return GO_ON;
  if (!joins_batch(&loop->trace, from.packed)) {
    work_entry *pushed = loop->trace.top;
    copy_words(copy, from.object, bytes);
    push_fields(loop, from.object, copy, struct_references(from.packed));
    prefer_neighbour(&loop->trace, pushed, (extent){from.object, from.object + bytes});
  } else {
    prefetch_struct(copy + KIB, from.packed);
    add_to_batch(&loop->trace, (wide_struct){from.object, copy, from.packed}, scavenge_wide_batch);
  }
  return GO_ON;
}

ALWAYS_INLINE void push_elements(copy_loop *loop, address object, address copy, shape packed) {
  extent slots = array_elements(copy, array_fixed_words(packed) * WORD_BYTES);
  if (extent_bytes(slots) > (size_t)RANGE_CHUNK_SLOTS * WORD_BYTES) {
    *loop->trace.top++ = range_entry(slots);
    return;
  }
  work_entry *pushed = loop->trace.top;
  for (address slot = slots.end; slot > slots.start;) {
    slot -= WORD_BYTES;
    push_if_young(loop, slot, *word_at(slot - copy + object));
  }
  prefer_neighbour(&loop->trace, pushed, (extent){object, slots.end - copy + object});
}

// Pushes the reported slots that lie in the new copy, which nobody can have updated yet.
ALWAYS_INLINE step scan_custom(copy_loop *loop, candidate from, extent copy) {
  worker *self = loop->trace.self;
  visitor *visit = &self->field_visitor;
  suspend(loop);
  begin_custom_visit(visit, manager_of(loop)->types[header_type(from.header)], copy.start);
  step next = GO_ON;
  extent original = {from.object, from.object + extent_bytes(copy)};
  if (LIKELY(push_reports(&loop->trace, loop->kind, original, copy))) {
    if (!loop->alone) lease_resume(&manager_of(loop)->lease);
  } else {
    if (end_custom_visit(visit)) spaces_remember(&self->heap->spaces, copy.start);
    next = resume(loop, 0);
  }
  // A callback may report more slots than its object has words.
  return LIKELY(loop->trace.top <= self->stack.limit) ? next : STOP;
}

// Arrays, and custom objects.
ALWAYS_INLINE step copy_sized(copy_loop *loop, candidate from, unsigned form) {
  size_t length = object_length(from.object);
  expect_size_words(&loop->trace.self->stack.prefetch);
  size_t bytes = array_payload_bytes(from.packed, length);
  if (!has_room(loop, (size_t)2 * WORD_BYTES + bytes))
    return lack_room(loop, from, (size_t)2 * WORD_BYTES + bytes);
  address copy = forward(loop, from, (size_t)2 * WORD_BYTES, bytes);
  if (!copy) return GO_ON;
  word_at(copy)[-2] = size_word(length);
  copy_words(copy, from.object, bytes);
  if (form == SHAPE_CUSTOM) return scan_custom(loop, from, (extent){copy, copy + bytes});
  if (form == SHAPE_REFERENCE_ARRAY) push_elements(loop, from.object, copy, from.packed);
  if (UNLIKELY(array_references(from.packed)))
    push_fields(loop, from.object, copy, array_references(from.packed));
  return GO_ON;
}

ALWAYS_INLINE step scavenge_entry(copy_loop *loop, work_entry entry) {
  candidate from = {entry.slot, entry.object, load_header(entry.object), 0, false};
  if (UNLIKELY((from.header & (HEADER_FLAGS | HEADER_AGE_MASK)) != loop->age)) {
    if (from.header & HEADER_FORWARDED) {
      update_slot(loop, from.slot, forwardee(from.header));
      return GO_ON;
    }
    if (from.header & HEADER_FLAGS) {
      bool is_old = from.object < manager_of(loop)->young_start && header_age(from.header) == 0;
      return is_old ? GO_ON : NEEDS_HELP;
    }
    end_run(loop);
    loop->age = from.header & HEADER_AGE_MASK;
    begin_run(loop);
  }
  block_lease *lease = &manager_of(loop)->lease;
  block_access access = loop->alone ? LEASED_ACCESS : lease_access(lease, from.object);
  from.exclusive = access == LEASED_ACCESS;
  if (UNLIKELY(access == NO_ACCESS)) {
    lease_enter_block(lease, from.object);
    put_back(loop, from); // Its header may have changed meanwhile.
    return GO_ON;
  }
  from.packed = manager_of(loop)->shapes[header_type(from.header)];
  switch (shape_form(from.packed)) {
  case SHAPE_GENERAL: return NEEDS_HELP;
  case 1: return copy_tiny_struct(loop, from, 1);
  case 2: return copy_tiny_struct(loop, from, 2);
  case 3: return copy_tiny_struct(loop, from, 3);
  case 4: return copy_tiny_struct(loop, from, 4);
  case 5: return copy_tiny_struct(loop, from, 5);
  case 6: return copy_tiny_struct(loop, from, 6);
  case SHAPE_RAW_ARRAY: return copy_sized(loop, from, SHAPE_RAW_ARRAY);
  case SHAPE_REFERENCE_ARRAY: return copy_sized(loop, from, SHAPE_REFERENCE_ARRAY);
  case SHAPE_CUSTOM: from.packed = custom_shape(); return copy_sized(loop, from, SHAPE_CUSTOM);
  default: return copy_wide_struct(loop, from);
  }
}

// A range may be a root, or lie under a card, so its slots may have been updated already.
ALWAYS_INLINE step scan_range(copy_loop *loop, extent slots) {
  const heap_spaces *spaces = &loop->trace.self->heap->spaces;
  work_entry *top_before = loop->trace.top;
  slots = split_range(&loop->trace.top, slots);
  size_t halves = (size_t)(loop->trace.top - top_before);
  for (address slot = slots.end; slot > slots.start;) {
    slot -= WORD_BYTES;
    scav_value value = LOAD_RELAXED(word_at(slot));
    if (!accepts(loop, value)) continue;
    if (LIKELY(needs_scavenging(spaces, object_in(loop, value)))) {
      *loop->trace.top++ = (work_entry){slot, object_in(loop, value)};
    } else {
      spaces_remember(spaces, slot);
    }
  }
  suspend(loop);
  return resume(loop, halves + extent_bytes(slots) / WORD_BYTES);
}

ALWAYS_INLINE step get_help(copy_loop *loop, work_entry entry) {
  suspend(loop);
  promotion_manager_handle(loop->trace.self, entry);
  return resume(loop, 32);
}

ALWAYS_INLINE void copy_some_as(scav_encoding_kind kind, worker *self, bool alone) {
  copy_loop loop = {.trace = begin_loop(self), .kind = kind, .alone = alone};
  if (!alone) lease_resume(&self->promotion.lease);
  begin_run(&loop);
  for (step next = GO_ON; next == GO_ON;) {
    work_entry entry;
    entry_form form = next_entry(&loop.trace, &entry, NULL, alone);
    if (LIKELY(form == PLAIN_ENTRY)) {
      next = scavenge_entry(&loop, entry);
    } else if (form == NO_ENTRY) {
      next = self->wide.count > 0 ? GO_ON : STOP;
      finish_batch(&loop.trace, scavenge_wide_batch);
    } else {
      next = is_unscanned_entry(entry) ? NEEDS_HELP : scan_range(&loop, entry_range(entry));
    }
    if (UNLIKELY(next == NEEDS_HELP)) next = get_help(&loop, entry);
  }
  finish_batch(&loop.trace, scavenge_wide_batch);
  suspend(&loop);
  settle_copy_run(&self->promotion);
}

size_t copy_some(worker *self, bool alone) {
  scav_encoding_kind kind = self->heap->options.encoding.kind;
  ptrdiff_t allowed = self->promotion.bytes_until_poll =
      (ptrdiff_t)(words_per_poll(self) * WORD_BYTES);
  if (alone) {
    lease_end(&self->promotion.lease);
    WITH_CONSTANT_ENCODING(kind, copy_some_as, self, true);
  } else {
    lease_poll(&self->promotion.lease);
    WITH_CONSTANT_ENCODING(kind, copy_some_as, self, false);
  }
  if (self->stack.top > self->stack.limit) promotion_manager_overflow(self);
  size_t words = (size_t)(allowed - self->promotion.bytes_until_poll) / WORD_BYTES;
  adapt_prefetches(&self->stack, words);
  return words;
}
