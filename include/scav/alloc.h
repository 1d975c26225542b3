// Allocation. New objects are zeroed, and stores into one need no barrier until the thread's next
// safepoint. When the heap is full these calls return NULL, after the out-of-memory hook if there
// is one, and the heap stays usable.
#ifndef SCAV_ALLOC_H
#define SCAV_ALLOC_H

#include <scav/thread.h>
#include <scav/types.h>

SCAV_BEGIN_DECLS

enum {
  SCAV_ALLOC_NON_MOVING = 1, // The object keeps its address for life.
  SCAV_ALLOC_NO_COLLECT = 2  // Not a safepoint: returns NULL rather than collect, with no hook.
};

// The general call, and the slow path of the others. `length` counts an array's elements or a
// custom object's bytes, and is 0 for a struct. A safepoint, unless SCAV_ALLOC_NO_COLLECT is given.
SCAV_API void *scav_alloc_with(scav_thread *thread, scav_type type, size_t length, unsigned flags);

// The fast halves. NULL only means that the slow path is needed.
SCAV_INLINE void *scav_try_alloc(scav_thread *thread, scav_type type) {
  uint64_t *start = (uint64_t *)thread->top;
  uintptr_t next = thread->top + (uint32_t)~type.inverted_bytes;
  if (SCAV_UNLIKELY(next > thread->end)) return NULL;
  thread->top = next;
  start[0] = type.header;
  if ((uintptr_t)(start + 1) == 0) __builtin_unreachable(); // Spares the caller's test for NULL.
  return start + 1;
}

SCAV_INLINE void *scav_try_alloc_array(scav_thread *thread, scav_type type, size_t length) {
  if (SCAV_UNLIKELY(length >= type.inline_lengths)) return NULL;
  size_t payload_words = type.fixed_words + (length * type.element_bytes + 7) / 8;
  uint64_t *start = (uint64_t *)thread->top;
  uintptr_t next = thread->top + 8 * (2 + (payload_words != 0 ? payload_words : 1));
  if (SCAV_UNLIKELY(next > thread->end)) return NULL;
  thread->top = next;
  start[0] = length << SCAV_LENGTH_SHIFT | SCAV_SIZE_WORD_TAG;
  start[1] = type.header;
  if ((uintptr_t)(start + 2) == 0) __builtin_unreachable();
  return start + 2;
}

// Allocates a struct. A safepoint.
SCAV_INLINE void *scav_alloc(scav_thread *thread, scav_type type) {
  void *object = scav_try_alloc(thread, type);
  return SCAV_UNLIKELY(object == NULL) ? scav_alloc_with(thread, type, 0, 0) : object;
}

// Allocates an array of `length` elements, or a custom object of `length` bytes. A safepoint.
SCAV_INLINE void *scav_alloc_array(scav_thread *thread, scav_type type, size_t length) {
  void *object = scav_try_alloc_array(thread, type, length);
  return SCAV_UNLIKELY(object == NULL) ? scav_alloc_with(thread, type, length, 0) : object;
}

SCAV_END_DECLS

#endif
