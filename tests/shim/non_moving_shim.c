#include "tests/shim/non_moving_shim.h"

#include "core/heap.h"

shim_chunk shim_next_chunk(const scav_heap *heap, shim_chunk previous) {
  extent used = non_moving_used_range(&heap->spaces.non_moving);
  address start = max_size(previous.end, used.start);
  if (start >= used.end) return (shim_chunk){0};
  chunk found = chunk_at(&heap->types, start);
  bool claimed = found.object == 0 && (*word_at(start) & FILLER_CLAIMED) != 0;
  bool buffered = found.object == 0 && (*word_at(start) & FILLER_BUFFERED) != 0;
  return (shim_chunk){start, found.end, (void *)found.object, claimed, buffered};
}

void shim_each_listed_chunk(const scav_heap *heap, void (*each)(uintptr_t start, void *data),
                            void *data) {
  for (size_t size_class = 0; size_class < SIZE_CLASSES; size_class++)
    for (address start = heap->spaces.non_moving.free_lists[size_class]; start != 0;
         start = *gap_link(start))
      each(start, data);
}
