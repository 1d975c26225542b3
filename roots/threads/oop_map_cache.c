#include "roots/threads/oop_map_cache.h"

#include "core/error.h"
#include "core/os/memory.h"
#include "core/thread/store_lock.h"
#include "roots/threads/stack_scan.h"
#include "roots/threads/threads.h"

#include <string.h>

enum { BUCKET_BITS = 13, ARENA_WORDS = 1 << 20, CELL_SLOTS = 64 };

typedef struct derived_pair {
  uint32_t derived;
  uint32_t base;
} derived_pair;

struct scav_oop_map {
  const struct scav_oop_map *next; // In its bucket.
  const void *method;
  uintptr_t position;
  uint32_t cell_count;
  uint32_t pair_count;
  uint64_t *cells; // A bit for each slot.
  derived_pair *pairs;
};

typedef struct oop_map_memory {
  const scav_oop_map *buckets[1 << BUCKET_BITS];
  // The map that the VM is filling.
  derived_pair pairs[SCAV_OOP_MAP_DERIVED];
  uint64_t cells[SCAV_OOP_MAP_SLOTS / CELL_SLOTS];
  word arena[ARENA_WORDS];
} oop_map_memory;

bool scav_oop_maps_set(scav_thread *thread, scav_oop_map_fn compute, void *data) {
  mutator_check_running(mutator_from(thread), __func__);
  oop_map_cache *cache = &thread_roots_of(thread->heap)->oop_maps;
  store_lock(&cache->lock);
  if (!cache->memory) cache->memory = os_map(sizeof *cache->memory);
  bool ready = cache->memory != NULL;
  cache->compute = ready ? compute : NULL;
  cache->data = data;
  store_unlock(&cache->lock);
  scav_oop_maps_forget(thread->heap);
  return ready;
}

// Relaxed: a frame of the method that takes the address is seen only after its thread has stopped.
void scav_oop_maps_forget(scav_heap *heap) {
  STORE_RELAXED(&thread_roots_of(heap)->oop_maps.stale, true);
}

void oop_map_cache_prepare(oop_map_cache *cache) {
  if (!LOAD_RELAXED(&cache->stale)) return;
  STORE_RELAXED(&cache->stale, false);
  if (cache->used_words > 0) memset(cache->memory->buckets, 0, sizeof cache->memory->buckets);
  cache->used_words = 0;
}

void oop_map_cache_destroy(oop_map_cache *cache) {
  if (cache->memory) os_unmap(cache->memory, sizeof *cache->memory);
}

static void check_slot(size_t slot) {
  if (slot >= SCAV_OOP_MAP_SLOTS)
    fatal("an oop map was given slot %zu, but a frame has at most %d", slot, SCAV_OOP_MAP_SLOTS);
}

void scav_oop_map_add(scav_oop_map *map, size_t slot) {
  check_slot(slot);
  while (map->cell_count <= slot / CELL_SLOTS) map->cells[map->cell_count++] = 0;
  map->cells[slot / CELL_SLOTS] |= (uint64_t)1 << (slot % CELL_SLOTS);
}

void scav_oop_map_add_derived(scav_oop_map *map, size_t derived, size_t base) {
  check_slot(derived);
  scav_oop_map_add(map, base);
  for (size_t i = 0; i < map->pair_count; i++) {
    if (map->pairs[i].derived != derived) continue;
    if (map->pairs[i].base != base) fatal("an oop map gives slot %zu two bases", derived);
    return;
  }
  if (map->pair_count == SCAV_OOP_MAP_DERIVED)
    fatal("an oop map was given more than %d derived pointers", SCAV_OOP_MAP_DERIVED);
  map->pairs[map->pair_count++] = (derived_pair){(uint32_t)derived, (uint32_t)base};
}

static scav_oop_map compute_map(const oop_map_cache *cache, const void *method,
                                uintptr_t position) {
  scav_oop_map map = {.method = method,
                      .position = position,
                      .cells = cache->memory->cells,
                      .pairs = cache->memory->pairs};
  cache->compute(&map, method, position, cache->data);
  for (size_t i = 0; i < map.pair_count; i++) {
    size_t slot = map.pairs[i].derived;
    if (slot / CELL_SLOTS < map.cell_count &&
        (map.cells[slot / CELL_SLOTS] >> slot % CELL_SLOTS & 1))
      fatal("an oop map has slot %zu both as a reference and as a derived pointer", slot);
  }
  return map;
}

