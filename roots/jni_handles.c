#include "roots/jni_handles.h"

#include "core/error.h"

#include <scav/handles.h>

typedef struct local_handle {
  word value;
  size_t index; // In its thread's `locals`.
} local_handle;

void *jni_handles_create(scav_heap *heap) {
  jni_handles *handles = allocate_store(sizeof *handles);
  if (!handles) return NULL;
  const scav_root_kind kind = SCAV_ROOTS_JNI_HANDLES;
  slot_store_init(
      &handles->global, heap,
      (slot_store_spec){.name = "global handles", .kind = kind, .entry_bytes = WORD_BYTES});
  slot_store_init(
      &handles->weak, heap,
      (slot_store_spec){
          .name = "weak handles", .kind = kind, .weak = true, .entry_bytes = WORD_BYTES});
  slot_store_init(&handles->local, heap,
                  (slot_store_spec){
                      .name = "local handles", .kind = kind, .entry_bytes = sizeof(local_handle)});
  pin_table_init(&handles->pins, heap);
  return handles;
}

void jni_handles_destroy(void *opaque) {
  jni_handles *handles = opaque;
  slot_store_destroy(&handles->global);
  slot_store_destroy(&handles->weak);
  slot_store_destroy(&handles->local);
  pin_table_destroy(&handles->pins);
  free(handles);
}

static inline jni_handles *handles_for(scav_thread *thread, const char *call) {
  return store_for_call(thread, SCAV_ROOTS_JNI_HANDLES, call);
}

scav_handle *scav_handle_new(scav_thread *thread, scav_value value) {
  return slot_store_add(&handles_for(thread, __func__)->global, mutator_from(thread), value);
}

scav_handle *scav_handle_new_weak(scav_thread *thread, scav_value value) {
  return slot_store_add(&handles_for(thread, __func__)->weak, mutator_from(thread), value);
}

// Aborts unless the handle is in use, and belongs to this heap.
static inline const slot_store *store_of(scav_thread *thread, const scav_handle *handle,
                                         const char *call) {
  const slot_store *store = slot_block_of(handle)->store;
  if (UNLIKELY(slot_is_free(handle) || store->heap != thread->heap))
    fatal("%s was given %p, which has been freed or belongs to another heap", call,
          (const void *)handle);
  return store;
}

void scav_handle_free(scav_thread *thread, scav_handle *handle) {
  const jni_handles *handles = handles_for(thread, __func__);
  if (!handle) return;
  if (store_of(thread, handle, __func__) == &handles->local)
    fatal("scav_handle_free was given the local handle %p; use scav_local_free", (void *)handle);
  slot_store_free(mutator_from(thread), handle);
}

void scav_handle_set(scav_thread *thread, scav_handle *handle, scav_value value) {
  (void)handles_for(thread, __func__);
  (void)store_of(thread, handle, __func__);
  slot_store_set(mutator_from(thread), handle, value);
}

scav_local_frame scav_local_frame_enter(scav_thread *thread) {
  (void)handles_for(thread, __func__);
  thread_stores *stores = mutator_from(thread)->stores;
  if (!stores) return (scav_local_frame){0};
  scav_local_frame frame = {stores->locals.count, stores->local_frame_start};
  stores->local_frame_start = frame.start;
  return frame;
}

void scav_local_frame_leave(scav_thread *thread, scav_local_frame frame) {
  (void)handles_for(thread, __func__);
  thread_stores *stores = mutator_from(thread)->stores;
  if (frame.start > (stores ? stores->local_frame_start : 0))
    fatal("scav_local_frame_leave was given a frame that is not open on this thread");
  if (!stores) return;
  while (stores->locals.count > frame.start)
    slot_store_free(mutator_from(thread), stores->locals.items[--stores->locals.count]);
  stores->local_frame_start = frame.outer_start;
}

scav_handle *scav_local_new(scav_thread *thread, scav_value value) {
  mutator *self = mutator_from(thread);
  local_handle *handle = slot_store_add(&handles_for(thread, __func__)->local, self, value);
  if (!handle) return NULL;
  handle->index = self->stores->locals.count;
  if (vector_push(&self->stores->locals, handle)) return (scav_handle *)handle;
  slot_store_free(self, handle);
  return NULL;
}

void scav_local_free(scav_thread *thread, scav_handle *handle) {
  const jni_handles *handles = handles_for(thread, __func__);
  if (!handle) return;
  mutator *self = mutator_from(thread);
  thread_stores *stores = self->stores;
  size_t index = store_of(thread, handle, __func__) == &handles->local
                     ? ((const local_handle *)handle)->index
                     : SIZE_MAX;
  if (!stores || index >= stores->locals.count || stores->locals.items[index] != handle)
    fatal("scav_local_free was given %p, which is not a local handle of this thread",
          (void *)handle);
  if (index < stores->local_frame_start) {
    slot_store_set(self, handle, 0); // An outer frame keeps its length until it ends.
    return;
  }
  ((local_handle *)vector_remove_at(&stores->locals, index))->index = index;
  slot_store_free(self, handle);
}
