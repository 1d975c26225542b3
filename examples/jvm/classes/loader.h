// Finding and defining classes.
//
// Callers keep the loader alive: it is permanent, or they hold it or one of its classes' mirrors or
// instances, or they are running one of its methods.
#ifndef JVM_CLASSES_LOADER_H
#define JVM_CLASSES_LOADER_H

#include "classes/class.h"

struct class_loader {
  scav_loader *data;
  arena memory;
  slot *object; // Holds its java.lang.ClassLoader, or null for the boot loader.
  // The folders, parted by colons, of the boot or application loader. These two are permanent. The
  // program's own loaders have none: they load in Java, and can be unloaded.
  const char *path;
  _Atomic(java_class *) classes;   // Those that are laid out. Read only with the world stopped.
  atomic_ptrdiff_t reported_bytes; // As external memory. Only a sum.
};

// Returns NULL with no exception if there is no such class.
java_class *try_load_class(java_thread *thread, class_loader *loader, const char *name);
java_class *load_class(java_thread *thread, class_loader *loader, const char *name);

// The class of the type at the start of `type`, a descriptor.
java_class *load_type(java_thread *thread, class_loader *loader, const char *type);

// For what the VM cannot run without: ends the process if it is missing.
java_class *library_class(java_thread *thread, const char *name);
java_method *library_method(java_thread *thread, const char *class_name, const char *name,
                            const char *descriptor);

java_class *array_class_of(java_thread *thread, java_class *element);
java_class *primitive_class(char type);
void create_primitive_classes(void);

// `name` may be NULL if it is not known.
java_class *define_class(java_thread *thread, class_loader *loader, const char *name,
                         const uint8_t *bytes, size_t size);

// For classes that the VM makes: an empty one, and the step that makes it usable once filled in.
java_class *new_class(class_loader *loader);
bool link_class(java_thread *thread, java_class *cls);

#endif