static const scav_oop_map **bucket_of(const oop_map_cache *cache, const void *method,
                                      uintptr_t position) {
  const uint64_t golden = 0x9e3779b97f4a7c15U;
  return &cache->memory
              ->buckets[((address)method * golden + position) * golden >> (64 - BUCKET_BITS)];
}

static const scav_oop_map *find(const oop_map_cache *cache, const void *method,
                                uintptr_t position) {
  // Pairs with the release in `keep`.
  const scav_oop_map *map = __atomic_load_n(bucket_of(cache, method, position), __ATOMIC_ACQUIRE);
  while (map && (map->method != method || map->position != position)) map = map->next;
  return map;
}

// Copies a new map into the cache, if there is room.
static void keep(oop_map_cache *cache, const scav_oop_map *map) {
  size_t words = sizeof *map / WORD_BYTES + map->cell_count + map->pair_count;
  if (words > ARENA_WORDS - cache->used_words) {
    STORE_RELAXED(&cache->stale, true);
    return;
  }
  const scav_oop_map **bucket = bucket_of(cache, map->method, map->position);
  scav_oop_map *kept = (scav_oop_map *)&cache->memory->arena[cache->used_words];
  cache->used_words += words;
  *kept = *map;
  kept->next = *bucket;
  kept->cells = memcpy(kept + 1, map->cells, map->cell_count * sizeof *map->cells);
  kept->pairs =
      memcpy(kept->cells + map->cell_count, map->pairs, map->pair_count * sizeof *map->pairs);
  // Pairs with `find`.
  __atomic_store_n(bucket, kept, __ATOMIC_RELEASE);
}

ALWAYS_INLINE void visit_cell(scav_visitor *visit, uint64_t bits, scav_slot *slots, size_t count) {
  for (; bits && lowest_bit(bits) < count; bits &= bits - 1)
    scav_visit_slot(visit, &slots[lowest_bit(bits)]);
}

static NOINLINE void visit_mapped(scav_visitor *visit, const scav_oop_map *map, scav_slot *slots,
                                  size_t count) {
  for (size_t i = 0; i < map->pair_count; i++) {
    derived_pair pair = map->pairs[i];
    if (pair.derived >= count) continue;
    if (pair.base >= count)
      fatal("slot %u of a frame of %zu slots is derived from slot %u", pair.derived, count,
            pair.base);
    scav_visit_derived(visit, &slots[pair.derived], slots[pair.base]);
  }
  for (size_t first = 0; first < min_size(count, (size_t)map->cell_count * CELL_SLOTS);
       first += CELL_SLOTS)
    visit_cell(visit, map->cells[first / CELL_SLOTS], slots + first, count - first);
}

static NOINLINE void visit_uncached(scav_walk *walk, scav_slot *slots, size_t count,
                                    const void *method, uintptr_t position) {
  oop_map_cache *cache = walk->oop_maps;
  if (!cache->compute) fatal("scav_frame_mapped was called before scav_oop_maps_set");
  store_lock(&cache->lock);
  const scav_oop_map *map = find(cache, method, position);
  if (!map) {
    scav_oop_map computed = compute_map(cache, method, position);
    keep(cache, &computed);
    visit_mapped(&walk->visit->head, &computed, slots, count);
  }
  store_unlock(&cache->lock);
  if (map) visit_mapped(&walk->visit->head, map, slots, count);
}

void scav_frame_mapped(scav_walk *walk, void *first_slot, size_t count, const void *method,
                       uintptr_t position) {
  prefetch_frames(walk, (address)first_slot);
  const scav_oop_map *map = walk->oop_maps->compute ? find(walk->oop_maps, method, position) : NULL;
  scav_visitor *visit = &walk->visit->head;
  if (UNLIKELY(!map)) {
    visit_uncached(walk, first_slot, count, method, position);
  } else if (LIKELY(map->cell_count == 1 && map->pair_count == 0)) {
    visit_cell(visit, map->cells[0], first_slot, count);
  } else {
    visit_mapped(visit, map, first_slot, count);
  }
}
