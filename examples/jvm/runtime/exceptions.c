#include "runtime/exceptions.h"

#include "classes/initialize.h"
#include "classes/loader.h"
#include "code/interpreter.h"
#include "gc/universe.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/thread.h"

#include <stdlib.h>

// If making the exception fails, that failure is thrown instead. `message` may be NULL.
static bool throw_with_message(java_thread *thread, const char *name, const char *message) {
  if (!universe.out_of_memory_error)
    fatal("cannot start: %s: %s", name, message ? message : "in the class library");
  char *class_name = format_text("java/lang/%s", name);
  java_method *constructor = library_method(thread, class_name, "<init>", "(Ljava/lang/String;)V");
  free(class_name);
  if (!initialize_class(thread, constructor->owner)) return false;

  object *exception = new_object(thread, constructor->owner);
  if (!exception) return false;
  scav_scope scope = SCAV_ROOTS(thread->gc, exception);
  object *text = message ? new_string(thread, message) : NULL;
  slot arguments[] = {(slot)exception, (slot)text};
  if (!thread->exception && call_method(thread, constructor, arguments))
    thread->exception = exception;
  scav_scope_leave(thread->gc, scope);
  return false;
}

bool throw_new(java_thread *thread, const char *name, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *message = format_text_list(format, arguments);
  va_end(arguments);
  throw_with_message(thread, name, message);
  free(message);
  return false;
}

bool throw_null_pointer(java_thread *thread) {
  return throw_with_message(thread, "NullPointerException", NULL);
}

bool throw_class_cast(java_thread *thread, const java_class *cls, const java_class *target) {
  char *name = dotted_name(cls->name), *target_name = dotted_name(target->name);
  throw_new(thread, "ClassCastException", "class %s cannot be cast to class %s", name, target_name);
  free(name);
  free(target_name);
  return false;
}

bool throw_array_store(java_thread *thread, const java_class *cls) {
  char *name = dotted_name(cls->name);
  throw_with_message(thread, "ArrayStoreException", name);
  free(name);
  return false;
}

bool throw_stack_overflow(java_thread *thread) {
  if (thread->stack_reserve == 0) fatal("the stack overflowed while making a StackOverflowError");
  thread->stack_reserve = 0;
  throw_with_message(thread, "StackOverflowError", NULL);
  thread->stack_reserve = STACK_RESERVE_SLOTS;
  return false;
}

bool throw_out_of_memory(java_thread *thread) {
  if (!universe.out_of_memory_error) fatal("the heap is too small to start in");
  thread->exception = universe.out_of_memory_error;
  return false;
}

bool wrap_exception(java_thread *thread, const char *method_name) {
  slot arguments[] = {(slot)thread->exception};
  thread->exception = NULL;
  scav_scope scope = SCAV_ROOTS(thread->gc, arguments[0]);
  java_method *wrap =
      library_method(thread, "scav/Upcalls", method_name, "(Ljava/lang/Throwable;)V");
  scav_scope_leave(thread->gc, scope);
  return call_method(thread, wrap, arguments);
}
