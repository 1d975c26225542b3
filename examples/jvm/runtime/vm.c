#include "runtime/vm.h"

#include "classes/initialize.h"
#include "classes/loader.h"
#include "code/interpreter.h"
#include "gc/frames.h"
#include "gc/loader_data.h"
#include "gc/monitors.h"
#include "gc/names.h"
#include "gc/universe.h"
#include "runtime/objects.h"
#include "runtime/strings.h"
#include "runtime/thread.h"

#include <libgen.h>
#include <stdlib.h>

virtual_machine vm = {.lock = PTHREAD_MUTEX_INITIALIZER};

// The class library lies at a fixed place from the program, so the two can be moved together.
static const char *find_library(void) {
  char *program = realpath("/proc/self/exe", NULL);
  if (!program) fatal("cannot find its own file through /proc/self/exe");
  char *library = format_text("%s/" LIBRARY_FROM_PROGRAM, dirname(program));
  free(program);
  return library;
}

static size_t field_offset(const java_class *cls, const char *name, const char *descriptor) {
  const java_field *field = find_field(cls, name, descriptor);
  if (!field) fatal("the class library lacks %s.%s", cls->name, name);
  return field->offset;
}

static void load_core_classes(java_thread *thread) {
  create_primitive_classes();
  vm.object_class = library_class(thread, "java/lang/Object");
  vm.class_class = library_class(thread, "java/lang/Class");
  vm.string_class = library_class(thread, "java/lang/String");
  vm.char_array_class = library_class(thread, "[C");
  vm.cloneable_class = library_class(thread, "java/lang/Cloneable");
  vm.string_chars_offset = field_offset(vm.string_class, "chars", "[C");
  vm.mirror_class_offset = field_offset(vm.class_class, "address", "J");
  vm.mirror_loader_offset = field_offset(vm.class_class, "loader", "Ljava/lang/ClassLoader;");
}

// A class whose initialiser runs out of heap or stack stays unusable, so those that a program needs
// to report such an error, and to exit, go first.
static void initialize_core_classes(java_thread *thread) {
  static const char *const names[] = {"java/lang/String",
                                      "java/lang/Class",
                                      "java/lang/ClassLoader",
                                      "java/lang/Thread",
                                      "java/lang/System",
                                      "java/lang/Runtime",
                                      "java/lang/Integer",
                                      "java/lang/Long",
                                      "java/lang/Character",
                                      "java/lang/Boolean",
                                      "java/nio/charset/StandardCharsets",
                                      "java/lang/StackOverflowError",
                                      "java/lang/OutOfMemoryError"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (!initialize_class(thread, library_class(thread, names[i])))
      fatal("cannot initialise %s", names[i]);
}

// Until this exists, an exception that the VM would throw ends the process.
static void make_out_of_memory_error(java_thread *thread) {
  java_method *constructor =
      library_method(thread, "java/lang/OutOfMemoryError", "<init>", "(Ljava/lang/String;)V");
  object *error = new_object(thread, constructor->owner);
  scav_scope scope = SCAV_ROOTS(thread->gc, error);
  object *message = new_string(thread, "Java heap space");
  call_method(thread, constructor, (slot[]){(slot)error, (slot)message});
  universe.out_of_memory_error = error;
  scav_scope_leave(thread->gc, scope);
}

java_thread *vm_start(const vm_options *options) {
  vm.options = *options;
  scav_error error;
  vm.heap = scav_heap_create(&options->heap, &error);
  if (!vm.heap) fatal("%s", error.message);

  java_thread *thread = attach_main_thread();
  add_universe_roots(thread);
  set_up_frames(thread);
  set_up_monitors(thread);
  set_up_names(thread);
  vm.boot_loader = create_loader(thread, NULL, find_library());
  load_core_classes(thread);
  initialize_core_classes(thread);
  make_out_of_memory_error(thread);
  return thread;
}
