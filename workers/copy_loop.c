// The hot loop of a scavenge: small objects of the common shapes, when a buffer has room for them.
// Everything else goes to promotion_manager.c.
//
// It is written once, and specialised for each encoding, for working alone, and for the smallest
// sizes. Its tests are branches on purpose: once they are predicted, the processor starts on the
// next object before this one has loaded.
#include "core/heap.h"
#include "workers/trace_loop.h"

#include <string.h>

// What is constant in one specialisation.
typedef struct mode {
  scav_encoding_kind kind;
  bool alone;
} mode;

// An object on its way to being copied.
typedef struct candidate {
  work_entry entry;
  address object;
  word header;
} candidate;

enum { UNUSUAL_HEADER = HEADER_STAYED | HEADER_PINNED | HEADER_PENDING };

ALWAYS_INLINE promotion_manager *manager_of(const trace_loop *loop) {
  return &loop->self->promotion;
}

ALWAYS_INLINE void update_slot(const trace_loop *loop, candidate from, address copy) {
  address young_start = manager_of(loop)->young_start;
  STORE_RELAXED(word_at(from.entry.slot), redirect(from.entry.value, from.object, copy));
  if (from.entry.slot < young_start && copy >= young_start)
    spaces_remember(&loop->self->heap->spaces, from.entry.slot);
}

ALWAYS_INLINE void push_if_young(trace_loop *loop, mode how, address slot, scav_value value) {
  if (scav_filter_accepts_as(&manager_of(loop)->filter, how.kind, value))
    *loop->top++ = (work_entry){slot, value};
}

// Pushes the slots that `references` picks from a fresh copy, so that the first is popped first.
ALWAYS_INLINE void push_fields(trace_loop *loop, mode how, address object, address copy,
                               uint64_t references) {
  while (references) {
    unsigned index = highest_bit(references);
    references ^= (uint64_t)1 << index;
    push_if_young(loop, how, copy + (size_t)index * WORD_BYTES, word_at(object)[index]);
  }
}

ALWAYS_INLINE void handle_slowly(trace_loop *loop, work_entry entry) {
  save_loop(loop);
  promotion_manager_handle(loop->self, entry);
  loop->words_left -= 16;
  restore_loop(loop);
}

// Finds room for the object, claims it, writes the copy's header and updates the slot. Returns the
// copy, whose payload is still to be filled; or zero if the entry has been dealt with otherwise.
ALWAYS_INLINE address forward(trace_loop *loop, mode how, candidate from, size_t prefix_bytes,
                              size_t payload_bytes) {
  promotion_manager *manager = manager_of(loop);
  word age = from.header & HEADER_AGE_MASK;
  bool tenured = age >= manager->tenuring_age;
  promotion_buffer *buffer = tenured ? &manager->old : &manager->survivor;
  extent place = {buffer->top, buffer->top + prefix_bytes + payload_bytes};
  if (UNLIKELY(place.end > buffer->end)) {
    handle_slowly(loop, from.entry);
    return 0;
  }
  address copy = place.start + prefix_bytes;
  if (how.alone) {
    STORE_RELAXED(header_of(from.object), copy | HEADER_FORWARDED);
  } else {
    if (UNLIKELY(manager->delays)) fault_delay_slow(&loop->self->heap->faults);
    word found = from.header;
    if (UNLIKELY(!claim_object(from.object, &found, copy | HEADER_FORWARDED))) {
      loop->self->figures.lost_claims++;
      *loop->top++ = from.entry;
      return 0;
    }
  }
  buffer->top = place.end;
  __builtin_prefetch(word_at(place.end) + 128, 1);
  // An old object's age is never read, so only a survivor's must not overflow; and it is younger
  // than the threshold.
  *header_of(copy) = from.header + (tenured ? 0 : HEADER_AGE_UNIT);
  if (tenured) block_offset_table_append(&manager->offsets, place);
  manager->copied.bytes[age >> AGE_SHIFT] += extent_bytes(place);
  loop->self->figures.objects++;
  loop->words_left -= (ptrdiff_t)(extent_bytes(place) / WORD_BYTES);
  update_slot(loop, from, copy);
  if (copy == 0) __builtin_unreachable();
  return copy;
}

// For at least one word. Short copies are two moves that may overlap, which needs no loop.
ALWAYS_INLINE void copy_words(address to, address from, size_t bytes) {
  if (bytes > 256) {
    memcpy(word_at(to), word_at(from), bytes);
  } else if (bytes > 32) {
    for (size_t done = 0; done < bytes - 32; done += 32)
      memcpy(word_at(to + done), word_at(from + done), 32);
    memcpy(word_at(to + bytes - 32), word_at(from + bytes - 32), 32);
  } else {
    size_t middle = align_down(bytes / 2, WORD_BYTES);
    size_t before_middle = align_down((bytes - 1) / 2, WORD_BYTES);
    *word_at(to) = *word_at(from);
    *word_at(to + before_middle) = *word_at(from + before_middle);
    *word_at(to + middle) = *word_at(from + middle);
    *word_at(to + bytes - WORD_BYTES) = *word_at(from + bytes - WORD_BYTES);
  }
}

// `words` is a constant, so this unrolls.
ALWAYS_INLINE void copy_tiny_struct(trace_loop *loop, mode how, candidate from, shape packed,
                                    size_t words) {
  address copy = forward(loop, how, from, WORD_BYTES, words * WORD_BYTES);
  if (!copy) return;
#pragma GCC unroll 8
  for (size_t i = words; i-- > 0;) {
    word value = word_at(copy)[i] = word_at(from.object)[i];
    if ((struct_references(packed) >> i) & 1)
      push_if_young(loop, how, copy + i * WORD_BYTES, value);
  }
}

