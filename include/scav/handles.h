// Handles: references that native code keeps. Each is the address of a slot that never moves and
// that collections update. One whose object is old costs a scavenge nothing.
#ifndef SCAV_HANDLES_H
#define SCAV_HANDLES_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

typedef struct scav_handle scav_handle;

// A global handle keeps its value alive until it is freed. Returns NULL if out of memory.
SCAV_API scav_handle *scav_handle_new(scav_thread *thread, scav_value value);

// A weak handle keeps nothing alive. It takes the encoding's null_value once its object is dead,
// and no finalizer can bring it back.
SCAV_API scav_handle *scav_handle_new_weak(scav_thread *thread, scav_value value);

// Frees a global or weak handle, which any thread may have made. Accepts NULL.
SCAV_API void scav_handle_free(scav_thread *thread, scav_handle *handle);

// Reads a handle of any kind. Any attached thread, outside blocking regions.
SCAV_INLINE scav_value scav_handle_get(const scav_handle *handle) {
  // Pairs with the release in scav_handle_set.
  return __atomic_load_n((const scav_slot *)(const void *)handle, __ATOMIC_ACQUIRE);
}

// The only way to change a handle of any kind.
SCAV_API void scav_handle_set(scav_thread *thread, scav_handle *handle, scav_value value);

// Local handles belong to a thread, and are freed a frame at a time or when it detaches.
typedef struct scav_local_frame {
  size_t start;
  size_t outer_start;
} scav_local_frame;

SCAV_API scav_local_frame scav_local_frame_enter(scav_thread *thread);

// Leaves `frame` and every frame entered after it, so it also unwinds after longjmp.
SCAV_API void scav_local_frame_leave(scav_thread *thread, scav_local_frame frame);

// Adds a handle to the innermost frame. Returns NULL if out of memory.
SCAV_API scav_handle *scav_local_new(scav_thread *thread, scav_value value);

// Frees one of this thread's local handles before its frame ends. Accepts NULL.
SCAV_API void scav_local_free(scav_thread *thread, scav_handle *handle);

SCAV_END_DECLS

#endif
