// Wide structs are scanned in batches.
//
// A wide struct has many references, mostly to objects that are already done, in a pattern that no
// branch predictor learns. So a hot loop only claims such an object and adds it here. The batch's
// references are then sorted out without branches, while its later objects are still being fetched.
#ifndef WORKERS_WIDE_BATCH_H
#define WORKERS_WIDE_BATCH_H

#include "core/object/shape.h"

typedef struct worker worker;

typedef struct wide_struct {
  address object;
  address copy; // Not yet filled. In marking, the object itself.
  shape packed;
} wide_struct;

enum { WIDE_BATCH = 64, WIDE_LOOKAHEAD = 16 };

// Empty outside the hot loop.
typedef struct wide_batch {
  size_t count;
  wide_struct structs[WIDE_BATCH];
} wide_batch;

// A fixed count of lines needs no branch.
ALWAYS_INLINE void prefetch_struct(address object, shape packed) {
  size_t last_byte = (size_t)shape_form(packed) * WORD_BYTES - 1;
#pragma GCC unroll 8
  for (size_t line = 1; line <= 5; line++)
    __builtin_prefetch(word_at(object + min_size(line * CACHE_LINE_BYTES, last_byte)));
}

// Fills the batch's copies, and pushes their slots whose targets are not yet forwarded.
void scavenge_wide_batch(worker *self);

// Pushes the targets of the batch's slots that are not yet marked.
void mark_wide_batch(worker *self);

#endif
