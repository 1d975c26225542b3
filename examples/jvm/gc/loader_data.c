#include "gc/loader_data.h"

#include "classes/loader.h"
#include "runtime/exceptions.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

#include <stdlib.h>

// About how much a class takes, parsed and translated, for each byte of its file.
enum { BYTES_PER_CLASS_FILE_BYTE = 8 };

static void unload(scav_thread *gc, scav_loader *data, void *record) {
  (void)data;
  class_loader *loader = record;
  scav_oop_maps_forget(gc->heap); // They are cached by addresses in the arena.
  scav_report_external(gc->heap, -loader->reported_bytes);
  arena_free(&loader->memory);
  free(loader);
}

class_loader *create_loader(java_thread *thread, object *peer, const char *path) {
  class_loader *loader = allocate(1, sizeof *loader);
  loader->path = path;
  loader->data = scav_loader_create(
      thread->gc,
      &(scav_loader_spec){.object = path ? NULL : peer, .on_unload = unload, .data = loader});
  if (!loader->data) fatal("out of memory for a class loader");
  loader->object = loader_add_slot(thread, loader, peer);
  return loader;
}

bool loader_add_type(java_thread *thread, java_class *cls, const scav_type_spec *spec) {
  scav_error error;
  cls->type = scav_loader_add_type(thread->gc, cls->loader->data, spec, &error);
  if (!scav_type_is_valid(cls->type) && error.status == SCAV_LIMIT_REACHED) {
    scav_collect_with(thread->gc, SCAV_FULL, 0, "Metadata GC Threshold");
    cls->type = scav_loader_add_type(thread->gc, cls->loader->data, spec, &error);
  }
  return scav_type_is_valid(cls->type) ||
         throw_new(thread, "OutOfMemoryError", "No room for class %s: %s", cls->name,
                   error.message);
}

slot *loader_add_slot(java_thread *thread, const class_loader *loader, object *value) {
  slot *added = scav_loader_add_slot(thread->gc, loader->data, (scav_value)value);
  if (!added) fatal("out of memory for a class's statics and constants");
  return added;
}

slot *loader_publish(java_thread *thread, const class_loader *loader, _Atomic(void *) *cache,
                     object *value) {
  slot *added = loader_add_slot(thread, loader, value);
  void *winner = NULL;
  return atomic_compare_exchange_strong(cache, &winner, (void *)added) ? added : winner;
}

void loader_depend_on(java_thread *thread, const class_loader *loader, const class_loader *other) {
  if (other != loader && !other->path) loader_add_slot(thread, loader, get_object(other->object));
}

void loader_count_class_file(class_loader *loader, size_t bytes) {
  if (loader->path) return;
  ptrdiff_t estimate = (ptrdiff_t)bytes * BYTES_PER_CLASS_FILE_BYTE;
  loader->reported_bytes += estimate;
  scav_report_external(vm.heap, estimate);
}
