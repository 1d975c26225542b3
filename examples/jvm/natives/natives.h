// The native methods of the class library.
#ifndef JVM_NATIVES_NATIVES_H
#define JVM_NATIVES_NATIVES_H

#include "code/instruction.h"

// A table ends with an empty entry. No native method is overloaded, so its name is enough.
typedef struct native_entry {
  const char *class_name, *name;
  native_fn *function;
} native_entry;

// Not every native needs both parameters.
#define NATIVE(name)                                                                               \
  static void name(__attribute__((unused)) java_thread *thread, __attribute__((unused)) slot *slots)

extern const native_entry class_natives[], io_natives[], management_natives[], number_natives[],
    reference_natives[], reflection_natives[], system_natives[], thread_natives[],
    throwable_natives[];

// NULL if there is none.
native_fn *find_native(const java_method *method);

// Throws NullPointerException if `argument` is null.
bool check_not_null(java_thread *thread, const slot *argument);

// Returns `text`, which may be NULL, as a String.
void return_text(java_thread *thread, slot *slots, const char *text);

// Returns the mirror of `cls`, which may be NULL.
void return_class(java_thread *thread, slot *slots, java_class *cls);

#endif
