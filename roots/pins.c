#include "roots/pins.h"

#include "core/address_map.h"
#include "core/error.h"
#include "core/heap.h"
#include "roots/root_set.h"

#include <scav/object.h>

enum { ENTRIES_PER_PART = 4096 };

// The header's bit tells collections to leave an object alone; the table counts its pins.
typedef struct pins {
  root_source source;
  pthread_mutex_t lock;
  address_map counts;
} pins;

static pins *pins_of(const scav_thread *thread) {
  return thread->heap->roots->stores[SCAV_ROOTS_JNI_HANDLES];
}

static size_t split(root_source *source, bool young_only) {
  (void)young_only;
  const address_map *counts = &CONTAINER_OF(source, pins, source)->counts;
  return counts->count ? divide_up(counts->capacity, ENTRIES_PER_PART) : 0;
}

static void scan(root_source *source, visitor *visit, size_t part) {
  const address_map *counts = &CONTAINER_OF(source, pins, source)->counts;
  size_t end = min_size(counts->capacity, (part + 1) * ENTRIES_PER_PART);
  for (size_t i = part * ENTRIES_PER_PART; i < end; i++)
    if (counts->entries[i].key)
      scav_visit_pointer(&visit->head, (void *)counts->entries[i].key, NULL);
}

void *pins_create(scav_heap *heap) {
  static const root_source_ops ops = {split, scan, NULL};
  pins *store = malloc(sizeof *store);
  if (!store) return NULL;
  *store = (pins){.source = {.ops = &ops, .name = "pins", .kind = SCAV_ROOTS_JNI_HANDLES},
                  .lock = PTHREAD_MUTEX_INITIALIZER};
  if (root_set_add(heap->roots, &store->source)) return store;
  free(store);
  return NULL;
}

void pins_destroy(void *store) {
  address_map_destroy(&((pins *)store)->counts);
  free(store);
}

bool scav_pin(scav_thread *thread, void *object) {
  mutator_check_running(mutator_from(thread), __func__);
  if (scav_space_of(thread->heap, object) == SCAV_OUTSIDE_HEAP) return true;
  pins *store = pins_of(thread);
  pthread_mutex_lock(&store->lock);
  address_map_entry *entry = address_map_insert(&store->counts, (address)object);
  // Atomic, since another thread may be setting the hash. The next stop orders it for the workers.
  if (entry && entry->value++ == 0)
    __atomic_fetch_or(header_of((address)object), HEADER_PINNED, __ATOMIC_RELAXED);
  pthread_mutex_unlock(&store->lock);
  return entry != NULL;
}

void scav_unpin(scav_thread *thread, void *object) {
  mutator_check_running(mutator_from(thread), __func__);
  scav_space space = scav_space_of(thread->heap, object);
  if (space == SCAV_OUTSIDE_HEAP) return;
  pins *store = pins_of(thread);
  pthread_mutex_lock(&store->lock);
  address_map_entry *entry = address_map_find(&store->counts, (address)object);
  if (!entry) fatal("scav_unpin was given %p, which is not pinned", object);
  if (--entry->value == 0) {
    address_map_remove(&store->counts, entry);
    if (space != SCAV_NON_MOVING_SPACE)
      __atomic_fetch_and(header_of((address)object), ~(word)HEADER_PINNED, __ATOMIC_RELAXED);
  }
  pthread_mutex_unlock(&store->lock);
}
