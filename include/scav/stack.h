// Stacks of threads and coroutines. A scav_stack is a stack of handle scopes, and optionally a
// function that walks the VM's frames. Every thread has one, and a coroutine gets its own. Scav
// never switches the machine's stack: the VM does, and calls scav_stack_switch beside that.
//
// The VM orders the calls that different threads make on one stack.
#ifndef SCAV_STACK_H
#define SCAV_STACK_H

#include <scav/frames.h>
#include <scav/scope.h>

SCAV_BEGIN_DECLS

// The part of a stack that inline code uses.
typedef struct scav_stack {
  uintptr_t watermark; // Frames of a lesser depth have not run since the last scavenge.
} scav_stack;

// When a scavenge scans a stack. The later two are promises by the VM, which `verify` checks.
typedef enum scav_rescan {
  SCAV_RESCAN_ALWAYS,
  // Not if it holds nothing young and has not run. Whoever writes a reference into its frames or
  // rooted variables without running on it calls scav_stack_touch.
  SCAV_RESCAN_IF_RUN,
  // Nor, when it has run, the frames below the watermark that hold nothing young. The walk calls
  // scav_frame_begin, and the VM calls scav_stack_return_to.
  SCAV_RESCAN_ABOVE_WATERMARK
} scav_rescan;

typedef struct scav_stack_spec {
  scav_walk_fn walk; // Optional.
  void *data;        // For `walk`.
  scav_rescan rescan;
} scav_stack_spec;

// The stack that the thread is running on.
SCAV_API scav_stack *scav_stack_current(scav_thread *thread);

// Replaces the spec of the current stack or a parked one. NULL means no frames, as at first.
SCAV_API void scav_stack_configure(scav_thread *thread, scav_stack *stack,
                                   const scav_stack_spec *spec);

// The `data` of its spec. Any thread.
SCAV_API void *scav_stack_data(const scav_stack *stack);

// Call this before a frame that is not the newest runs again or is written to: on a return, at an
// exception's handler, on a store to a captured variable. Only the thread that runs the stack.
SCAV_INLINE void scav_stack_return_to(scav_stack *stack, uintptr_t depth) {
  if (SCAV_UNLIKELY(depth < stack->watermark)) stack->watermark = depth;
}

// Has the next scavenge scan the whole stack. No safepoint may come between a write and this call.
SCAV_API void scav_stack_touch(scav_thread *thread, scav_stack *stack);

// Makes a parked stack, which is a root. `spec` may be NULL. Returns NULL if out of memory.
SCAV_API scav_stack *scav_stack_create(scav_thread *thread, const scav_stack_spec *spec);

// Frees a stack that scav_stack_create made and no thread is running on. NULL is ignored.
SCAV_API void scav_stack_destroy(scav_thread *thread, scav_stack *stack);

// Parks the current stack, and returns it. Scopes now open and close on `stack`, which is the
// thread's own or a coroutine's; a coroutine may move from thread to thread.
SCAV_API scav_stack *scav_stack_switch(scav_thread *thread, scav_stack *stack);

// Gives a coroutine's stack to a new, opaque heap object, for the VM to store in its coroutine
// object. From then on the stack is a root only while it runs; otherwise it lives as long as that
// object. A second call returns the same object. Returns NULL if the heap is full. A safepoint.
SCAV_API void *scav_stack_object(scav_thread *thread, scav_stack *stack);

// Takes a stack whose object has died, or returns NULL. Its references are stale, so it must not
// run again: free its frames, and destroy it.
SCAV_API scav_stack *scav_stack_take_abandoned(scav_thread *thread);

// What a non-local exit must restore.
typedef struct scav_checkpoint {
  scav_stack *stack;
  scav_scope scope;
  unsigned no_collect_depth;
} scav_checkpoint;

// Take one beside setjmp or try.
SCAV_API scav_checkpoint scav_checkpoint_here(scav_thread *thread);

// Returns to the checkpoint's stack, and leaves the scopes and the no-collect and blocking regions
// that were entered since. Call it after the jump, before any safepoint; but to jump out of a
// blocking region, call it before. Only in that case is it a safepoint.
SCAV_API void scav_unwind(scav_thread *thread, scav_checkpoint checkpoint);

SCAV_END_DECLS

#endif
