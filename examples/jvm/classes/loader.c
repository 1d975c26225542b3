#include "classes/loader.h"

#include "classes/class_file.h"
#include "classes/descriptor.h"
#include "classes/dispatch.h"
#include "classes/layout.h"
#include "classes/mirror.h"
#include "code/interpreter.h"
#include "gc/dictionary.h"
#include "gc/loader_data.h"
#include "runtime/exceptions.h"
#include "runtime/files.h"
#include "runtime/strings.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

#include <stdlib.h>

// The classes whose supertypes a thread is loading, innermost first.
typedef struct pending_class {
  const java_class *cls;
  const struct pending_class *outer;
} pending_class;

static java_class primitive_classes[PRIMITIVE_COUNT];

void create_primitive_classes(void) {
  for (size_t i = 0; i < PRIMITIVE_COUNT; i++) {
    java_class *cls = &primitive_classes[i];
    cls->name = primitives[i].name;
    cls->primitive_type = primitives[i].type;
    cls->loader = vm.boot_loader;
    cls->flags = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
    cls->state = CLASS_INITIALIZED;
  }
}

java_class *primitive_class(char type) {
  return &primitive_classes[primitive_of(type) - primitives];
}

java_class *new_class(class_loader *loader) {
  java_class *cls = arena_allocate(&loader->memory, 1, sizeof *cls);
  cls->loader = loader;
  return cls;
}

static java_class *load_supertype(java_thread *thread, const java_class *cls, const char *name,
                                  bool as_interface) {
  // An array's supertypes are all in the class library.
  java_class *supertype = load_class(thread, cls->element ? vm.boot_loader : cls->loader, name);
  if (!supertype || (is_interface(supertype) == as_interface && !(supertype->flags & ACC_FINAL)))
    return supertype;
  throw_new(thread, "IncompatibleClassChangeError", "%s cannot %s %s", cls->name,
            as_interface ? "implement" : "extend", name);
  return NULL;
}

static bool load_supertypes(java_thread *thread, java_class *cls, java_class **interfaces) {
  for (const pending_class *other = thread->pending_classes; other; other = other->outer)
    if (other->cls->loader == cls->loader && strcmp(other->cls->name, cls->name) == 0)
      return throw_new(thread, "ClassCircularityError", "%s", cls->name);

  pending_class pending = {cls, thread->pending_classes};
  thread->pending_classes = &pending;
  if (cls->super_name) cls->super = load_supertype(thread, cls, cls->super_name, false);
  for (size_t i = 0; i < cls->interface_count && !thread->exception; i++)
    interfaces[i] = load_supertype(thread, cls, cls->interface_names[i], true);
  thread->pending_classes = pending.outer;
  return !thread->exception;
}

bool link_class(java_thread *thread, java_class *cls) {
  java_class **interfaces = (java_class **)arena_allocate(
      &cls->loader->memory, cls->interface_count, sizeof(java_class *));
  if (!load_supertypes(thread, cls, interfaces)) return false;
  build_dispatch_tables(cls, interfaces);
  return lay_out_class(thread, cls);
}

java_class *define_class(java_thread *thread, class_loader *loader, const char *name,
                         const uint8_t *bytes, size_t size) {
  java_class *cls = new_class(loader);
  loader_count_class_file(loader, size);
  if (!parse_class_file(thread, cls, name ? name : "an unnamed class", bytes, size)) return NULL;
  if (name && strcmp(name, cls->name) != 0) {
    throw_new(thread, "NoClassDefFoundError", "%s (wrong name: %s)", name, cls->name);
    return NULL;
  }
  if (!link_class(thread, cls)) return NULL;
  // Threads may race to read the same file, and all take the winner's class.
  java_class *winner = dictionary_add(thread, loader, cls);
  if (winner == cls || loader->path) return winner;
  throw_new(thread, "LinkageError", "duplicate class definition for %s", cls->name);
  return NULL;
}

