// Walking every chunk of a heap, on one thread, while the world is stopped and buffers are retired.
#ifndef TASKS_INSPECT_HEAP_WALK_H
#define TASKS_INSPECT_HEAP_WALK_H

#include "core/heap.h"

#include <scav/inspect.h>

// The context of a walk that shows objects to `each`, until that returns false.
typedef struct object_walk {
  const heap_spaces *spaces;
  scav_object_fn each;
  void *data;
  bool goes_on;
} object_walk;

// Calls `visit` for each range that is a sequence of whole chunks.
static inline void for_each_walkable_range(const heap_spaces *spaces,
                                           void (*visit)(extent range, void *context),
                                           void *context) {
  visit(old_space_used_range(&spaces->old), context);
  visit(non_moving_used_range(&spaces->non_moving), context);
  const young_space *young = &spaces->young;
  for (address block = young->range.start; block < young->high_water; block += BLOCK_BYTES)
    if (*young_block_state(young, block) != BLOCK_FREE) visit(block_around(block), context);
}

#endif
