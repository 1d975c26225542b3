// What a class loader owns: types, statics, constants and mirrors. All go when it is unloaded.
#ifndef JVM_GC_LOADER_DATA_H
#define JVM_GC_LOADER_DATA_H

#include "classes/class.h"

// `peer` is the java.lang.ClassLoader, if any. A loader with a `path` is permanent.
class_loader *create_loader(java_thread *thread, object *peer, const char *path);

// Collects only if the types have run out.
bool loader_add_type(java_thread *thread, java_class *cls, const scav_type_spec *spec);

// The rest never collect.

slot *loader_add_slot(java_thread *thread, const class_loader *loader, object *value);

// Sets `*cache` to a slot that holds `value`, unless another thread was first. Returns the slot.
slot *loader_publish(java_thread *thread, const class_loader *loader, _Atomic(void *) *cache,
                     object *value);

// Keeps `other` loaded as long as `loader` is, which uses one of its classes.
void loader_depend_on(java_thread *thread, const class_loader *loader, const class_loader *other);

// Tells Scav of the memory that a class takes, so that dead loaders bring on a collection.
void loader_count_class_file(class_loader *loader, size_t bytes);

static inline void store_static(scav_thread *gc, const java_field *field, const object *value) {
  // A release for the same reason as in store_reference.
  __atomic_store_n((slot *)field->address, (slot)value, __ATOMIC_RELEASE);
  scav_loader_barrier(gc, field->address);
}

#endif