java_class *array_class_of(java_thread *thread, java_class *element) {
  static const char *interface_names[] = {"java/lang/Cloneable", "java/io/Serializable"};
  // Pairs with the exchange below, which publishes the class.
  java_class *known = atomic_load(&element->array_class);
  if (known) return known;

  java_class *cls = new_class(element->loader);
  arena *memory = &cls->loader->memory;
  if (element->primitive_type)
    cls->name = arena_format(memory, "[%c", element->primitive_type);
  else
    cls->name = arena_format(memory, element->element ? "[%s" : "[L%s;", element->name);
  cls->element = element;
  cls->flags = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
  cls->state = CLASS_INITIALIZED;
  cls->super_name = "java/lang/Object";
  cls->interface_names = interface_names;
  cls->interface_count = 2;
  if (!link_class(thread, cls)) return NULL;
  return atomic_compare_exchange_strong(&element->array_class, &known, cls) ? cls : known;
}

static java_class *try_load_type(java_thread *thread, class_loader *loader, const char *type) {
  size_t dimensions = strspn(type, "[");
  type += dimensions;
  java_class *cls = NULL;
  if (*type == 'L') {
    char *name = format_text("%.*s", (int)strcspn(type + 1, ";"), type + 1);
    cls = try_load_class(thread, loader, name);
    free(name);
  } else {
    cls = primitive_class(*type);
  }
  for (; cls && dimensions > 0; dimensions--) cls = array_class_of(thread, cls);
  return cls;
}

static java_class *load_from_path(java_thread *thread, class_loader *loader, const char *name) {
  for (const char *folder = loader->path;; folder++) {
    int length = (int)strcspn(folder, ":");
    char *path = format_text("%.*s%s%s.class", length, folder, length > 0 ? "/" : "", name);
    size_t size = 0;
    uint8_t *bytes = read_file(thread, path, &size);
    free(path);
    if (bytes) {
      java_class *cls = define_class(thread, loader, name, bytes, size);
      free(bytes);
      return cls;
    }
    folder += length;
    if (*folder == '\0') return NULL;
  }
}

static java_class *ask_java_loader(java_thread *thread, class_loader *loader, const char *name) {
  java_method *load = library_method(thread, "java/lang/ClassLoader", "loadForVm",
                                     "(Ljava/lang/String;)Ljava/lang/Class;");
  object *text = new_string(thread, name);
  slot arguments[] = {*loader->object, (slot)text};
  if (!text || !call_method(thread, load, arguments) || !arguments[0]) return NULL;
  java_class *cls = class_of_mirror(get_object(arguments));
  if (strcmp(cls->name, name) != 0) return NULL;
  loader_depend_on(thread, loader, cls->loader);
  return dictionary_add(thread, loader, cls);
}

java_class *try_load_class(java_thread *thread, class_loader *loader, const char *name) {
  if (name[0] == '[') return is_field_descriptor(name) ? try_load_type(thread, loader, name) : NULL;
  java_class *cls = dictionary_find(thread, loader, name);
  if (cls) return cls;
  if (!loader->path) return ask_java_loader(thread, loader, name);
  if (loader != vm.boot_loader) cls = try_load_class(thread, vm.boot_loader, name);
  return cls || thread->exception ? cls : load_from_path(thread, loader, name);
}

static java_class *require(java_thread *thread, java_class *cls, const char *name, size_t length) {
  if (!cls && !thread->exception)
    throw_new(thread, "NoClassDefFoundError", "%.*s", (int)length, name);
  return cls;
}

java_class *load_class(java_thread *thread, class_loader *loader, const char *name) {
  return require(thread, try_load_class(thread, loader, name), name, strlen(name));
}

java_class *load_type(java_thread *thread, class_loader *loader, const char *type) {
  if (*type == 'V') return primitive_class('V');
  return require(thread, try_load_type(thread, loader, type), type,
                 (size_t)(skip_type(type) - type));
}

java_class *library_class(java_thread *thread, const char *name) {
  java_class *cls = try_load_class(thread, vm.boot_loader, name);
  if (!cls) fatal("cannot load %s from the class library in %s", name, vm.boot_loader->path);
  return cls;
}

java_method *library_method(java_thread *thread, const char *class_name, const char *name,
                            const char *descriptor) {
  java_method *method = find_declared_method(library_class(thread, class_name), name, descriptor);
  if (!method) fatal("the class library lacks %s.%s%s", class_name, name, descriptor);
  return method;
}
