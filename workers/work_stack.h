// A worker's stack of references to follow, which other workers can steal from.
//
// The owner's end is a private array, so a push or pop is a plain store or load. Entries become
// stealable when the owner publishes them as a segment: because a thief has asked, or because the
// array is full. Segments come from a bounded pool; when that is empty the owner must set work
// aside in the heap itself.
//
// Popped entries pass through a small ring, which gives a prefetch of their objects time to land.
#ifndef WORKERS_WORK_STACK_H
#define WORKERS_WORK_STACK_H

#include "core/space/spaces.h"
#include "workers/prefetch_plan.h"

#include <pthread.h>

// Normally an object, and the slot that refers to it if that needs updating. The other forms keep
// an inverted address in `object`, so that one test for a far object also catches them all:
//
//   {first slot, ~end}      a range of slots, not yet filtered
//   {original | 1, ~copy}   an object that is claimed but not scanned
//   {0, ~0}                 the bottom of the stack
typedef struct work_entry {
  address slot;
  address object;
} work_entry;

enum {
  RING_ENTRIES = 32,
  MAX_PRIVATE_ENTRIES = 1024,
  RANGE_CHUNK_SLOTS = 128,
  // A hot loop never tests for overflow. It does as many words between polls as the array's limit
  // has entries, and a word pushes at most one; so the array has that much room past its limit,
  // and enough more for the halves of a range, one chunk of it, and the ring. Only a callback can
  // report more slots than its object has words: see push_reports.
  STACK_SLACK_ENTRIES = MAX_PRIVATE_ENTRIES + 64 + RANGE_CHUNK_SLOTS + RING_ENTRIES
};

// For the figure shared_writes.
enum { WRITES_PER_LOCK = 2 };

typedef struct work_segment work_segment;

typedef struct segment_pool {
  pthread_mutex_t lock;
  work_segment *free;
  extent unused;          // Memory that has yet to be cut into segments.
  extent reserve;         // Always available, however full the heap is.
  heap_spaces *overdraft; // Where more may be borrowed, within the limit; or NULL.
  size_t private_entries;
  size_t segment_entries;
  // Segments that can be stolen, on all stacks. Only a hint for idle workers, so it is relaxed.
  _Alignas(CACHE_LINE_BYTES) size_t published;
} segment_pool;

typedef struct work_stack {
  work_entry *top;
  work_entry *limit;
  segment_pool *pool;
  address previous; // The object handled last.
  unsigned ring_in; // Both count up for ever, and are used modulo the ring's size.
  unsigned ring_out;
  prefetch_plan prefetch;
  uint64_t shared_writes; // By its owner, since the pool last took the figure.
  bool has_offloaded;     // Since the hot loop began.
  work_entry ring[RING_ENTRIES];

  _Alignas(CACHE_LINE_BYTES) pthread_mutex_t lock; // Also orders the objects that entries lead to.
  work_segment *newest;
  work_segment *oldest;
  size_t published; // Written under the lock; read without it, to skip an empty stack.

  _Alignas(CACHE_LINE_BYTES) work_entry bottom;
  work_entry entries[MAX_PRIVATE_ENTRIES + STACK_SLACK_ENTRIES];
} work_stack;

// `entries_per_worker` is the option work_stack_entries.
bool segment_pool_init(segment_pool *pool, heap_spaces *spaces, size_t heap_limit, size_t workers,
                       size_t entries_per_worker);
void segment_pool_destroy(segment_pool *pool);

// After a collection, when every stack is empty: returns what was borrowed.
void segment_pool_reset(segment_pool *pool);

void work_stack_init(work_stack *stack, segment_pool *pool);

static inline size_t work_stack_private_entries(const work_stack *stack) {
  return (size_t)(stack->top - stack->entries) + (stack->ring_in - stack->ring_out);
}

static inline bool work_stack_has_published(const work_stack *stack) {
  return LOAD_RELAXED(&stack->published) > 0;
}

// Publishes the oldest entries until the array is within its limit. False if the pool ran out.
bool work_stack_offload(work_stack *stack);

// Publishes about half of the private work. False if there is too little, or no segment.
bool work_stack_share(work_stack *stack);

// Whether sharing would have anything to give.
bool work_stack_has_surplus(const work_stack *stack);

// Moves a segment to `stack`, whose array is empty: its own newest, or the victim's oldest.
bool work_stack_reclaim(work_stack *stack);
bool work_stack_steal(work_stack *stack, work_stack *victim);

static inline bool is_plain_entry(work_entry entry) { return (intptr_t)entry.object >= 0; }

static inline work_entry range_entry(extent slots) { return (work_entry){slots.start, ~slots.end}; }
static inline extent entry_range(work_entry entry) { return (extent){entry.slot, ~entry.object}; }

static inline work_entry unscanned_entry(address original, address copy) {
  return (work_entry){original | 1, ~copy};
}
// For an entry that is not plain.
static inline bool is_unscanned_entry(work_entry entry) { return (entry.slot & 1) != 0; }
static inline address unscanned_original(work_entry entry) { return entry.slot - 1; }
static inline address unscanned_copy(work_entry entry) { return ~entry.object; }

// Pushes all but the first chunk of a range, in halves, so that a thief gets a large piece.
// Returns that chunk.
ALWAYS_INLINE extent split_range(work_entry **top, extent slots) {
  const size_t chunk_bytes = (size_t)RANGE_CHUNK_SLOTS * WORD_BYTES;
  bool has_more = extent_bytes(slots) >= chunk_bytes;
  while (extent_bytes(slots) > chunk_bytes) {
    address middle = slots.start + align_up(extent_bytes(slots) / 2, chunk_bytes);
    *(*top)++ = range_entry((extent){middle, slots.end});
    slots.end = middle;
  }
  // It is read backwards, which hides from the processor that the next one follows.
  if (has_more) prefetch_bytes(word_at(slots.end), chunk_bytes);
  return slots;
}

#endif
