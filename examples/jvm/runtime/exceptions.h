// Throwing from C. Each function leaves an exception in the thread and returns false.
#ifndef JVM_RUNTIME_EXCEPTIONS_H
#define JVM_RUNTIME_EXCEPTIONS_H

#include "classes/class.h"

// `name` is that of a class in java.lang, such as "ArithmeticException".
bool throw_new(java_thread *thread, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);

bool throw_null_pointer(java_thread *thread);
bool throw_class_cast(java_thread *thread, const java_class *cls, const java_class *target);
bool throw_array_store(java_thread *thread, const java_class *cls);
bool throw_stack_overflow(java_thread *thread);

// Does not collect.
bool throw_out_of_memory(java_thread *thread);

// Passes the thread's exception to the method of scav.Upcalls with this name, which throws another.
bool wrap_exception(java_thread *thread, const char *method_name);

#endif
