#include "roots/universe.h"

#include "core/address_map.h"
#include "core/error.h"
#include "core/heap.h"
#include "core/thread/store_lock.h"
#include "roots/root_set.h"

enum { RANGES_PER_PART = 1024 };

typedef struct global_range {
  void *first_slot;
  size_t count;
  size_t index;              // In `ranges`.
  struct global_range *twin; // Another that starts at the same slot.
} global_range;

typedef struct universe {
  root_source source;
  pthread_mutex_t lock;
  vector ranges;
  address_map by_start;
} universe;

static universe *universe_of(const scav_thread *thread) {
  return thread->heap->roots->stores[SCAV_ROOTS_UNIVERSE];
}

static size_t split(root_source *source, bool young_only) {
  (void)young_only;
  return divide_up(CONTAINER_OF(source, universe, source)->ranges.count, RANGES_PER_PART);
}

static void scan(root_source *source, visitor *visit, size_t part) {
  const vector *ranges = &CONTAINER_OF(source, universe, source)->ranges;
  size_t end = min_size(ranges->count, (part + 1) * RANGES_PER_PART);
  for (size_t i = part * RANGES_PER_PART; i < end; i++) {
    const global_range *range = ranges->items[i];
    scav_visit_range(&visit->head, range->first_slot, range->count);
  }
}

void *universe_create(scav_heap *heap) {
  static const root_source_ops ops = {split, scan, NULL};
  universe *store = malloc(sizeof *store);
  if (!store) return NULL;
  *store = (universe){.source = {.ops = &ops,
                                 .name = "globals",
                                 .kind = SCAV_ROOTS_UNIVERSE,
                                 .strength = PLAIN_ROOTS},
                      .lock = PTHREAD_MUTEX_INITIALIZER};
  if (root_set_add(heap->roots, &store->source)) return store;
  free(store);
  return NULL;
}

void universe_destroy(void *store) {
  universe *globals = store;
  for (size_t i = 0; i < globals->ranges.count; i++) free(globals->ranges.items[i]);
  vector_destroy(&globals->ranges);
  address_map_destroy(&globals->by_start);
  free(store);
}

bool scav_globals_add(scav_thread *thread, void *first_slot, size_t count) {
  mutator_check_running(mutator_from(thread), __func__);
  if (count == 0) return true;
  if (!first_slot || (address)first_slot % WORD_BYTES)
    fatal("scav_globals_add was given %p, which is not an aligned slot", first_slot);
  universe *store = universe_of(thread);
  global_range *range = malloc(sizeof *range);
  if (!range) return false;
  store_lock(&store->lock);
  address_map_entry *entry = vector_reserve(&store->ranges, store->ranges.count + 1)
                                 ? address_map_insert(&store->by_start, (address)first_slot)
                                 : NULL;
  if (entry) {
    *range = (global_range){first_slot, count, store->ranges.count, (global_range *)entry->value};
    entry->value = (uintptr_t)range;
    store->ranges.items[store->ranges.count++] = range;
  } else {
    free(range);
  }
  store_unlock(&store->lock);
  return entry != NULL;
}

static global_range *unlink_range(universe *store, address first_slot, size_t count) {
  address_map_entry *entry = address_map_find(&store->by_start, first_slot);
  if (!entry) return NULL;
  global_range *first = (global_range *)entry->value;
  global_range **link = &first;
  while (*link && (*link)->count != count) link = &(*link)->twin;
  global_range *range = *link;
  if (!range) return NULL;
  *link = range->twin;
  entry->value = (uintptr_t)first;
  if (!first) address_map_remove(&store->by_start, entry);
  global_range *moved = vector_remove_at(&store->ranges, range->index);
  moved->index = range->index;
  return range;
}

bool scav_globals_remove(scav_thread *thread, void *first_slot, size_t count) {
  mutator_check_running(mutator_from(thread), __func__);
  if (count == 0) return true;
  universe *store = universe_of(thread);
  store_lock(&store->lock);
  global_range *range = unlink_range(store, (address)first_slot, count);
  store_unlock(&store->lock);
  bool found = range != NULL;
  free(range);
  return found;
}
