#include "classes/mirror.h"

#include "classes/loader.h"
#include "gc/loader_data.h"
#include "runtime/objects.h"
#include "runtime/vm.h"

slot *mirror_slot(java_thread *thread, java_class *cls) {
  // Pairs with the exchange in loader_publish.
  slot *known = atomic_load(&cls->mirror);
  if (known) return known;
  object *mirror = new_object(thread, vm.class_class);
  if (!mirror) return NULL;
  // A new object needs no barrier.
  *(java_class **)field_at(mirror, vm.mirror_class_offset) = cls;
  *(slot *)field_at(mirror, vm.mirror_loader_offset) = *cls->loader->object;
  return loader_publish(thread, cls->loader, &cls->mirror, mirror);
}

object *mirror_of(java_thread *thread, java_class *cls) {
  const slot *mirror = mirror_slot(thread, cls);
  return mirror ? get_object(mirror) : NULL;
}

java_class *class_of_mirror(object *mirror) {
  return *(java_class **)field_at(mirror, vm.mirror_class_offset);
}
