#include "tasks/non_moving_allocation.h"

#include "core/heap.h"
#include "roots/profiler.h"

#include <string.h>

#define MOST_BUFFER_BYTES (32 * KIB)

static void refill(scav_heap *heap, buffer_class *buffer) {
  size_t object_bytes = buffer->largest_bytes;
  heap_spaces *spaces = &heap->spaces;
  spaces_lock(spaces);
  // Buffers double, so that a thread which allocates little holds little.
  size_t most = clamp_size(2 * buffer->last_bytes, object_bytes, MOST_BUFFER_BYTES);
  most = min_size(most, sizing_allowance(&heap->sizing));
  if (most >= object_bytes && !sizing_external_is_due(&heap->sizing)) {
    gap_list pieces = non_moving_take_pieces(spaces, object_bytes, most - most % object_bytes);
    buffer->spare = pieces.first;
    buffer->last_bytes = (uint32_t)pieces.bytes;
    heap->sizing.allocated += pieces.bytes;
  }
  spaces_unlock(spaces);
}

// Moves on to a piece of at least `bytes`, or returns false if there is none to be had.
NOINLINE static bool next_piece(scav_heap *heap, buffer_class *buffer, size_t bytes) {
  buffer->largest_bytes = (uint32_t)max_size(buffer->largest_bytes, bytes);
  while (buffer->spare && extent_bytes(gap_extent(buffer->spare)) < bytes)
    buffer->spare = *gap_link(buffer->spare);
  if (!buffer->spare) refill(heap, buffer);
  if (!buffer->spare) return false;
  buffer->piece = gap_extent(buffer->spare);
  buffer->spare = *gap_link(buffer->spare);
  memset(gap_link(buffer->piece.start), 0, extent_bytes(buffer->piece) - WORD_BYTES);
  return true;
}

static buffer_class *class_for(mutator *thread, size_t bytes) {
  uint64_t sweeps = thread->head.heap->spaces.non_moving.sweeps;
  if (UNLIKELY(thread->non_moving.sweeps != sweeps))
    thread->non_moving = (non_moving_buffer){.sweeps = sweeps};
  return &thread->non_moving.classes[highest_bit((bytes - 1) >> (LEAST_CLASS_BITS - 1) | 1)];
}

// As the inline calls reckon it: more than any limit for what they would refuse.
static size_t inline_bytes(scav_type type, size_t length) {
  if (length >= type.inline_lengths) return length ? SIZE_MAX : (uint32_t)~type.inverted_bytes;
  return (size_t)2 * WORD_BYTES +
         round_payload((size_t)type.fixed_words * WORD_BYTES + length * type.element_bytes);
}

void *try_alloc_non_moving(mutator *thread, scav_type type, size_t length) {
  scav_heap *heap = thread->head.heap;
  size_t bytes = inline_bytes(type, length);
  if (UNLIKELY(bytes > MOST_BUFFERED_OBJECT_BYTES || scav_stop_pending(&thread->head) ||
               heap->options.collect_every || profiler_interval(heap)))
    return NULL;
  buffer_class *buffer = class_for(thread, bytes);
  if (UNLIKELY(extent_bytes(buffer->piece) < bytes) &&
      !(type_table_find(&heap->types, scav_type_index(type)) && next_piece(heap, buffer, bytes)))
    return NULL;

  extent place = {buffer->piece.end - bytes, buffer->piece.end};
  buffer->piece.end = place.start;
  word first = type.header | HEADER_PINNED | HEADER_AGE_UNIT;
  address object = place.start + WORD_BYTES;
  if (type.inline_lengths) {
    *word_at(object) = first;
    first = size_word(length);
    object += WORD_BYTES;
  }
  // These pair with the loads in scav_find_object.
  __atomic_store_n(word_at(place.start), first, __ATOMIC_RELEASE);
  if (!extent_is_empty(buffer->piece))
    __atomic_store_n(word_at(buffer->piece.start), buffered_filler(buffer->piece),
                     __ATOMIC_RELEASE);
  block_offset_table_publish(&heap->spaces.offsets, place);
  return (void *)object;
}
