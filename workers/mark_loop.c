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
  type_info *const *types;
  // Marks gather here while objects lie in one cell, and are then written together. That takes one
  // atomic instruction for a run of neighbours.
  uint64_t *cell;
  uint64_t *no_cell; // Stands in for `cell` while there is none.
  uint64_t marks;
  uint64_t written; // Those that the bitmap is known to have.
  size_t objects;
  ptrdiff_t words_left; // Until the next poll.
} mark_loop;

ALWAYS_INLINE const scav_filter *filter_of(const mark_loop *loop) {
  return &loop->trace.self->field_visitor.head.filter;
}

ALWAYS_INLINE void write_marks(mark_loop *loop) {
  if (loop->alone) {
    STORE_RELAXED(loop->cell, loop->marks);
  } else if (loop->marks != loop->written) {
    __atomic_fetch_or(loop->cell, loop->marks, __ATOMIC_RELAXED);
  }
}

ALWAYS_INLINE void read_marks(mark_loop *loop) {
  loop->marks = loop->written = LOAD_RELAXED(loop->cell);
}

ALWAYS_INLINE void move_to_cell(mark_loop *loop, address at) {
  uint64_t *cell = mark_cell(&loop->bitmap, at);
  if (LIKELY(cell == loop->cell)) return;
  write_marks(loop);
  loop->cell = cell;
  read_marks(loop);
}

ALWAYS_INLINE bool suits_hot_loop(address start, size_t words) {
  return words <= CELL_WORDS && extent_holds(block_around(start), start + (words - 1) * WORD_BYTES);
}

// Marks an object that starts in the current cell, if it suits this loop.
ALWAYS_INLINE bool mark_words(mark_loop *loop, address start, size_t words) {
  size_t end_index = mark_index(start) + words;
  if (LIKELY(end_index <= CELL_WORDS)) {
    loop->marks |= mark_bits(start, words);
  } else {
    if (!suits_hot_loop(start, words)) return false;
    loop->marks |= mark_bits(start, words);
    move_to_cell(loop, start + (words - 1) * WORD_BYTES);
    loop->marks |= mark_bits(0, end_index - CELL_WORDS);
  }
  loop->words_left -= (ptrdiff_t)words;
  loop->objects++;
  return true;
}

ALWAYS_INLINE void push_if_reference(mark_loop *loop, scav_value value) {
  if (scav_filter_accepts_as(filter_of(loop), loop->kind, value))
    *loop->trace.top++ = (work_entry){0, scav_decode_as(filter_of(loop), loop->kind, value)};
}

// In reverse, so that the first is popped first.
ALWAYS_INLINE void push_slots(mark_loop *loop, extent slots) {
  for (address slot = slots.end; slot > slots.start; slot -= WORD_BYTES)
    push_if_reference(loop, word_at(slot)[-1]);
}

// `words` is a constant, so this unrolls, and the fields are loaded without waiting for the shape.
ALWAYS_INLINE bool mark_tiny_struct(mark_loop *loop, address object, shape packed, size_t words) {
  if (!mark_words(loop, object - WORD_BYTES, words + 1)) return false;
  work_entry *pushed = loop->trace.top;
#pragma GCC unroll 8
  for (size_t i = words; i-- > 0;)
    if (struct_references(packed) & (1U << i)) push_if_reference(loop, word_at(object)[i]);
  if (words > 1)
    prefer_neighbour(&loop->trace, pushed, (extent){object, object + words * WORD_BYTES});
  return true;
}

ALWAYS_INLINE void push_fields(mark_loop *loop, address object, uint64_t references) {
  for (; references; references ^= (uint64_t)1 << highest_bit(references))
    push_if_reference(loop, word_at(object)[highest_bit(references)]);
}

ALWAYS_INLINE bool mark_wide_struct(mark_loop *loop, address object, shape packed) {
  if (!mark_words(loop, object - WORD_BYTES, shape_form(packed) + 1)) return false;
  if (!joins_batch(&loop->trace, packed)) {
    work_entry *pushed = loop->trace.top;
    push_fields(loop, object, struct_references(packed));
    prefer_neighbour(&loop->trace, pushed,
                     (extent){object, object + (size_t)shape_form(packed) * WORD_BYTES});
  } else {
    add_to_batch(&loop->trace, (wide_struct){object, object, packed}, mark_wide_batch);
  }
  return true;
}

ALWAYS_INLINE size_t sized_words(address object, shape packed) {
  return 2 + array_payload_bytes(packed, object_length(object)) / WORD_BYTES;
}

ALWAYS_INLINE bool mark_sized(mark_loop *loop, address object, shape packed) {
  address start = object - (size_t)2 * WORD_BYTES;
  move_to_cell(loop, start);
  expect_size_words(&loop->trace.self->stack.prefetch);
  return mark_words(loop, start, sized_words(object, packed));
}

