// Allocation, with OutOfMemoryError for failure. The interpreter tries the inline paths first.
#ifndef JVM_RUNTIME_OBJECTS_H
#define JVM_RUNTIME_OBJECTS_H

#include "classes/class.h"

object *new_object(java_thread *thread, const java_class *cls);
object *new_array(java_thread *thread, const java_class *array_class, int32_t length);

// An array of arrays, with `dimensions` lengths given.
object *new_nested_array(java_thread *thread, const java_class *array_class, const slot *lengths,
                         size_t dimensions);

// A shallow copy of the object in `original`, which must be a root.
object *clone_object(java_thread *thread, const slot *original);

// System.arraycopy.
bool copy_array(java_thread *thread, object *from, int32_t from_index, object *to, int32_t to_index,
                int32_t count);

#endif
