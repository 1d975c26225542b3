// References that the VM's C code keeps in handles, as JNI code would.
#ifndef JVM_GC_HANDLES_H
#define JVM_GC_HANDLES_H

#include "runtime/value.h"

// A global handle, to be given to scav_handle_free. Does not collect.
scav_handle *new_global_handle(java_thread *thread, object *value);

static inline object *handle_object(const scav_handle *handle) {
  return (object *)scav_handle_get(handle);
}

// A String[] of the texts.
object *new_string_array(java_thread *thread, const char *const *texts, size_t count);

#endif
