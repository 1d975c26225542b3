// Attaching and detaching threads.
#include "core/thread/mutator.h"

#include "core/error.h"
#include "core/heap.h"
#include "core/object/encoding.h"

#include <stdlib.h>

// Each thread's list of attachments. One key serves all heaps, since a process has few keys.
static pthread_key_t attachments_key;
static pthread_once_t attachments_once = PTHREAD_ONCE_INIT;
static bool attachments_key_exists;

static void dispose(mutator *thread) {
  scav_heap *heap = thread->head.heap;
  // An exiting thread's variables are gone, but a pause may be reading its scopes until it runs.
  if (thread->blocking_depth > 0) {
    thread->blocking_depth = 1;
    scav_blocking_leave(&thread->head);
  }
  if (thread->stores) thread->release_stores(thread);
  spaces_lock(&heap->spaces);
  heap->sizing.allocated =
      subtract_or_zero(heap->sizing.allocated, thread->buffer_end - thread->head.top);
  mutator_retire_buffer(thread);
  spaces_unlock(&heap->spaces);
  registry_remove(&heap->mutators, thread);
  free(thread);
}

static void detach_at_exit(void *first) {
  for (mutator *thread = first, *next; thread; thread = next) {
    next = thread->next_attachment;
    dispose(thread);
  }
}

static void create_key(void) {
  attachments_key_exists = pthread_key_create(&attachments_key, detach_at_exit) == 0;
}

static mutator *first_attachment(void) {
  pthread_once(&attachments_once, create_key);
  return attachments_key_exists ? pthread_getspecific(attachments_key) : NULL;
}

scav_thread *scav_current_thread(const scav_heap *heap) {
  mutator *thread = first_attachment();
  while (thread && thread->head.heap != heap) thread = thread->next_attachment;
  return thread ? &thread->head : NULL;
}

void mutator_check_running(const mutator *thread, const char *call) {
  if (thread->blocking_depth > 0) fatal("%s was called inside a blocking region", call);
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
                      .system_thread = pthread_self(),
                      .next_attachment = first_attachment()};
  thread->own_stack = (call_stack){.heap = heap, .runner = &thread->head};
  thread->stack = &thread->own_stack;
  if (pthread_setspecific(attachments_key, thread) == 0) {
    if (registry_add(&heap->mutators, thread)) return &thread->head;
    pthread_setspecific(attachments_key, thread->next_attachment);
  }
  free(thread);
  return NULL;
}

void mutator_detach(mutator *thread) {
  mutator *before = first_attachment();
  if (before == thread) {
    pthread_setspecific(attachments_key, thread->next_attachment);
  } else {
    while (before && before->next_attachment != thread) before = before->next_attachment;
    if (!before) fatal("scav_detach was called on a thread other than the one that attached");
    before->next_attachment = thread->next_attachment;
  }
  dispose(thread);
}

void scav_detach(scav_thread *head) {
  mutator *thread = mutator_from(head);
  if (--thread->attach_depth == 0) mutator_detach(thread);
}
