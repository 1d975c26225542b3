#include "gc/handles.h"

#include "classes/loader.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/thread.h"

static scav_handle *required(scav_handle *handle) {
  if (!handle) fatal("out of memory for a handle");
  return handle;
}

scav_handle *new_global_handle(java_thread *thread, object *value) {
  return required(scav_handle_new(thread->gc, (scav_value)value));
}

object *new_string_array(java_thread *thread, const char *const *texts, size_t count) {
  object *made = new_array(thread, library_class(thread, "[Ljava/lang/String;"), (int32_t)count);
  if (!made) return NULL;
  scav_local_frame locals = scav_local_frame_enter(thread->gc);
  const scav_handle *array = required(scav_local_new(thread->gc, (scav_value)made));
  for (size_t i = 0; i < count && !thread->exception; i++) {
    const object *string = new_string(thread, texts[i]);
    store_reference(thread->gc, (slot *)handle_object(array) + i, string);
  }
  made = thread->exception ? NULL : handle_object(array);
  scav_local_frame_leave(thread->gc, locals);
  return made;
}
