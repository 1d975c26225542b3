// What the hot loops of scavenging and marking share: the order in which they take entries.
#ifndef WORKERS_TRACE_LOOP_H
#define WORKERS_TRACE_LOOP_H

#include "core/os/processor.h"
#include "workers/worker.h"

enum { NEARBY_BYTES = 512, STREAM_AHEAD_BYTES = 4096, SHALLOW_ENTRIES = 256 };

enum { LEAST_SPAN_BYTES = 32, MOST_SPAN_BYTES = 160, ALL_BACKWARDS = 4 };

// The work stack, held in registers.
typedef struct trace_loop {
  worker *self;
  work_entry *top;
  address previous; // The object handled last.
} trace_loop;

ALWAYS_INLINE trace_loop begin_loop(worker *self) {
  self->stack.has_offloaded = false;
  return (trace_loop){self, self->stack.top, self->stack.previous};
}

// How much a loop may do before it returns for a poll.
ALWAYS_INLINE size_t words_per_poll(const worker *self) {
  return (size_t)(self->stack.limit - self->stack.entries);
}

ALWAYS_INLINE bool is_within_reach(address object, address other) {
  return object - other + NEARBY_BYTES < (size_t)2 * NEARBY_BYTES;
}

// Fits the prefetches to the `words` of work since the last poll.
//
// A far object tends to bring a cluster of near ones with it. Prefetches span as much as clusters
// have lately been long, on the side where they lay: less stalls, and more wastes bandwidth. If
// nearly every object was near the one before, the walk is a stream, and runs ahead of itself.
ALWAYS_INLINE void adapt_prefetches(work_stack *stack, size_t words) {
  prefetch_plan *plan = &stack->prefetch;
  size_t cluster_bytes = words * WORD_BYTES / max_size(stack->ring_in - plan->ring_in, 1);
  if (stack->previous != plan->landing && is_within_reach(stack->previous, plan->landing))
    plan->backwards = stack->previous < plan->landing ? min_size(plan->backwards + 1, ALL_BACKWARDS)
                                                      : subtract_or_zero(plan->backwards, 1);
  size_t span = clamp_size(cluster_bytes, LEAST_SPAN_BYTES, MOST_SPAN_BYTES);
  size_t before = (span - LEAST_SPAN_BYTES) * plan->backwards / ALL_BACKWARDS;
  plan->first = -(ptrdiff_t)(before + WORD_BYTES);
  plan->middle = plan->first + (ptrdiff_t)span / 2;
  plan->last = plan->first + (ptrdiff_t)span - 1;
  plan->ahead = cluster_bytes < 512                ? 0
                : stack->previous > plan->previous ? STREAM_AHEAD_BYTES
                                                   : -STREAM_AHEAD_BYTES;
  plan->ring_in = stack->ring_in;
  plan->previous = stack->previous;
}

// Out-of-line code uses the stack in memory, so calls to it go between these two.
ALWAYS_INLINE void save_stack(const trace_loop *loop) {
  loop->self->stack.top = loop->top;
  loop->self->stack.previous = loop->previous;
}

// Returns false if the call published entries, after which the worker may no longer be alone.
ALWAYS_INLINE bool restore_stack(trace_loop *loop) {
  loop->top = loop->self->stack.top;
  return !loop->self->stack.has_offloaded;
}

// Whether `object` is so close to the one just handled that its line is loaded or on its way.
// Such an entry skips the ring, so that a structure laid out in order is also walked in order.
ALWAYS_INLINE bool is_nearby(const trace_loop *loop, address object) {
  return is_within_reach(object, loop->previous);
}

// Fields are followed in order, which walks a structure built from its root as it lies in memory.
// In one built from its leaves, the last field has the neighbour; so the order is reversed. The
// object's entries are those from `pushed` up. On a deep stack the neighbour is rather the rest of
// a list, and following it first would pile up the elements.
ALWAYS_INLINE void prefer_neighbour(trace_loop *loop, work_entry *pushed, extent object) {
  work_entry *first = loop->top - 1;
  if (first <= pushed) return;
  address lowest = object.start - NEARBY_BYTES;
  if (LIKELY(pushed->object - lowest > object.end + WORD_BYTES - lowest) ||
      (first->object > pushed->object && first->object < object.start) ||
      first > loop->self->stack.entries + SHALLOW_ENTRIES)
    return;
  for (; pushed < first; pushed++, first--) {
    work_entry last = *pushed;
    *pushed = *first;
    *first = last;
  }
}

// Puts `*entry` in the ring. If that was full, returns true with its oldest entry instead.
ALWAYS_INLINE bool pass_through_ring(work_stack *stack, work_entry *entry) {
  work_entry *place = &stack->ring[stack->ring_in % RING_ENTRIES];
  work_entry oldest = *place;
  *place = *entry;
  if (stack->ring_in++ - stack->ring_out < RING_ENTRIES) return false;
  stack->ring_out++;
  stack->prefetch.landing = oldest.object;
  *entry = oldest;
  return true;
}

ALWAYS_INLINE bool take_from_ring(work_stack *stack, work_entry *entry) {
  if (stack->ring_in == stack->ring_out) return false;
  *entry = stack->ring[stack->ring_out++ % RING_ENTRIES];
  return true;
}

// Parallel workers take lines from other caches as they prefetch. An atomic write would wait for
// that, and for every store before it.
ALWAYS_INLINE bool wants_ownership(const trace_loop *loop, bool alone) {
  return !alone && LIKELY(loop->self->stack.prefetch.can_be_exclusive);
}

typedef enum entry_form { PLAIN_ENTRY, OTHER_ENTRY, NO_ENTRY } entry_form;

// Takes the next entry to handle. A far object is prefetched, with what will be written for it: its
// marks if `marks` is given, and otherwise its slot.
ALWAYS_INLINE entry_form next_entry(trace_loop *loop, work_entry *entry, const mark_bitmap *marks,
                                    bool alone) {
  work_stack *stack = &loop->self->stack;
  const prefetch_plan *plan = &stack->prefetch;
  bool exclusive = wants_ownership(loop, alone);
  bool owns_objects = exclusive && !marks;
  for (;;) {
    *entry = *--loop->top;
    if (is_nearby(loop, entry->object)) {
      prefetch_to_write(entry->object + (address)plan->ahead, owns_objects);
      break;
    }
    if (UNLIKELY(!is_plain_entry(*entry))) {
      if (entry->slot) return OTHER_ENTRY;
      loop->top++;
      if (!take_from_ring(stack, entry)) return NO_ENTRY;
      break;
    }
    prefetch_to_write(entry->object - WORD_BYTES, owns_objects);
    prefetch_to_write(entry->object + (address)plan->first, owns_objects);
    prefetch_to_write(entry->object + (address)plan->middle, owns_objects);
    prefetch_to_write(entry->object + (address)plan->last, owns_objects);
    prefetch_to_write(marks ? (address)mark_cell(marks, entry->object) : entry->slot, exclusive);
    if (pass_through_ring(stack, entry)) break;
  }
  loop->previous = entry->object;
  return PLAIN_ENTRY;
}

#endif
