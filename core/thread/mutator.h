// An attached thread.
#ifndef CORE_THREAD_MUTATOR_H
#define CORE_THREAD_MUTATOR_H

#include "core/space/non_moving_buffer.h"
#include "core/thread/call_stack.h"

#include <scav/thread.h>

// For the option `verify`.
typedef struct call_checks {
  const char *call;      // The thread's last call into the library,
  address stack_pointer; // and the low end of its caller's frame; zero on a foreign stack.
  // What the head held as the thread entered its blocking region.
  address end;
  uintptr_t *scope_top;
  uintptr_t *scope_end;
} call_checks;

// How long forks have waited for a thread since it last parked.
typedef struct fork_delay {
  uint64_t charged_ns;
  uint64_t processor_ns; // Its clock at the last look.
} fork_delay;

typedef struct mutator {
  _Alignas(CACHE_LINE_BYTES) scav_thread head;

  // The allocation buffer is zeroed a little at a time, so that its lines are still in the cache
  // when they are used: head.top <= head.end <= zeroed_end <= buffer_end.
  address zeroed_end;
  address buffer_end;
  size_t next_buffer_bytes;
  address sample_point; // The next byte that the profiler picks, or zero. It may lower head.end.

  unsigned long_steps; // Of zeroing, still to come.
  unsigned attach_depth;
  unsigned blocking_depth;
  unsigned no_collect_depth;
  bool verifies;
  bool owes_collection; // One fell due during its no-collect region.
  uint64_t hash_state;
  pthread_t system_thread;
  pid_t system_id;

  // Its share of the root stores, which the core does not know. Both are set on first use.
  struct thread_stores *stores;
  void (*release_stores)(struct mutator *self);

  call_stack *stack; // The one that it is running on.
  call_stack own_stack;

  size_t registry_index;
  size_t active_index;     // In the registry's `active`, if that holds this thread there.
  struct mutator *sibling; // A ring of this thread's attachments to all heaps.
  bool exiting;

  // See freeze.h.
  bool waits_for_fork;
  bool stalled;
  fork_delay delay;
  const unsigned *store_locks; // Its store_lock_count; NULL if a fork has left the thread behind.
  fork_delay lock_delay;       // The same as `delay`, since that count was last seen to be zero.
  address claimed_chunk;       // Of non-moving space, until its object is installed; or zero.

  extent machine_stack; // Known only if it verifies.
  call_checks checks;

  non_moving_buffer non_moving; // Starts zeroed, and is never retired.
} mutator;

static inline mutator *mutator_from(scav_thread *thread) { return (mutator *)thread; }

// One of the calling thread's attachments, or NULL.
mutator *first_attachment(void);

// For going round the ring once: NULL instead of `first`.
static inline mutator *next_sibling(const mutator *thread, const mutator *first) {
  return thread->sibling == first ? NULL : thread->sibling;
}

// The slow path of mutator_check_running, in misuse.c.
void mutator_check_call(const mutator *thread, const char *call, address stack_pointer);

// How a public call starts. Aborts, naming `call`, if the thread is in a blocking region.
ALWAYS_INLINE void mutator_check_running(const mutator *thread, const char *call) {
  if (UNLIKELY(thread->blocking_depth > 0 || thread->verifies))
    mutator_check_call(thread, call, (address)__builtin_dwarf_cfa());
}

// Gives back the rest of the allocation buffer. The caller holds the spaces' lock, or is alone.
void mutator_retire_buffer(mutator *thread);

// Points the thread's barrier at the current card table, which every collection changes.
void mutator_refresh_barrier(mutator *thread);

// Ends the calling thread's attachment, however deeply it is nested.
void mutator_detach(mutator *thread);

// In a forked child: ends the attachment of a thread that was left behind, as if it had exited.
void mutator_discard(mutator *thread);

#endif
