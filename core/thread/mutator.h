// An attached thread.
#ifndef CORE_THREAD_MUTATOR_H
#define CORE_THREAD_MUTATOR_H

#include "core/thread/call_stack.h"

#include <scav/thread.h>

typedef struct mutator {
  _Alignas(CACHE_LINE_BYTES) scav_thread head;

  // The allocation buffer is zeroed a little at a time, so that its lines are still in the cache
  // when they are used: head.top <= head.end <= zeroed_end <= buffer_end.
  address zeroed_end;
  address buffer_end;
  size_t next_buffer_bytes;
  address sample_point; // The next byte that the profiler picks, or zero. It may lower head.end.

  unsigned attach_depth;
  unsigned blocking_depth;
  unsigned no_collect_depth;
  bool owes_collection; // One fell due during its no-collect region.
  uint64_t hash_state;
  pthread_t system_thread;

  // Its share of the root stores, which the core does not know. Both are set on first use.
  struct thread_stores *stores;
  void (*release_stores)(struct mutator *self);

  call_stack *stack; // The one that it is running on.
  call_stack own_stack;

  size_t registry_index;
  struct mutator *next_active; // The registry's list of threads that have run since the last pause.
  struct mutator **active_link;    // What points to this one in that list; NULL if it is not in it.
  struct mutator *next_attachment; // This thread's attachment to another heap.
} mutator;

static inline mutator *mutator_from(scav_thread *thread) { return (mutator *)thread; }

// Aborts, naming `call`, if the thread is in a blocking region.
void mutator_check_running(const mutator *thread, const char *call);

// Gives back the rest of the allocation buffer. The caller holds the spaces' lock, or is alone.
void mutator_retire_buffer(mutator *thread);

// Points the thread's barrier at the current card table, which every collection changes.
void mutator_refresh_barrier(mutator *thread);

// Ends the calling thread's attachment, however deeply it is nested.
void mutator_detach(mutator *thread);

#endif
