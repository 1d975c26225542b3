// What the hot loops of scavenging and marking share: the work stack, held in registers.
#ifndef WORKERS_TRACE_LOOP_H
#define WORKERS_TRACE_LOOP_H

#include "workers/worker.h"

typedef struct trace_loop {
  worker *self;
  work_entry *top;
  address previous;     // The object handled last.
  ptrdiff_t words_left; // Until the next poll.
} trace_loop;

ALWAYS_INLINE trace_loop begin_loop(worker *self) {
  self->stack.has_offloaded = false;
  return (trace_loop){self, self->stack.top, 0, WORDS_PER_POLL};
}

// Out-of-line code uses the stack in memory, so calls to it go between these two.
ALWAYS_INLINE void save_loop(const trace_loop *loop) { loop->self->stack.top = loop->top; }

// Such code can publish entries, after which the worker may no longer be alone; so poll next.
ALWAYS_INLINE void restore_loop(trace_loop *loop) {
  loop->top = loop->self->stack.top;
  if (UNLIKELY(loop->self->stack.has_offloaded)) loop->words_left = 0;
}

ALWAYS_INLINE bool loop_may_go_on(const trace_loop *loop) {
  return loop->words_left > 0 && loop->top <= loop->self->stack.limit;
}

ALWAYS_INLINE size_t end_loop(const trace_loop *loop) {
  save_loop(loop);
  return (size_t)(WORDS_PER_POLL - loop->words_left);
}

ALWAYS_INLINE bool stack_is_empty(const trace_loop *loop) {
  return loop->top == loop->self->stack.entries;
}

// Puts `*entry` in the ring. If that was full, returns true with its oldest entry instead.
ALWAYS_INLINE bool pass_through_ring(work_stack *stack, work_entry *entry) {
  work_entry *place = &stack->ring[stack->ring_in % RING_ENTRIES];
  work_entry oldest = {place->slot, place->value};
  *place = *entry;
  if (stack->ring_in++ - stack->ring_out < RING_ENTRIES) return false;
  stack->ring_out++;
  *entry = oldest;
  return true;
}

ALWAYS_INLINE bool take_from_ring(work_stack *stack, work_entry *entry) {
  if (stack->ring_in == stack->ring_out) return false;
  *entry = stack->ring[stack->ring_out++ % RING_ENTRIES];
  return true;
}

#endif
