// A look at the chunks of a heap's non-moving space. No other mutator may be running.
#ifndef TESTS_SHIM_NON_MOVING_SHIM_H
#define TESTS_SHIM_NON_MOVING_SHIM_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

typedef struct shim_chunk {
  uintptr_t start;
  uintptr_t end; // Zero past the last chunk.
  void *object;  // NULL if it is free, or claimed.
  bool claimed;  // A thread is zeroing it to make an object.
  bool buffered; // It is what is left of a piece of a thread's buffer.
} shim_chunk;

// The chunk after `previous`, which is zeroed for the first.
shim_chunk shim_next_chunk(const scav_heap *heap, shim_chunk previous);

// Calls `each` with the start of every chunk on a free list.
void shim_each_listed_chunk(const scav_heap *heap, void (*each)(uintptr_t start, void *data),
                            void *data);

SCAV_END_DECLS

#endif
