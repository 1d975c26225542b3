// The promotion manager is a worker's half of a scavenge: it claims young objects, copies them into
// its survivor or old buffer, and follows their references through the worker's stack.
//
// A worker claims an object by putting the copy's address in its header, and copies afterwards. The
// loser of a race needs only that address. A copy's contents are read by its copier, by a thief
// (ordered by the stack's lock), and in later rounds; so the claim can be relaxed.
//
// While workers run in parallel, a claim is a compare-and-swap unless the block is leased.
//
// An entry's object was read from its slot when it was pushed, and is in from-space or non-moving
// space. Handling it twice stores the same result twice, which makes duplicate roots harmless.
#ifndef WORKERS_PROMOTION_MANAGER_H
#define WORKERS_PROMOTION_MANAGER_H

#include "core/object/visitor.h"
#include "core/space/sizing.h"
#include "workers/block_lease.h"
#include "workers/work_stack.h"

typedef struct worker worker;

typedef struct promotion_buffer {
  address top;
  address end; // Copies may reach here without a call.
  extent whole;
  size_t next_bytes;
  size_t copied_bytes;  // Into its earlier extents.
  size_t refused_bytes; // The least size that its space had no room for, or zero.
} promotion_buffer;

// Objects that follow each other mostly have one age. So the hot loop copies in runs of one age,
// with that age's buffer in a register, and the accounting is done only between runs.
typedef struct copy_run {
  promotion_buffer *buffer; // NULL once the run is settled.
  address top;              // Current whenever the loop has called out.
  size_t age;
} copy_run;

typedef struct promotion_manager {
  promotion_buffer survivor;
  promotion_buffer old;

  // Copies of what the hot loop reads.
  scav_filter filter;
  const shape *shapes;
  type_info *const *types;
  address heap_start;
  address young_start;
  uintptr_t cards;
  uintptr_t card_summary;
  word tenuring_age; // The threshold, in the position of a header's age.
  block_offset_table offsets;
  bool delays;

  copy_run run;
  block_lease lease;

  ptrdiff_t bytes_until_poll;
  bool active;
  bool failed;         // An object stayed for lack of room.
  size_t stayed_bytes; // In young space.
  address set_aside;   // Unscanned copies, linked through the first word of their originals.
  age_table copied;
} promotion_manager;

// Readies the worker for a round of a scavenge, and its root visitor for strong roots.
void promotion_manager_join(worker *self, unsigned tenuring_threshold);

// Follows references until the worker has none left.
void promotion_manager_drain(worker *self);

// Scans the objects of a block that stayed in place when no stack had room for them.
void promotion_manager_scan_pending(worker *self, address block);

// Gives back the buffers, after the last round. The caller holds the spaces' lock.
void promotion_manager_retire(promotion_manager *manager, heap_spaces *spaces);

// What became of a young object, once every round of copying is over.
traced scavenge_outcome(const scav_heap *heap, address object);

// The rest is shared with copy_loop.c, which handles the common cases.

// Handles an object of any kind, claimed or not.
void promotion_manager_handle(worker *self, work_entry entry);

// Scans a copy, or an object that stayed, through the field visitor.
void promotion_manager_scan(worker *self, address object);

// Brings the stack back within its limit.
void promotion_manager_overflow(worker *self);

// Runs the hot loop until it is time to poll. Returns the words that it did.
size_t copy_some(worker *self, bool alone);

// Whoever needs the buffers or their figures ends the hot loop's run first.
ALWAYS_INLINE void settle_copy_run(promotion_manager *manager) {
  copy_run *run = &manager->run;
  if (!run->buffer) return;
  size_t bytes = run->top - run->buffer->top;
  run->buffer->top = run->top;
  run->buffer = NULL;
  manager->copied.bytes[run->age] += bytes;
  manager->bytes_until_poll -= (ptrdiff_t)bytes;
}

// Replaces `*header` with `claimed`. If another worker was first, reads what that left instead.
ALWAYS_INLINE bool claim_object(address object, word *header, word claimed) {
  return __atomic_compare_exchange_n(header_of(object), header, claimed, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}

#endif