// A callback's reports reach the bitmap only if the stack overflows, and marks that are still
// gathered then cost a second scan at worst. But a plain store must not undo what was marked.
ALWAYS_INLINE void scan_custom(mark_loop *loop, extent object, word header) {
  worker *self = loop->trace.self;
  visitor *visit = &self->field_visitor;
  if (loop->alone) write_marks(loop);
  save_stack(&loop->trace);
  begin_custom_visit(visit, loop->types[header_type(header)], object.start);
  if (UNLIKELY(!push_reports(&loop->trace, loop->kind, object, (extent){0, UINTPTR_MAX}))) {
    end_custom_visit(visit);
    if (!restore_stack(&loop->trace)) loop->words_left = 0;
    if (loop->alone) {
      loop->cell = loop->no_cell;
      read_marks(loop);
    }
  }
  if (UNLIKELY(loop->trace.top > self->stack.limit)) loop->words_left = 0;
}

// Two workers may scan one plain object, but a callback must have its object to itself.
ALWAYS_INLINE bool mark_custom(mark_loop *loop, address object, word header) {
  shape packed = custom_shape();
  extent payload = {object, object + array_payload_bytes(packed, object_length(object))};
  if (!suits_hot_loop(object - (size_t)2 * WORD_BYTES, sized_words(object, packed))) return false;
  if (loop->alone || try_mark(&loop->bitmap, object - WORD_BYTES)) {
    mark_sized(loop, object, packed);
    scan_custom(loop, payload, header);
  }
  return true;
}

ALWAYS_INLINE bool mark_array(mark_loop *loop, address object, shape packed) {
  if (!mark_sized(loop, object, packed)) return false;
  if (shape_form(packed) == SHAPE_REFERENCE_ARRAY) {
    extent slots = array_elements(object, array_fixed_words(packed) * WORD_BYTES);
    work_entry *pushed = loop->trace.top;
    push_slots(loop, slots);
    prefer_neighbour(&loop->trace, pushed, (extent){object, slots.end});
  }
  push_fields(loop, object, array_references(packed));
  return true;
}

// Returns false if the object is not one for the hot loop.
ALWAYS_INLINE bool mark_and_scan(mark_loop *loop, address object) {
  word header = load_header(object);
  if (UNLIKELY(header & (HEADER_PINNED | HEADER_PENDING))) return false;
  shape packed = LOAD_RELAXED(&loop->shapes[header_type(header)]); // See type_owner.h.
  switch (shape_form(packed)) {
  case SHAPE_GENERAL: return false;
  case SHAPE_CUSTOM: return mark_custom(loop, object, header);
  case 1: return mark_tiny_struct(loop, object, packed, 1);
  case 2: return mark_tiny_struct(loop, object, packed, 2);
  case 3: return mark_tiny_struct(loop, object, packed, 3);
  case 4: return mark_tiny_struct(loop, object, packed, 4);
  case 5: return mark_tiny_struct(loop, object, packed, 5);
  case 6: return mark_tiny_struct(loop, object, packed, 6);
  case SHAPE_RAW_ARRAY:
  case SHAPE_REFERENCE_ARRAY: return mark_array(loop, object, packed);
  default: return mark_wide_struct(loop, object, packed);
  }
}

ALWAYS_INLINE void mark_object(mark_loop *loop, address object) {
  move_to_cell(loop, object - WORD_BYTES);
  if ((loop->marks & mark_bit(object - WORD_BYTES)) || LIKELY(mark_and_scan(loop, object))) return;
  write_marks(loop); // The general path uses the bitmap, and may end this worker's time alone.
  save_stack(&loop->trace);
  marker_handle(loop->trace.self, object);
  loop->words_left -= 32;
  if (!restore_stack(&loop->trace)) loop->words_left = 0;
  loop->cell = loop->no_cell;
  read_marks(loop);
}

ALWAYS_INLINE size_t mark_some_as(scav_encoding_kind kind, worker *self, bool alone) {
  uint64_t no_cell = 0;
  mark_loop loop = {.trace = begin_loop(self),
                    .kind = kind,
                    .alone = alone,
                    .bitmap = self->heap->spaces.marks,
                    .shapes = self->heap->types.shapes,
                    .types = self->heap->types.infos,
                    .cell = &no_cell,
                    .no_cell = &no_cell,
                    .words_left = (ptrdiff_t)words_per_poll(self)};
  while (loop.words_left > 0) {
    work_entry entry;
    entry_form form = next_entry(&loop.trace, &entry, &loop.bitmap, alone);
    if (LIKELY(form == PLAIN_ENTRY)) {
      mark_object(&loop, entry.object);
    } else if (form == NO_ENTRY) {
      if (self->wide.count == 0) break;
      finish_batch(&loop.trace, mark_wide_batch);
    } else {
      push_slots(&loop, split_range(&loop.trace.top, entry_range(entry)));
      loop.words_left -= RANGE_CHUNK_SLOTS + 64;
    }
  }
  write_marks(&loop);
  finish_batch(&loop.trace, mark_wide_batch);
  self->figures.objects += loop.objects;
  save_stack(&loop.trace);
  size_t words = words_per_poll(self) - (size_t)loop.words_left;
  adapt_prefetches(&self->stack, words);
  return words;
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
