// Java threads, each on a thread of the system.
//
// A stack is one block: slots grow up from its start, and frames down from its end.
#ifndef JVM_RUNTIME_THREAD_H
#define JVM_RUNTIME_THREAD_H

#include "code/instruction.h"
#include "runtime/parker.h"

typedef struct frame {
  const code *body;
  instruction *at; // In the top frame, up to date only at safepoints.
  slot *slots;
} frame;

// In the order of java.lang.Thread.State.
typedef enum thread_state {
  THREAD_RUNNABLE = 1,
  THREAD_BLOCKED,
  THREAD_WAITING,
  THREAD_TIMED_WAITING
} thread_state;

// Kept back for making a StackOverflowError.
enum { STACK_RESERVE_SLOTS = 4096 };

struct java_thread {
  scav_thread *gc;
  scav_stack *gc_stack;
  frame *frame; // The top one.
  size_t stack_reserve;
  object *exception; // A root.
  unsigned calls_from_c;

  slot *stack;
  size_t stack_bytes;
  frame *bottom_frame;

  scav_handle *peer; // Its java.lang.Thread.
  const struct pending_class *pending_classes;
  unsigned finalizers_registered;
  parker parker;
  _Atomic(thread_state) state; // Only for display.
};

// The first slot that a frame does not use.
static inline slot *frame_end(const frame *f) {
  return f->slots + site_of(f->body, f->at)->live_slots;
}

enum { NO_LINE = -1, NATIVE_LINE = -2, MAX_TRACE_FRAMES = 1024 };

// The frames from `f` outwards that a user is shown: not adapters, nor the launcher with all below.
size_t list_frames(const java_thread *thread, const frame *f, const frame **shown);

// The line of source that the frame of a method has reached.
int frame_line(const frame *f);

// Makes the calling thread the first Java thread.
java_thread *attach_main_thread(void);

// Runs `peer` on a new thread, which frees itself. `stack_bytes` may be zero for the default.
java_thread *spawn_thread(java_thread *parent, object *peer, size_t stack_bytes, bool interrupted);

// Waits until the thread is signalled or interrupted, or for `millis` if that is not zero.
void park_thread(java_thread *thread, int64_t millis);

#endif
