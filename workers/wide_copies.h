// Wide structs are copied in batches.
//
// Only the first lines of an object are prefetched before its size is known. And a wide one has
// many references, mostly to objects that are already copied, in a pattern that no branch predictor
// learns. So the hot loop only claims such an object and queues it here. A batch is then filled,
// and its references are sorted out without branches, each step hiding the misses of the next.
#ifndef WORKERS_WIDE_COPIES_H
#define WORKERS_WIDE_COPIES_H

#include "core/object/shape.h"

typedef struct worker worker;

typedef struct unfilled_copy {
  address object;
  address copy;
  shape packed;
} unfilled_copy;

enum { WIDE_BATCH = 64 };

// Empty outside the hot loop.
typedef struct wide_copies {
  size_t count;
  unfilled_copy queue[WIDE_BATCH];
} wide_copies;

// Queues a claimed struct. Returns whether the batch is full.
ALWAYS_INLINE bool wide_copies_add(wide_copies *batch, unfilled_copy added) {
  prefetch_struct(added.object, added.packed);
  prefetch_struct(added.copy + KIB, added.packed);
  batch->queue[batch->count++] = added;
  return batch->count == WIDE_BATCH;
}

// Fills the queued copies, and pushes their slots whose targets are not yet forwarded.
void fill_wide_copies(worker *self);

#endif
