// Mutator threads and safepoints.
//
// A collection waits until every attached thread is at a safepoint or in a blocking region. So
// poll in loops that do not allocate, and enter a blocking region around anything that waits. For
// a thread that is attached to several heaps, a safepoint of one is a safepoint of them all.
#ifndef SCAV_THREAD_H
#define SCAV_THREAD_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

// The part of a thread's state that inline code uses. Only the library writes it.
struct scav_thread {
  uintptr_t top; // Zeroed memory to allocate from.
  uintptr_t end;
  uint32_t state; // Nonzero when a stop is pending.

  uintptr_t *scope_top;
  uintptr_t *scope_end;
  uintptr_t *scope_base;

  uintptr_t young_start; // Slots from here up need no card.
  uintptr_t heap_start;
  uintptr_t address_mask;
  uintptr_t target_start; // Values in this range may be young.
  uintptr_t target_size;
  uintptr_t cards; // Biased: add a shifted address to find its byte.
  uintptr_t card_summary;

  void *const *type_data;
  scav_heap *heap;
};

// Makes the calling thread a mutator, waiting for a pause in progress. Returns NULL if out of
// memory. Calls nest: each returns the same scav_thread and needs its own scav_detach. A safepoint.
SCAV_API scav_thread *scav_attach(scav_heap *heap);

// Drops the thread's scopes. A thread that exits while attached is detached for it, and so are the
// threads that a forked child lacks: see docs/processes.md. A safepoint.
SCAV_API void scav_detach(scav_thread *thread);

// The calling thread's attachment to `heap`, or NULL. Any thread.
SCAV_API scav_thread *scav_current_thread(const scav_heap *heap);

// The two halves of scav_poll, for a VM that saves its state only on the slow path.
SCAV_INLINE bool scav_stop_pending(const scav_thread *thread) {
  return __atomic_load_n(&thread->state, __ATOMIC_RELAXED) != 0;
}
SCAV_API void scav_safepoint(scav_thread *thread);

// Lets a pending collection run. A safepoint.
SCAV_INLINE void scav_poll(scav_thread *thread) {
  if (SCAV_UNLIKELY(scav_stop_pending(thread))) scav_safepoint(thread);
}

// Between these calls collections run without waiting for the thread. It must not touch its roots,
// nor any object that can move. Regions nest. The whole region is a safepoint.
SCAV_API void scav_blocking_enter(scav_thread *thread);
SCAV_API void scav_blocking_leave(scav_thread *thread);

// Between these calls no collection starts: the thread ignores polls, and its allocations use
// memory up to the limit and then fail. Other threads that need a collection wait, so do not wait
// for them in the region. Regions nest. The outermost enter and leave are safepoints,
// and the leave runs a collection that fell due in the region.
SCAV_API void scav_no_collect_enter(scav_thread *thread);
SCAV_API void scav_no_collect_leave(scav_thread *thread);

SCAV_END_DECLS

#endif
