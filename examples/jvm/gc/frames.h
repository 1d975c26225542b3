// Java frames as roots, by oop maps or by tags.
#ifndef JVM_GC_FRAMES_H
#define JVM_GC_FRAMES_H

#include "runtime/thread.h"

// Once, before the first thread's frames are added.
void set_up_frames(java_thread *thread);

// Until the thread detaches.
void add_frame_roots(java_thread *thread);

// Frames grow downwards, and a callee must be deeper than its caller.
static inline uintptr_t frame_depth(const frame *f) { return ~(uintptr_t)f; }

// Call it before an older frame runs again. A scavenge skips the frames that have not.
static inline void resume_frame(const java_thread *thread, const frame *f) {
  scav_stack_return_to(thread->gc_stack, frame_depth(f));
}

#endif
