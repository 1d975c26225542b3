#include "roots/management.h"

#include "core/error.h"
#include "core/thread/store_lock.h"
#include "roots/slot_store.h"

#include <scav/management.h>

struct scav_thread_dump {
  vector entries;
  size_t index; // In `dumps`.
};

typedef struct management {
  slot_store objects;
  slot_store dumped_values;
  pthread_mutex_t lock;                 // For changing the rest.
  void *parts[SCAV_MANAGED_PART_COUNT]; // Entries of `objects`, or NULL. None is ever freed.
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

static management *management_of_part(scav_thread *thread, scav_managed_part part,
                                      const char *call) {
  management *store = management_for(thread, call);
  if ((unsigned)part >= SCAV_MANAGED_PART_COUNT)
    fatal("%s was given %d, which is not a scav_managed_part", call, (int)part);
  return store;
}

static void *object_of(const management *store, scav_managed_part part) {
  // Pairs with the release in scav_management_install.
  const void *entry = __atomic_load_n(&store->parts[part], __ATOMIC_ACQUIRE);
  return entry ? (void *)slot_store_get(entry) : NULL;
}

void *scav_management_get(scav_thread *thread, scav_managed_part part) {
  return object_of(management_of_part(thread, part, __func__), part);
}

void *scav_management_install(scav_thread *thread, scav_managed_part part, void *object) {
  management *store = management_of_part(thread, part, __func__);
  store_lock(&store->lock);
  if (!store->parts[part] && object) {
    void *entry = slot_store_add(&store->objects, mutator_from(thread), (address)object);
    // Pairs with object_of.
    __atomic_store_n(&store->parts[part], entry, __ATOMIC_RELEASE);
  } else if (object && !object_of(store, part)) {
    slot_store_set(mutator_from(thread), store->parts[part], (address)object);
  }
  void *installed = object_of(store, part);
  store_unlock(&store->lock);
  return installed;
}

void scav_management_remove(scav_thread *thread, scav_managed_part part) {
  management *store = management_of_part(thread, part, __func__);
  store_lock(&store->lock);
  if (store->parts[part]) slot_store_set(mutator_from(thread), store->parts[part], 0);
  store_unlock(&store->lock);
}

scav_thread_dump *scav_thread_dump_new(scav_thread *thread) {
  management *store = management_for(thread, __func__);
  scav_thread_dump *dump = calloc(1, sizeof *dump);
  if (!dump) return NULL;
  store_lock(&store->lock);
  dump->index = store->dumps.count;
  bool listed = vector_push(&store->dumps, dump);
  store_unlock(&store->lock);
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
  store_lock(&store->lock);
  ((scav_thread_dump *)vector_remove_at(&store->dumps, dump->index))->index = dump->index;
  store_unlock(&store->lock);
  for (size_t i = 0; i < dump->entries.count; i++)
    slot_store_free(mutator_from(thread), dump->entries.items[i]);
  destroy_dump(dump);
}