ALWAYS_INLINE void copy_struct(trace_loop *loop, mode how, candidate from, shape packed) {
  size_t bytes = (size_t)shape_form(packed) * WORD_BYTES;
  address copy = forward(loop, how, from, WORD_BYTES, bytes);
  if (!copy) return;
  copy_words(copy, from.object, bytes);
  push_fields(loop, how, from.object, copy, struct_references(packed));
}

ALWAYS_INLINE void push_elements(trace_loop *loop, mode how, address object, address copy,
                                 size_t fixed_bytes) {
  extent slots = array_elements(copy, fixed_bytes);
  if (extent_bytes(slots) > (size_t)RANGE_CHUNK_SLOTS * WORD_BYTES) {
    *loop->top++ = range_entry(slots);
    return;
  }
  for (address slot = slots.end; slot > slots.start;) {
    slot -= WORD_BYTES;
    push_if_young(loop, how, slot, *word_at(slot - copy + object));
  }
}

ALWAYS_INLINE void copy_array(trace_loop *loop, mode how, candidate from, shape packed) {
  size_t length = object_length(from.object);
  size_t bytes = array_payload_bytes(packed, length);
  address copy = forward(loop, how, from, (size_t)2 * WORD_BYTES, bytes);
  if (!copy) return;
  word_at(copy)[-2] = size_word(length);
  copy_words(copy, from.object, bytes);
  if (shape_form(packed) == SHAPE_REFERENCE_ARRAY) {
    push_elements(loop, how, from.object, copy, array_fixed_words(packed) * WORD_BYTES);
  } else if (shape_form(packed) == SHAPE_CUSTOM) {
    save_loop(loop);
    promotion_manager_scan(loop->self, copy);
    restore_loop(loop);
  }
  push_fields(loop, how, from.object, copy, array_references(packed));
}

ALWAYS_INLINE void scavenge_entry(trace_loop *loop, mode how, work_entry entry) {
  address object = scav_decode_as(&manager_of(loop)->filter, how.kind, entry.value);
  candidate from = {entry, object, load_header(object)};
  loop->previous = object;
  if (from.header & HEADER_FORWARDED) {
    update_slot(loop, from, forwardee(from.header));
    loop->words_left--;
    return;
  }
  if (UNLIKELY(from.header & UNUSUAL_HEADER)) {
    handle_slowly(loop, entry);
    return;
  }
  shape packed = manager_of(loop)->shapes[header_type(from.header)];
  switch (shape_form(packed)) {
  case SHAPE_GENERAL: handle_slowly(loop, entry); break;
  case 1: copy_tiny_struct(loop, how, from, packed, 1); break;
  case 2: copy_tiny_struct(loop, how, from, packed, 2); break;
  case 3: copy_tiny_struct(loop, how, from, packed, 3); break;
  case 4: copy_tiny_struct(loop, how, from, packed, 4); break;
  case 5: copy_tiny_struct(loop, how, from, packed, 5); break;
  case 6: copy_tiny_struct(loop, how, from, packed, 6); break;
  case SHAPE_RAW_ARRAY:
  case SHAPE_REFERENCE_ARRAY:
  case SHAPE_CUSTOM: copy_array(loop, how, from, packed); break;
  default: copy_struct(loop, how, from, packed);
  }
}

// A range may be a root, or lie under a card, so its slots may have been updated already.
ALWAYS_INLINE void scan_range(trace_loop *loop, mode how, extent slots) {
  const scav_filter *filter = &manager_of(loop)->filter;
  const heap_spaces *spaces = &loop->self->heap->spaces;
  slots = split_range(&loop->top, slots);
  loop->words_left -= (ptrdiff_t)(extent_bytes(slots) / WORD_BYTES);
  for (address slot = slots.end; slot > slots.start;) {
    slot -= WORD_BYTES;
    scav_value value = LOAD_RELAXED(word_at(slot));
    if (!scav_filter_accepts_as(filter, how.kind, value)) continue;
    if (LIKELY(needs_scavenging(spaces, scav_decode_as(filter, how.kind, value)))) {
      *loop->top++ = (work_entry){slot, value};
    } else {
      spaces_remember(spaces, slot);
    }
  }
}

ALWAYS_INLINE size_t copy_some_as(scav_encoding_kind kind, worker *self, bool alone) {
  const mode how = {kind, alone};
  trace_loop loop = begin_loop(self);
  while (loop_may_go_on(&loop)) {
    work_entry entry;
    if (!stack_is_empty(&loop)) {
      entry = *--loop.top;
      if (UNLIKELY(entry.slot & ENTRY_FORM_MASK)) {
        if (entry.slot & ENTRY_RANGE) {
          scan_range(&loop, how, entry_range(entry));
        } else {
          handle_slowly(&loop, entry);
        }
        continue;
      }
      address object = scav_decode_as(&self->promotion.filter, kind, entry.value);
      if (!is_nearby(object, loop.previous)) {
        __builtin_prefetch(header_of(object), 1);
        __builtin_prefetch(word_at(object) + 7, 1);
        if (!pass_through_ring(&self->stack, &entry)) continue;
      }
    } else if (!take_from_ring(&self->stack, &entry)) {
      break;
    }
    scavenge_entry(&loop, how, entry);
  }
  return end_loop(&loop);
}

size_t copy_some(worker *self, bool alone) {
  scav_encoding_kind kind = self->heap->options.encoding.kind;
  size_t words = alone ? WITH_CONSTANT_ENCODING(kind, copy_some_as, self, true)
                       : WITH_CONSTANT_ENCODING(kind, copy_some_as, self, false);
  if (self->stack.top > self->stack.limit) promotion_manager_overflow(self);
  return words;
}
