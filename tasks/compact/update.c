// Updating the references in objects, and rebuilding the cards for what stays young.
//
// A walk over the objects only notes the slots that hold references. A second loop relocates those
// in batches, and prefetches the side tables well ahead, since targets may lie anywhere.
#include "core/os/vectors.h"
#include "tasks/compact/compaction.h"

#include <string.h>

enum {
  BATCH_SLOTS = 32,
  LEAD_SLOTS = 48,
  // How far packing keeps ahead of the walk. Only the elements of an array can lie further.
  PACKED_AHEAD_BYTES = 1024,
  MOST_SHORT_ARRAYS = 8,
  // Changing between streaming and packing stalls for longer than a shorter stretch saves.
  BYTES_WORTH_STREAMING = 32 << 10
};

_Static_assert(PACKED_AHEAD_BYTES > (SHAPE_MAX_STRUCT_WORDS + 1) * WORD_BYTES, "a struct is whole");
_Static_assert(BOUNCE_BUFFER_BYTES > BLOCK_BYTES, "it can list the slots of a block");

// What relocating needs, copied so that a loop's stores do not force reloads.
typedef struct update_loop {
  scav_encoding_kind kind; // Constant in one specialisation.
  scav_filter filter;
  break_table breaks;
  mark_bitmap marks;
  address young_start;
  const heap_spaces *spaces;
  address *noted; // Past the last slot that waits to be updated.
} update_loop;

// The list of noted slots lies in the bounce buffer, which is free by now.
ALWAYS_INLINE update_loop begin_updates(scav_encoding_kind kind, const worker *self) {
  const heap_spaces *spaces = &self->heap->spaces;
  return (update_loop){kind,
                       self->field_visitor.head.filter,
                       spaces->breaks,
                       spaces->marks,
                       spaces->young.range.start,
                       spaces,
                       self->bounce_buffer};
}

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

ALWAYS_INLINE void update_noted_as(scav_encoding_kind kind, const worker *self, const address *end,
                                   size_t lead) {
  const update_loop loop = begin_updates(kind, self);
  for (const address *slot = loop.noted; slot + lead < end; slot++) {
    if (lead)
      break_table_prefetch(&loop.breaks, &loop.marks,
                           scav_decode_as(&loop.filter, kind, *word_at(slot[lead])));
    update_reference(&loop, *slot, *word_at(*slot));
  }
}

WITH_BIT_INSTRUCTIONS static void update_noted_fast(const worker *self, const address *end,
                                                    size_t lead) {
  WITH_CONSTANT_ENCODING(self->heap->options.encoding.kind, update_noted_as, self, end, lead);
}

// Updates the noted slots, which end at `end`, but only prefetches for the last `lead`. These
// become the whole list, whose new end it returns.
NOINLINE static address *update_noted(const worker *self, const address *end, size_t lead) {
  if (has_bit_instructions()) {
    update_noted_fast(self, end, lead);
  } else {
    WITH_CONSTANT_ENCODING(self->heap->options.encoding.kind, update_noted_as, self, end, lead);
  }
  return (address *)memmove(self->bounce_buffer, end - lead, lead * sizeof *end) + lead;
}

// Has no branch, since no predictor learns which slots are null.
ALWAYS_INLINE void note_slot(update_loop *loop, address slot) {
  scav_value value = *word_at(slot);
  *loop->noted = slot;
  loop->noted += scav_filter_accepts_as(&loop->filter, loop->kind, value);
}

ALWAYS_INLINE void note_slots(update_loop *loop, extent slots) {
  for (address slot = slots.start; slot < slots.end; slot += WORD_BYTES) note_slot(loop, slot);
}

ALWAYS_INLINE void note_fields(update_loop *loop, address object, uint64_t references) {
  for (; references; references &= references - 1)
    note_slot(loop, object + (size_t)WORD_BYTES * lowest_bit(references));
}

// `words` is a constant, so the walk reaches the next object without waiting for this one's shape.
ALWAYS_INLINE address note_tiny_struct(update_loop *loop, address object, shape packed,
                                       size_t words) {
#pragma GCC unroll 8
  for (size_t i = 0; i < words; i++)
    if (struct_references(packed) & (1U << i)) note_slot(loop, object + i * WORD_BYTES);
  return object + words * WORD_BYTES;
}

