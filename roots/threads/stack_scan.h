// Scanning one stack.
#ifndef ROOTS_THREADS_STACK_SCAN_H
#define ROOTS_THREADS_STACK_SCAN_H

#include "core/object/visitor.h"
#include "core/thread/call_stack.h"

typedef enum walk_mode {
  WALK_ALL,
  WALK_CHANGED, // A scavenge that skips what it may, and learns what the next may skip.
  WALK_VERIFIED // Everything, checking that what a scavenge would skip holds nothing young.
} walk_mode;

struct scav_walk {
  visitor *visit;
  walk_mode mode;
  // What is known of the frames of a lesser depth than each of these.
  uintptr_t unchanged_below;
  uintptr_t old_below;

  bool has_frame;
  uintptr_t depth; // Of the current frame.
  uintptr_t newest_depth;
  uintptr_t lowest_young_depth;
  const scav_reported_slot *batched; // The end of the visitor's batch as the frame began.
};

// The whole of a scavenge's work on a stack. It sets `settled`.
void scavenge_stack(call_stack *stack, visitor *visit);

// For every other visit. The scopes include the object of a running stack.
void scan_scopes(call_stack *stack, visitor *visit);
void scan_frames(const call_stack *stack, visitor *visit);

#endif
