#include "classes/initialize.h"

#include "classes/constants.h"
#include "classes/loader.h"
#include "code/interpreter.h"
#include "runtime/exceptions.h"
#include "runtime/fields.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

#include <stdlib.h>

static pthread_cond_t state_changed = PTHREAD_COND_INITIALIZER;

// Waits for any other initialiser. Returns the state found; CLASS_LOADED makes this thread the one.
static class_state claim(java_thread *thread, java_class *cls) {
  scav_blocking_enter(thread->gc);
  pthread_mutex_lock(&vm.lock);
  while (cls->state == CLASS_INITIALIZING) pthread_cond_wait(&state_changed, &vm.lock);
  class_state found = cls->state;
  if (found == CLASS_LOADED) {
    cls->state = CLASS_INITIALIZING;
    cls->initializer = thread;
  }
  pthread_mutex_unlock(&vm.lock);
  scav_blocking_leave(thread->gc);
  return found;
}

static void finish(java_class *cls, class_state state) {
  pthread_mutex_lock(&vm.lock);
  cls->initializer = NULL;
  cls->state = state;
  pthread_cond_broadcast(&state_changed);
  pthread_mutex_unlock(&vm.lock);
}

static bool set_constant_fields(java_thread *thread, const java_class *cls) {
  for (size_t i = 0; i < cls->field_count; i++) {
    const java_field *field = &cls->fields[i];
    if (!field->initial_value) continue;
    slot value[2];
    set_ulong(value, field->initial_value->bits);
    if (field->initial_value->tag == CONSTANT_STRING) {
      const slot *string = resolve_string(thread, cls, field->initial_value);
      if (!string) return false;
      value[0] = *string;
    }
    write_field(thread, field, NULL, value);
  }
  return true;
}

static bool has_default_methods(const java_class *interface) {
  for (size_t i = 0; i < interface->method_count; i++)
    if (!(interface->methods[i].flags & (ACC_ABSTRACT | ACC_STATIC))) return true;
  return false;
}

static bool initialize_supertypes(java_thread *thread, const java_class *cls) {
  if (is_interface(cls) || !cls->super) return true;
  if (!initialize_class(thread, cls->super)) return false;
  for (size_t i = 0; i < cls->interface_table_count; i++) {
    java_class *interface = cls->interface_tables[i].interface;
    if (has_default_methods(interface) && !initialize_class(thread, interface)) return false;
  }
  return true;
}

static bool run_initializer(java_thread *thread, const java_class *cls) {
  java_method *initializer = find_declared_method(cls, "<clinit>", "()V");
  slot arguments[1] = {0};
  if (!initializer || !is_static(initializer) || call_method(thread, initializer, arguments))
    return true;
  return wrap_exception(thread, "throwFromInitializer");
}

bool initialize_class(java_thread *thread, java_class *cls) {
  // Only this thread can have made itself the initialiser.
  if (is_initialized(cls) || cls->initializer == thread) return true;
  class_state found = claim(thread, cls);
  if (found == CLASS_INITIALIZED) return true;
  if (found == CLASS_FAILED) {
    char *name = dotted_name(cls->name);
    throw_new(thread, "NoClassDefFoundError", "Could not initialize class %s", name);
    free(name);
    return false;
  }
  bool done = set_constant_fields(thread, cls) && initialize_supertypes(thread, cls) &&
              run_initializer(thread, cls);
  finish(cls, done ? CLASS_INITIALIZED : CLASS_FAILED);
  return done;
}