ALWAYS_INLINE void update_custom(const update_loop *loop, visitor *visit, address object) {
  begin_custom_visit(visit, type_of(loop->spaces->types, object), object);
  const scav_reported_slot *end = visit->head.next;
  for (const scav_reported_slot *report = visit->head.next = visit->batch; report != end; report++)
    if (scav_has_pointer_tag(&loop->filter, loop->kind, report->value) &&
        update_reference(loop, (address)report->slot, report->value))
      visit->saw_young = true;
  if (end_custom_visit(visit)) spaces_remember(loop->spaces, object);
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

void update_by_visitor(visitor *visit, const type_info *type, address object) {
  if (visit_object(visit, type, object)) spaces_remember(&visit->heap->spaces, object);
}

// A run of objects in their final place.
typedef struct object_run {
  extent place;
  origin_cursor origins; // Zero if they have not moved.
  packer *reader;
  bool streams; // Long raw arrays go past the caches.
} object_run;

ALWAYS_INLINE void await_words(const object_run *run, address end) {
  if (run->reader->top < end) pack_up_to(run->reader, end);
}

NOINLINE static address update_unusual(worker *self, object_run *run, address object) {
  const heap_spaces *spaces = &self->heap->spaces;
  address end = object_extent(spaces->types, object, load_header(object)).end;
  await_words(run, end);
  const type_info *type = type_of(spaces->types, object);
  if (type->moved && run->origins.place) {
    address origin = origin_of(&spaces->marks, &run->origins, object);
    if (origin != object) type->moved((void *)object, (const void *)origin);
  }
  update_by_visitor(&self->field_visitor, type, object);
  return end;
}

// Where the next object starts is a chain of dependent loads. A branch that expects the type of the
// last array takes one load out of it.
typedef struct shape_cache {
  const shape *shapes;
  size_t array_type;
  shape array_shape;
} shape_cache;

ALWAYS_INLINE shape shape_of_array(shape_cache *cache, address object) {
  size_t type = header_type(*header_of(object));
  if (UNLIKELY(type != cache->array_type))
    *cache = (shape_cache){cache->shapes, type, LOAD_RELAXED(&cache->shapes[type])};
  return cache->array_shape;
}

// Returns the end of the object whose chunk starts at `start`.
ALWAYS_INLINE address update_object(worker *self, update_loop *loop, shape_cache *cache,
                                    object_run *run, address start) {
  word first = *word_at(start);
  if (!(first & SCAV_SIZE_WORD_TAG)) {
    address object = start + WORD_BYTES;
    shape packed = cache->shapes[header_type(first)];
    switch (shape_form(packed)) {
    case SHAPE_GENERAL: return update_unusual(self, run, object);
    case 1: return note_tiny_struct(loop, object, packed, 1);
    case 2: return note_tiny_struct(loop, object, packed, 2);
    case 3: return note_tiny_struct(loop, object, packed, 3);
    case 4: return note_tiny_struct(loop, object, packed, 4);
    case 5: return note_tiny_struct(loop, object, packed, 5);
    case 6: return note_tiny_struct(loop, object, packed, 6);
    default:
      note_fields(loop, object, struct_references(packed));
      return object + (size_t)WORD_BYTES * shape_form(packed);
    }
  }
  address object = start + (size_t)2 * WORD_BYTES;
  shape packed = shape_of_array(cache, object);
  if (packed == SHAPE_GENERAL) return update_unusual(self, run, object);
  address end = object + array_payload_bytes(packed, object_length(object));
  if (shape_form(packed) == SHAPE_REFERENCE_ARRAY) {
    await_words(run, end);
    note_slots(loop, array_elements(object, array_fixed_words(packed) * WORD_BYTES));
  } else if (shape_form(packed) == SHAPE_CUSTOM) {
    await_words(run, end);
    update_custom(loop, &self->field_visitor, object);
  }
  note_fields(loop, object, array_references(packed));
  return end;
}

// The size of the chunk at `start` if it is an array without a slot; or else zero.
static size_t raw_chunk_bytes(const type_table *types, address start) {
  if (!(*word_at(start) & SCAV_SIZE_WORD_TAG)) return 0;
  address object = start + (size_t)2 * WORD_BYTES;
  shape packed = types->shapes[header_type(*header_of(object))];
  if (shape_form(packed) != SHAPE_RAW_ARRAY || array_references(packed)) return 0;
  return object + array_payload_bytes(packed, object_length(object)) - start;
}

// Brings the rest of the long raw array that ends at `end`. Streaming goes on to those that follow,
// while most are long, since nothing in them needs to be read again. Returns where the walk
// resumes.
NOINLINE static address bring_raw_arrays(const heap_spaces *spaces, object_run *run, address end) {
  packer *reader = run->reader;
  if (!run->streams) {
    pack_rest_of_run(reader);
    return end;
  }
  address start = reader->top;
  for (size_t short_ones = 0;;) {
    stream_up_to(reader, end);
    address next = skip_dead_words(reader);
    size_t bytes =
        next && short_ones < MOST_SHORT_ARRAYS ? raw_chunk_bytes(spaces->types, next) : 0;
    if (bytes == 0) break;
    short_ones = bytes < CELL_BYTES ? short_ones + 1 : 0;
    block_offset_table_record(&spaces->offsets, (extent){end, end + bytes});
    end += bytes;
  }
  run->streams = end - start >= BYTES_WORTH_STREAMING;
  return end;
}

// Goes by the steps of the block offset table: each turn ends with the object that covers one.
ALWAYS_INLINE void update_run_as(scav_encoding_kind kind, worker *self, object_run *run) {
  update_loop loop = begin_updates(kind, self);
  shape_cache cache = {.shapes = loop.spaces->types->shapes};
  const address *enough = loop.noted + BATCH_SLOTS + LEAD_SLOTS;
  extent last = {0, run->place.start};
  while (last.end < run->place.end) {
    address step = align_up(last.end, OFFSET_STEP_BYTES);
    await_words(run, step + PACKED_AHEAD_BYTES);
    address stop = min_size(step + 1, run->place.end);
    do last = (extent){last.end, update_object(self, &loop, &cache, run, last.end)};
    while (last.end < stop);
    if (run->origins.place && last.end > step)
      block_offset_table_append(&loop.spaces->offsets, last);
    if (last.end > run->reader->top + PACKED_AHEAD_BYTES)
      last.end = bring_raw_arrays(loop.spaces, run, last.end);
    if (loop.noted >= enough) loop.noted = update_noted(self, loop.noted, LEAD_SLOTS);
  }
  await_words(run, run->place.end);
  update_noted(self, loop.noted, 0);
}

WITH_BIT_INSTRUCTIONS static void update_run_fast(worker *self, object_run *run) {
  WITH_CONSTANT_ENCODING(self->heap->options.encoding.kind, update_run_as, self, run);
}

static void update_run(worker *self, object_run *run) {
  if (has_bit_instructions()) {
    update_run_fast(self, run);
  } else {
    WITH_CONSTANT_ENCODING(self->heap->options.encoding.kind, update_run_as, self, run);
  }
}

void update_objects(worker *self, extent run) {
  packer all_there = {.top = self->heap->spaces.reservation.end};
  update_run(self, &(object_run){.place = run, .reader = &all_there});
}

void update_moved_objects(worker *self, extent place, extent source, packer *reader, bool streams) {
  update_run(self, &(object_run){place, {source, place.start}, reader, streams});
  end_streaming();
}

ALWAYS_INLINE void update_elements_as(scav_encoding_kind kind, const worker *self, extent slots) {
  update_loop loop = begin_updates(kind, self);
  note_slots(&loop, slots);
  if (loop.noted > (address *)self->bounce_buffer + LEAD_SLOTS)
    loop.noted = update_noted(self, loop.noted, LEAD_SLOTS);
  update_noted(self, loop.noted, 0);
}

void update_part_of_object(worker *self, const type_info *type, address object, extent within) {
  if (type->layout == SCAV_REFERENCE_ARRAY) {
    extent slots = extent_overlap(array_elements(object, type->fixed_bytes), within);
    WITH_CONSTANT_ENCODING(self->heap->options.encoding.kind, update_elements_as, self, slots);
    self->field_visitor.head.slots_seen += subtract_or_zero(slots.end, slots.start) / WORD_BYTES;
    within.end = min_size(within.end, slots.start);
  }
  visit_fields(&self->field_visitor, type, object, within);
}
