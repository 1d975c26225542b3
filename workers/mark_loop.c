// The hot loop of marking: small objects of the common shapes. The rest goes to marker.c.
#include "core/heap.h"
#include "core/os/processor.h"
#include "workers/marker.h"
#include "workers/trace_loop.h"

typedef struct mark_loop {
  trace_loop trace;
  scav_encoding_kind kind; // Constant in one specialisation, like `alone`.
  bool alone;
  mark_bitmap bitmap;
  const shape *shapes;
  // Marks gather here while objects lie in one cell, and then take one atomic instruction together.
  uint64_t *cell;
  uint64_t unwritten;
  size_t objects;
} mark_loop;

ALWAYS_INLINE const scav_filter *filter_of(const mark_loop *loop) {
  return &loop->trace.self->field_visitor.head.filter;
}

ALWAYS_INLINE void write_marks(mark_loop *loop) {
  if (loop->alone) {
    STORE_RELAXED(loop->cell, LOAD_RELAXED(loop->cell) | loop->unwritten);
  } else {
    __atomic_fetch_or(loop->cell, loop->unwritten, __ATOMIC_RELAXED);
  }
  loop->unwritten = 0;
}

ALWAYS_INLINE void add_marks(mark_loop *loop, uint64_t *cell, uint64_t bits) {
  if (cell != loop->cell) {
    write_marks(loop);
    loop->cell = cell;
  }
  loop->unwritten |= bits;
}

// Marks an object of up to 64 words, unless it crosses into another block.
ALWAYS_INLINE bool mark_words(mark_loop *loop, address start, size_t words) {
  uint64_t *cell = mark_cell(&loop->bitmap, start);
  size_t end_index = mark_index(start) + words;
  if (LIKELY(end_index <= CELL_WORDS)) {
    add_marks(loop, cell, mark_bits(start, words));
  } else {
    if (words > CELL_WORDS || !extent_holds(block_around(start), start + words * WORD_BYTES - 1))
      return false;
    add_marks(loop, cell, mark_bits(start, words));
    add_marks(loop, cell + 1, mark_bits(0, end_index - CELL_WORDS));
  }
  loop->trace.words_left -= (ptrdiff_t)words;
  loop->objects++;
  return true;
}

ALWAYS_INLINE void push_if_reference(mark_loop *loop, scav_value value) {
  if (scav_filter_accepts_as(filter_of(loop), loop->kind, value))
    *loop->trace.top++ = (work_entry){0, scav_decode_as(filter_of(loop), loop->kind, value)};
}

// In reverse, so that the first is popped first.
ALWAYS_INLINE void push_fields(mark_loop *loop, address object, uint64_t references) {
  while (references) {
    unsigned index = highest_bit(references);
    references ^= (uint64_t)1 << index;
    push_if_reference(loop, word_at(object)[index]);
  }
}

ALWAYS_INLINE void push_slots(mark_loop *loop, extent slots) {
  for (address slot = slots.end; slot > slots.start; slot -= WORD_BYTES)
    push_if_reference(loop, word_at(slot)[-1]);
}

// Returns false if the object is not one for the hot loop.
ALWAYS_INLINE bool mark_and_scan(mark_loop *loop, address object) {
  word header = load_header(object);
  if (UNLIKELY(header & (HEADER_PINNED | HEADER_PENDING))) return false;
  shape packed = LOAD_RELAXED(&loop->shapes[header_type(header)]); // See type_owner.h.
  if (shape_is_struct(packed)) {
    if (!mark_words(loop, object - WORD_BYTES, shape_form(packed) + 1)) return false;
    push_fields(loop, object, struct_references(packed));
    return true;
  }
  if (shape_form(packed) != SHAPE_RAW_ARRAY && shape_form(packed) != SHAPE_REFERENCE_ARRAY)
    return false;
  size_t words = 2 + array_payload_bytes(packed, object_length(object)) / WORD_BYTES;
  if (!mark_words(loop, object - (size_t)2 * WORD_BYTES, words)) return false;
  if (shape_form(packed) == SHAPE_REFERENCE_ARRAY)
    push_slots(loop, array_elements(object, array_fixed_words(packed) * WORD_BYTES));
  push_fields(loop, object, array_references(packed));
  return true;
}

ALWAYS_INLINE void mark_object(mark_loop *loop, address object) {
  address header = object - WORD_BYTES;
  const uint64_t *cell = mark_cell(&loop->bitmap, header);
  loop->trace.previous = object;
  loop->trace.words_left--;
  if ((LOAD_RELAXED(cell) | (cell == loop->cell ? loop->unwritten : 0)) & mark_bit(header)) return;
  if (LIKELY(mark_and_scan(loop, object))) return;
  write_marks(loop); // The general path reads the bitmap, and may end this worker's time alone.
  save_loop(&loop->trace);
  marker_handle(loop->trace.self, object);
  loop->trace.words_left -= 16;
  restore_loop(&loop->trace);
}

ALWAYS_INLINE size_t mark_some_as(scav_encoding_kind kind, worker *self, bool alone) {
  uint64_t no_cell = 0;
  mark_loop loop = {.trace = begin_loop(self),
                    .kind = kind,
                    .alone = alone,
                    .bitmap = self->heap->spaces.marks,
                    .shapes = self->heap->types.shapes,
                    .cell = &no_cell};
  while (loop_may_go_on(&loop.trace)) {
    work_entry entry;
    if (!stack_is_empty(&loop.trace)) {
      entry = *--loop.trace.top;
      if (UNLIKELY(entry.slot)) {
        push_slots(&loop, split_range(&loop.trace.top, entry_range(entry)));
        loop.trace.words_left -= RANGE_CHUNK_SLOTS;
        continue;
      }
      if (!is_nearby(entry.value, loop.trace.previous)) {
        __builtin_prefetch(header_of(entry.value));
        __builtin_prefetch(word_at(entry.value) + 7);
        __builtin_prefetch(mark_cell(&loop.bitmap, entry.value), 1);
        if (!pass_through_ring(&self->stack, &entry)) continue;
      }
    } else if (!take_from_ring(&self->stack, &entry)) {
      break;
    }
    mark_object(&loop, entry.value);
  }
  if (loop.unwritten) write_marks(&loop);
  self->figures.objects += loop.objects;
  return end_loop(&loop.trace);
}

ALWAYS_INLINE size_t mark_some_specialised(worker *self, bool alone) {
  scav_encoding_kind kind = self->heap->options.encoding.kind;
  return alone ? WITH_CONSTANT_ENCODING(kind, mark_some_as, self, true)
               : WITH_CONSTANT_ENCODING(kind, mark_some_as, self, false);
}

WITH_BIT_INSTRUCTIONS static size_t mark_some_fast(worker *self, bool alone) {
  return mark_some_specialised(self, alone);
}

size_t mark_some(worker *self, bool alone) {
  return has_bit_instructions() ? mark_some_fast(self, alone) : mark_some_specialised(self, alone);
}
