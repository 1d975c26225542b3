// Attaching and detaching threads.
#include "core/thread/mutator.h"

#include "core/error.h"
#include "core/heap.h"
#include "core/object/encoding.h"
#include "core/os/clock.h"
#include "core/os/threads.h"
#include "core/thread/store_lock.h"

#include <stdlib.h>
#include <unistd.h>

// One of each thread's attachments. One key serves all heaps, since a process has few keys.
static pthread_key_t attachments_key;
static pthread_once_t attachments_once = PTHREAD_ONCE_INIT;
static bool attachments_key_exists;

static void leave_blocking_regions(mutator *thread) {
  while (thread->blocking_depth > 0) scav_blocking_leave(&thread->head);
}

static void dispose(mutator *thread) {
  scav_heap *heap = thread->head.heap;
  if (thread->stores) thread->release_stores(thread);
  spaces_lock(&heap->spaces);
  heap->sizing.allocated =
      subtract_or_zero(heap->sizing.allocated, thread->buffer_end - thread->head.top);
  mutator_retire_buffer(thread);
  spaces_unlock(&heap->spaces);
  registry_remove(&heap->mutators, thread);
  free(thread);
}

// Its machine stack is gone, and so is that of a coroutine in the middle of running on it.
static void empty_stacks(mutator *thread) {
  call_stack_empty(thread->stack);
  call_stack_empty(&thread->own_stack);
}

void mutator_discard(mutator *thread) {
  thread->blocking_depth = 0;
  empty_stacks(thread);
  dispose(thread);
}

// A blocked thread's frames may end in the middle of a pause. This keeps it from starting on them.
ALWAYS_INLINE void withdraw_frames(mutator *thread) {
  thread->exiting = true;
  // Sequentially consistent, like is_gone, so that a pause which is not sat out sees them.
  __atomic_store_n(&thread->stack->gone, true, __ATOMIC_SEQ_CST);
  __atomic_store_n(&thread->own_stack.gone, true, __ATOMIC_SEQ_CST);
}

// One that has started may yet update slots, where the deep calls of a real wait would be by then.
ALWAYS_INLINE void sit_out_pause(const mutator *thread) {
  const mutator_registry *registry = &thread->head.heap->mutators;
  bool had_roots = thread->head.scope_top != thread->head.scope_base ||
                   thread->own_stack.spec.walk || thread->stack != &thread->own_stack;
  // These pair with the writes in safepoint.c. Any weaker, they could pass the stores of `gone`, or
  // miss what the pause wrote.
  while (had_roots && __atomic_load_n(&registry->stopper, __ATOMIC_SEQ_CST) &&
         __atomic_load_n(&registry->awaited, __ATOMIC_SEQ_CST) == 0 &&
         __atomic_load_n(&thread->head.state, __ATOMIC_SEQ_CST) == PARKED)
    os_yield();
}

static void drop_frames(mutator *thread) {
  unsigned depth = thread->blocking_depth;
  leave_blocking_regions(thread);
  empty_stacks(thread);
  while (thread->blocking_depth < depth) scav_blocking_enter(&thread->head);
}

// The VM may detach in a destructor of its own, which may run after this one. So the first call
// only drops what the thread's frames held, and asks for a second.
static void detach_at_exit(void *attachment) {
  mutator *first = attachment;
  bool is_second_call = first->exiting;
  for (mutator *each = first; each; each = next_sibling(each, first)) withdraw_frames(each);
  for (mutator *each = first; each; each = next_sibling(each, first)) sit_out_pause(each);
  for (mutator *each = first; each; each = next_sibling(each, first)) drop_frames(each);
  pthread_setspecific(attachments_key, first);
  while (is_second_call && first_attachment()) mutator_detach(first_attachment());
}

static void create_key(void) {
  attachments_key_exists = pthread_key_create(&attachments_key, detach_at_exit) == 0;
}

mutator *first_attachment(void) {
  pthread_once(&attachments_once, create_key);
  return attachments_key_exists ? pthread_getspecific(attachments_key) : NULL;
}

scav_thread *scav_current_thread(const scav_heap *heap) {
  mutator *first = first_attachment();
  mutator *thread = first;
  while (thread && thread->head.heap != heap) thread = next_sibling(thread, first);
  return thread ? &thread->head : NULL;
}

void mutator_retire_buffer(mutator *thread) {
  extent unused = {thread->head.top, thread->buffer_end};
  if (!extent_is_empty(unused)) young_space_retire(&thread->head.heap->spaces.young, unused);
  thread->head.top = thread->head.end = thread->zeroed_end = thread->buffer_end = 0;
  thread->sample_point = 0;
}

void mutator_refresh_barrier(mutator *thread) {
  const card_marks *marks = &thread->head.heap->spaces.cards.current;
  thread->head.cards = marks->cards.biased;
  thread->head.card_summary = marks->summary.biased;
}

static scav_thread inline_state(scav_heap *heap) {
  const heap_spaces *spaces = &heap->spaces;
  scav_filter young = make_filter(&heap->options.encoding, spaces_young_target_range(spaces));
  return (scav_thread){.young_start = heap->options.full_only ? 0 : spaces->young.range.start,
                       .heap_start = spaces->old.range.start,
                       .address_mask = young.address_mask,
                       .target_start = young.start,
                       .target_size = young.size,
                       .type_data = heap->types.data,
                       .heap = heap};
}

static bool link_attachment(mutator *thread) {
  mutator *first = first_attachment();
  thread->sibling = first ? first->sibling : thread;
  if (first) first->sibling = thread;
  return first || pthread_setspecific(attachments_key, thread) == 0;
}

static void unlink_attachment(mutator *thread) {
  mutator *before = thread;
  while (before->sibling != thread) before = before->sibling;
  before->sibling = thread->sibling;
  pthread_setspecific(attachments_key, before == thread ? NULL : before);
}

scav_thread *scav_attach(scav_heap *heap) {
  scav_thread *attached = scav_current_thread(heap);
  if (attached) {
    mutator_from(attached)->attach_depth++;
    return attached;
  }
  mutator *thread =
      attachments_key_exists ? aligned_alloc(_Alignof(mutator), sizeof *thread) : NULL;
  if (!thread) return NULL;
  *thread = (mutator){.head = inline_state(heap),
                      .attach_depth = 1,
                      .verifies = heap->options.verify,
                      .system_thread = pthread_self(),
                      .system_id = gettid(),
                      .store_locks = store_lock_count()};
  if (thread->verifies) thread->machine_stack = os_thread_stack();
  thread->own_stack = (call_stack){.heap = heap, .runner = &thread->head};
  thread->stack = &thread->own_stack;
  if (link_attachment(thread) && registry_add(&heap->mutators, thread)) return &thread->head;
  unlink_attachment(thread);
  free(thread);
  return NULL;
}

void mutator_detach(mutator *thread) {
  leave_blocking_regions(thread);
  unlink_attachment(thread);
  dispose(thread);
}

void scav_detach(scav_thread *head) {
  mutator *thread = mutator_from(head);
  if (!pthread_equal(thread->system_thread, pthread_self()))
    fatal("scav_detach was called on a thread other than the one that attached");
  if (--thread->attach_depth == 0) mutator_detach(thread);
}
