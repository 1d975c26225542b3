// Gathering the live words of a region, a few at a time.
//
// A packer prefetches what it will read and write next. So if its caller works on each piece before
// asking for another, that work and the traffic with memory overlap.
#ifndef TASKS_COMPACT_PACKER_H
#define TASKS_COMPACT_PACKER_H

#include "core/space/mark_bitmap.h"

typedef struct packer {
  const mark_bitmap *marks;
  extent source;   // What has yet to be read.
  address top;     // Where the next live word goes. It may lie in the source, but never above it.
  address fetched; // The source is prefetched below this cell.
} packer;

packer begin_packing(const mark_bitmap *marks, extent source, address to);

// Packs until the top has reached `goal`, or the source is used up. It may pass `goal` by a cell.
void pack_up_to(packer *self, address goal);

// Packs up to the next dead word, at once.
void pack_rest_of_run(packer *self);

// Returns the next live word of the source, or zero.
address skip_dead_words(packer *self);

// Packs exactly up to `goal`, past the caches. The words must be the next of the source, unbroken.
// The caller owes an end_streaming.
void stream_up_to(packer *self, address goal);

#endif
