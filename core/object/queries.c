// The calls of scav/object.h that need only the heap.
#include "core/heap.h"
#include "core/thread/mutator.h"

#include <scav/object.h>

size_t scav_size_of(const scav_thread *thread, const void *object) {
  mutator_check_running((const mutator *)thread, __func__);
  word header = load_header((address)object);
  return extent_bytes(object_extent(&thread->heap->types, (address)object, header));
}

scav_space scav_space_of(const scav_heap *heap, const void *at) {
  const heap_spaces *spaces = &heap->spaces;
  if (extent_holds(spaces->young.range, (address)at)) return SCAV_YOUNG_SPACE;
  if (extent_holds(spaces->old.range, (address)at)) return SCAV_OLD_SPACE;
  if (extent_holds(spaces->non_moving.range, (address)at)) return SCAV_NON_MOVING_SPACE;
  return SCAV_OUTSIDE_HEAP;
}

bool scav_is_young(const scav_thread *thread, const void *object) {
  mutator_check_running((const mutator *)thread, __func__);
  return spaces_is_young(&thread->heap->spaces, (address)object);
}

// Pairs with the stores in try_alloc_non_moving.
static word load_first_word(address start) {
  return __atomic_load_n(word_at(start), __ATOMIC_ACQUIRE);
}

// Neighbours are often structs of one type. Testing for that lets the processor run ahead, where
// looking up each size would make every step wait for the last.
static void *object_covering(const heap_spaces *spaces, address at) {
  address start = block_offset_table_step_start(&spaces->offsets, at);
  for (;;) {
    word first = load_first_word(start);
    // Not loading a filler's word again, since it may have become an object's.
    chunk found =
        is_filler(first) ? (chunk){0, start + filler_bytes(first)} : chunk_at(spaces->types, start);
    if (found.end > at) return at >= found.object ? (void *)found.object : NULL;
    size_t bytes = found.end - start;
    const word kind_bits = ~(word)0 << SCAV_TYPE_SHIFT | SCAV_SIZE_WORD_TAG;
    start = found.end;
    if (first & SCAV_SIZE_WORD_TAG) continue;
    while (start + bytes <= at && ((load_first_word(start) ^ first) & kind_bits) == 0)
      start += bytes;
  }
}

void *scav_find_object(scav_thread *thread, const void *at) {
  mutator_check_running(mutator_from(thread), __func__);
  heap_spaces *spaces = &thread->heap->spaces;
  // Only a pause changes the chunks of old space.
  if (extent_holds(old_space_used_range(&spaces->old), (address)at))
    return object_covering(spaces, (address)at);
  if (!extent_holds(spaces->non_moving.range, (address)at)) return NULL;
  spaces_lock(spaces);
  void *object = (address)at < spaces->non_moving.top ? object_covering(spaces, (address)at) : NULL;
  spaces_unlock(spaces);
  return object;
}
