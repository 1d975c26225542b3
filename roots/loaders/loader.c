// The mutators' side of class loader data.
#include "roots/loaders/loader.h"

#include "core/thread/store_lock.h"

#include <scav/object.h>

// External memory is reported in these steps, since each report takes the spaces' lock.
enum { REPORT_STEP_BYTES = 256 };

void *loaders_create(scav_heap *heap) {
  loader_registry *registry = allocate_store(sizeof *registry);
  if (!registry) return NULL;
  slot_store_init(&registry->slots, heap,
                  (slot_store_spec){.name = "loaders' slots",
                                    .kind = SCAV_ROOTS_CLASS_LOADER_DATA,
                                    .entry_bytes = sizeof(loader_slot)});
  scav_filter filter = make_filter(&heap->options.encoding, (extent){0});
  registry->object_tag = filter.first_boxed + lowest_bit(filter.pointer_tags);
  pthread_mutex_init(&registry->lock, NULL);
  return registry;
}

void loaders_destroy(void *store) {
  loader_registry *registry = store;
  for (size_t i = 0; i < registry->all.count; i++) free(registry->all.items[i]);
  vector_destroy(&registry->all);
  vector_destroy(&registry->reached);
  slot_store_destroy(&registry->slots);
  free(registry);
}

// The caller holds the loader's lock, or has the loader to itself.
static void set_bytes(scav_loader *loader, size_t bytes) {
  size_t change = align_up(bytes, REPORT_STEP_BYTES) - align_up(loader->bytes, REPORT_STEP_BYTES);
  loader->bytes = bytes;
  if (change && !loader->permanent)
    scav_report_external(loader->registry->slots.heap, (ptrdiff_t)change);
}

void loader_adopt(scav_loader *loader, belonging *owned, const belonging_ops *ops, size_t bytes) {
  *owned = (belonging){ops, loader->belongings, &loader->belongings};
  if (owned->next) owned->next->link = &owned->next;
  loader->belongings = owned;
  set_bytes(loader, loader->bytes + bytes);
}

void loader_disown(scav_loader *loader, belonging *owned, size_t bytes) {
  *owned->link = owned->next;
  if (owned->next) owned->next->link = owned->link;
  set_bytes(loader, loader->bytes - bytes);
}

static loader_slot *add_slot(mutator *thread, scav_loader *loader, scav_value value) {
  loader_slot *slot = slot_store_allocate(&loader->registry->slots, thread);
  if (!slot) return NULL;
  slot_store_set(thread, slot, value);
  store_lock(&loader->lock);
  slot->next = loader->slots;
  loader->slots = slot;
  set_bytes(loader, loader->bytes + sizeof *slot);
  store_unlock(&loader->lock);
  return slot;
}

// The caller holds the registry's lock.
static bool make_room_for_loader(loader_registry *registry) {
  size_t total = registry->all.count + 1;
  return loaders_add_sources(registry) && vector_reserve(&registry->all, total) &&
         vector_reserve(&registry->reached, total);
}

scav_loader *scav_loader_create(scav_thread *thread, const scav_loader_spec *spec) {
  mutator_check_running(mutator_from(thread), __func__);
  loader_registry *registry = loaders_of(thread->heap);
  scav_loader *loader = malloc(sizeof *loader);
  if (!loader) return NULL;
  *loader =
      (scav_loader){.registry = registry,
                    .permanent = scav_space_of(thread->heap, spec->object) == SCAV_OUTSIDE_HEAP,
                    .on_unload = spec->on_unload,
                    .data = spec->data,
                    .lock = PTHREAD_MUTEX_INITIALIZER};
  loader_init_reaching(loader);
  store_lock(&registry->lock);
  if (make_room_for_loader(registry))
    loader->object =
        add_slot(mutator_from(thread), loader, (address)spec->object + registry->object_tag);
  if (loader->object) registry->all.items[registry->all.count++] = loader;
  store_unlock(&registry->lock);
  if (!loader->object) {
    free(loader);
    return NULL;
  }
  set_bytes(loader, loader->bytes + sizeof *loader);
  return loader;
}

void *scav_loader_object(const scav_thread *thread, const scav_loader *loader) {
  mutator_check_running((const mutator *)thread, __func__);
  if (loader_is_dead(loader)) return NULL;
  return (void *)(loader->object->value - loader->registry->object_tag);
}

scav_type scav_loader_add_type(scav_thread *thread, scav_loader *loader, const scav_type_spec *spec,
                               scav_error *error) {
  mutator_check_running(mutator_from(thread), __func__);
  scav_type type =
      type_register_owned(thread->heap, spec, loader->permanent ? NULL : &loader->types, error);
  if (!scav_type_is_valid(type)) return type;
  store_lock(&loader->lock);
  set_bytes(loader, loader->bytes + sizeof(type_info) + spec->reference_count * sizeof(size_t));
  store_unlock(&loader->lock);
  return type;
}

scav_slot *scav_loader_add_slot(scav_thread *thread, scav_loader *loader, scav_value value) {
  mutator_check_running(mutator_from(thread), __func__);
  loader_slot *slot = add_slot(mutator_from(thread), loader, value);
  return slot ? &slot->value : NULL;
}

void scav_loader_store(scav_thread *thread, scav_slot *slot, scav_value value) {
  mutator_check_running(mutator_from(thread), __func__);
  slot_store_set(mutator_from(thread), slot, value);
}

void scav_loader_barrier(scav_thread *thread, scav_slot *slot) {
  mutator_check_running(mutator_from(thread), __func__);
  slot_store_barrier(mutator_from(thread), slot, LOAD_RELAXED(slot));
}

static void release(mutator *thread, scav_loader *loader) {
  if (loader->on_unload) loader->on_unload(&thread->head, loader, loader->data);
  while (loader->belongings) loader->belongings->ops->release(loader->belongings, &thread->head);
  for (loader_slot *slot = loader->slots, *next = NULL; slot; slot = next) {
    next = slot->next;
    slot_store_free(thread, slot);
  }
  type_owner_release(&thread->head.heap->types, &loader->types);
  set_bytes(loader, 0);
  free(loader);
}

void loaders_release_dead(mutator *thread) {
  loader_registry *registry = loaders_of(thread->head.heap);
  while (registry->dead) {
    scav_loader *loader = registry->dead;
    registry->dead = loader->next_dead;
    release(thread, loader);
  }
}
