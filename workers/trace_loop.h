// What the hot loops of scavenging and marking share: the order in which they take entries.
#ifndef WORKERS_TRACE_LOOP_H
#define WORKERS_TRACE_LOOP_H

#include "core/os/processor.h"
#include "workers/worker.h"

enum { NEARBY_BYTES = 512, SHALLOW_ENTRIES = 256 };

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

// After a loop that did `words` of work.
ALWAYS_INLINE void adapt_prefetches(work_stack *stack, size_t words) {
  prefetch_plan_adapt(&stack->prefetch, (walk_position){stack->previous, stack->ring_in}, words);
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

ALWAYS_INLINE void finish_batch(trace_loop *loop, void (*finish)(worker *)) {
  if (loop->self->wide.count == 0) return;
  save_stack(loop);
  finish(loop->self);
  (void)restore_stack(loop);
}

// Among wide ones, a sparse struct joins the batch too: choosing would cost more than it saves.
ALWAYS_INLINE bool joins_batch(const trace_loop *loop, shape packed) {
  return loop->self->wide.count > 0 || !is_sparse_struct(packed);
}

ALWAYS_INLINE void add_to_batch(trace_loop *loop, wide_struct added, void (*finish)(worker *)) {
  wide_batch *batch = &loop->self->wide;
  if (batch->count < WIDE_LOOKAHEAD) prefetch_struct(added.object, added.packed);
  batch->structs[batch->count++] = added;
  if (batch->count == WIDE_BATCH) finish_batch(loop, finish);
}

// Whether `object` is so close to the one just handled that its line is loaded or on its way.
// Such an entry skips the ring, so that a structure laid out in order is also walked in order.
ALWAYS_INLINE bool is_nearby(const trace_loop *loop, address object) {
  return object - loop->previous + NEARBY_BYTES < (size_t)2 * NEARBY_BYTES;
}

// By words: one wide load could not take its value from the two stores of a recent push.
ALWAYS_INLINE work_entry load_entry(const work_entry *from) {
  return (work_entry){opaque(from->slot), opaque(from->object)};
}

// Fields are followed in order, which walks a structure built from its root as it lies in memory.
// In one built from its leaves, the last field has the neighbour; so the order is reversed. The
// object's entries are those from `pushed` up. On a deep stack the neighbour is rather the rest of
// a list, and following it first would pile up the elements.
ALWAYS_INLINE void prefer_neighbour(trace_loop *loop, work_entry *pushed, extent object) {
  work_entry *first = loop->top - 1;
  if (first <= pushed) return;
  address lowest = object.start - NEARBY_BYTES;
  address highest = object.end + (size_t)2 * WORD_BYTES;
  if (LIKELY(pushed->object - lowest > highest - lowest) ||
      (first->object > pushed->object && first->object < object.start) ||
      first > loop->self->stack.entries + SHALLOW_ENTRIES)
    return;
  for (; pushed < first; pushed++, first--) {
    work_entry last = load_entry(pushed);
    *pushed = load_entry(first);
    *first = last;
  }
}

// A loop stops once reports have passed the stack's limit, so one batch of them must fit beyond it.
_Static_assert((int)VISITOR_BATCH <= (int)RANGE_CHUNK_SLOTS, "it takes the slack of a chunk");

// After the callback of the custom object that was at `original`: pushes the batched slots, last
// first, while they lie `within`. Returns whether that was all there was to the visit, which is
// then over. If not, the stack is the one in memory, and end_custom_visit does the rest.
ALWAYS_INLINE bool push_reports(trace_loop *loop, scav_encoding_kind kind, extent original,
                                extent within) {
  visitor *visit = &loop->self->field_visitor;
  const scav_filter *filter = &visit->head.filter;
  if (UNLIKELY(visit->called_ops)) return false;
  work_entry *pushed = loop->top;
  for (scav_reported_slot *end = visit->head.next; end != visit->batch; end--) {
    scav_reported_slot report = end[-1];
    if (UNLIKELY(!extent_holds(within, (address)report.slot))) {
      visit->head.next = end;
      save_stack(loop);
      return false;
    }
    if (scav_has_pointer_tag(filter, kind, report.value))
      *loop->top++ = (work_entry){(address)report.slot, scav_decode_as(filter, kind, report.value)};
  }
  visit->head.next = visit->batch;
  visit->custom_owner = 0;
  prefer_neighbour(loop, pushed, original);
  return true;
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

ALWAYS_INLINE void prefetch_around(const prefetch_plan *plan, address object, bool exclusive) {
  address last = object + (address)plan->last;
  address line = object + (address)plan->first;
  do {
    prefetch_to_write(line, exclusive);
    line += CACHE_LINE_BYTES;
  } while (UNLIKELY(line < last));
  prefetch_to_write(last, exclusive);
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
    if (LIKELY(is_nearby(loop, entry->object))) {
      prefetch_to_write(entry->object + (address)plan->ahead, owns_objects);
      break;
    }
    if (UNLIKELY(!is_plain_entry(*entry))) {
      if (entry->slot) return OTHER_ENTRY;
      loop->top++;
      if (!take_from_ring(stack, entry)) return NO_ENTRY;
      break;
    }
    prefetch_around(plan, entry->object, owns_objects);
    prefetch_to_write(marks ? (address)mark_cell(marks, entry->object) : entry->slot, exclusive);
    if (pass_through_ring(stack, entry)) break;
  }
  loop->previous = entry->object;
  return PLAIN_ENTRY;
}

#endif
