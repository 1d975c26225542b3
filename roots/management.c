#include "roots/management.h"

#include "core/error.h"
#include "roots/slot_store.h"

#include <scav/management.h>

struct scav_thread_dump {
  vector entries;
  size_t index; // In `dumps`.
};

typedef struct management {
  slot_store objects;
  slot_store dumped_values;
  pthread_mutex_t lock;                 // Guards the rest.
  void *parts[SCAV_MANAGED_PART_COUNT]; // Entries of `objects`, or NULL.
  vector dumps;
} management;

void *management_create(scav_heap *heap) {
  management *store = allocate_store(sizeof *store);
  if (!store) return NULL;
  slot_store_init(&store->objects, heap,
                  (slot_store_spec){.name = "pools and collectors",
                                    .kind = SCAV_ROOTS_MANAGEMENT,
                                    .entry_bytes = WORD_BYTES,
                                    .holds_objects = true});
  slot_store_init(&store->dumped_values, heap,
                  (slot_store_spec){.name = "thread dumps",
                                    .kind = SCAV_ROOTS_MANAGEMENT,
                                    .entry_bytes = WORD_BYTES});
  pthread_mutex_init(&store->lock, NULL);
  return store;
}

static void destroy_dump(scav_thread_dump *dump) {
  vector_destroy(&dump->entries);
  free(dump);
}

void management_destroy(void *opaque) {
  management *store = opaque;
  for (size_t i = 0; i < store->dumps.count; i++) destroy_dump(store->dumps.items[i]);
  vector_destroy(&store->dumps);
  slot_store_destroy(&store->objects);
  slot_store_destroy(&store->dumped_values);
  free(store);
}

static management *management_for(scav_thread *thread, const char *call) {
  return store_for_call(thread, SCAV_ROOTS_MANAGEMENT, call);
}

static management *lock_for_part(scav_thread *thread, scav_managed_part part, const char *call) {
  management *store = management_for(thread, call);
  if ((unsigned)part >= SCAV_MANAGED_PART_COUNT)
    fatal("%s was given %d, which is not a scav_managed_part", call, (int)part);
  pthread_mutex_lock(&store->lock);
  return store;
}

static void *unlock_with_object(management *store, scav_managed_part part) {
  void *object = store->parts[part] ? (void *)slot_store_get(store->parts[part]) : NULL;
  pthread_mutex_unlock(&store->lock);
  return object;
}

void *scav_management_get(scav_thread *thread, scav_managed_part part) {
  return unlock_with_object(lock_for_part(thread, part, __func__), part);
}

void *scav_management_install(scav_thread *thread, scav_managed_part part, void *object) {
  management *store = lock_for_part(thread, part, __func__);
  if (!store->parts[part] && object)
    store->parts[part] = slot_store_add(&store->objects, mutator_from(thread), (address)object);
  return unlock_with_object(store, part);
}

void scav_management_remove(scav_thread *thread, scav_managed_part part) {
  management *store = lock_for_part(thread, part, __func__);
  if (store->parts[part]) slot_store_free(mutator_from(thread), store->parts[part]);
  store->parts[part] = NULL;
  pthread_mutex_unlock(&store->lock);
}

scav_thread_dump *scav_thread_dump_new(scav_thread *thread) {
  management *store = management_for(thread, __func__);
  scav_thread_dump *dump = calloc(1, sizeof *dump);
  if (!dump) return NULL;
  pthread_mutex_lock(&store->lock);
  dump->index = store->dumps.count;
  bool listed = vector_push(&store->dumps, dump);
  pthread_mutex_unlock(&store->lock);
  if (listed) return dump;
  free(dump);
  return NULL;
}

bool scav_thread_dump_add(scav_thread *thread, scav_thread_dump *dump, scav_value value) {
  management *store = management_for(thread, __func__);
  if (!vector_reserve(&dump->entries, dump->entries.count + 1)) return false;
  void *entry = slot_store_add(&store->dumped_values, mutator_from(thread), value);
  return entry && vector_push(&dump->entries, entry);
}

size_t scav_thread_dump_count(const scav_thread_dump *dump) { return dump->entries.count; }

scav_value scav_thread_dump_get(const scav_thread_dump *dump, size_t index) {
  if (index >= dump->entries.count)
    fatal("scav_thread_dump_get was given the index %zu in a dump of %zu values", index,
          dump->entries.count);
  return slot_store_get(dump->entries.items[index]);
}

void scav_thread_dump_free(scav_thread *thread, scav_thread_dump *dump) {
  management *store = management_for(thread, __func__);
  if (!dump) return;
  pthread_mutex_lock(&store->lock);
  ((scav_thread_dump *)vector_remove_at(&store->dumps, dump->index))->index = dump->index;
  pthread_mutex_unlock(&store->lock);
  for (size_t i = 0; i < dump->entries.count; i++)
    slot_store_free(mutator_from(thread), dump->entries.items[i]);
  destroy_dump(dump);
}
