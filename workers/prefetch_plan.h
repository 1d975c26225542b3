// What a worker prefetches as it traces, learnt from the shape of the graph so far.
//
// A far object tends to bring a cluster of near ones with it. Prefetches reach as far to each side
// as the walk has lately gone from such an object: less stalls, and more wastes bandwidth. If
// nearly every object is near the one before, the walk is a stream, and runs ahead of itself.
#ifndef WORKERS_PREFETCH_PLAN_H
#define WORKERS_PREFETCH_PLAN_H

#include "core/base.h"

// Where a walk is at a poll.
typedef struct walk_position {
  address object;       // The one handled last.
  unsigned far_objects; // Counts up for ever.
} walk_position;

typedef struct prefetch_plan {
  // Offsets from an object: the span to fetch around a far one, and the place to fetch in a stream.
  ptrdiff_t first;
  ptrdiff_t last;
  ptrdiff_t ahead;
  bool can_be_exclusive;
  bool is_ring_idle; // The work between the last two polls met no far object.

  // Notes that the hot loop leaves.
  uint8_t size_word_polls; // For how many more polls to expect size words.
  address landing;         // The far object that it handled last.
  size_t batched_words;    // Of wide structs, which are prefetched apart.

  size_t reach_below;
  size_t reach_above;
  walk_position last_poll;
} prefetch_plan;

void prefetch_plan_init(prefetch_plan *plan);

// Fits the plan to the `words` of work since the last poll.
void prefetch_plan_adapt(prefetch_plan *plan, walk_position now, size_t words);

// A size word may lie in the line before its header, which would be wasted on a struct.
ALWAYS_INLINE void expect_size_words(prefetch_plan *plan) { plan->size_word_polls = 4; }

#endif
