// Scanning one stack.
#ifndef ROOTS_THREADS_STACK_SCAN_H
#define ROOTS_THREADS_STACK_SCAN_H

#include "core/object/visitor.h"
#include "core/thread/call_stack.h"
#include "roots/threads/oop_map_cache.h"

typedef enum walk_mode {
  WALK_ALL,
  WALK_CHANGED, // A scavenge that skips what it may, and learns what the next may skip.
  WALK_VERIFIED // Everything, checking that what a scavenge would skip holds nothing young.
} walk_mode;

struct scav_walk {
  visitor *visit;
  oop_map_cache *oop_maps;
  walk_mode mode;
  // What is known of the frames of a lesser depth than each of these.
  uintptr_t unchanged_below;
  uintptr_t old_below;

  bool has_frame;
  uintptr_t depth; // Of the current frame.
  uintptr_t newest_depth;
  uintptr_t lowest_young_depth;
  const scav_reported_slot *batched; // The end of the visitor's batch as the frame began.

  address last_frame; // Its first slot.
  size_t lead;        // How many bytes beyond that have been prefetched.
};

enum { FRAMES_AHEAD_BYTES = 2048, LEAD_GROWTH = 8 };

// A stack that has been parked or is deep is cold. While its frames follow each other, in either
// direction, prefetches run ahead of the walk. Their lead grows with it, so a short one wastes
// little.
ALWAYS_INLINE void prefetch_frames(scav_walk *walk, address frame) {
  bool descends = frame < walk->last_frame;
  size_t step = descends ? walk->last_frame - frame : frame - walk->last_frame;
  walk->last_frame = frame;
  if (UNLIKELY(step > FRAMES_AHEAD_BYTES)) {
    walk->lead = 0;
    return;
  }
  size_t lead = min_size(walk->lead + LEAD_GROWTH * step, FRAMES_AHEAD_BYTES);
  size_t bytes = step + lead - walk->lead;
  walk->lead = lead;
  prefetch_bytes(word_at(descends ? frame - lead : frame + lead - bytes), bytes);
}

// The whole of a scavenge's work on a stack. It sets `settled`.
void scavenge_stack(call_stack *stack, visitor *visit);

// For every other visit. The scopes include the object of a running stack.
void scan_scopes(call_stack *stack, visitor *visit);
void scan_frames(const call_stack *stack, visitor *visit);

#endif
