// The mutators' side of the slot store: its memory, and the lists of blocks.
#include "core/heap.h"
#include "core/os/memory.h"
#include "core/thread/store_lock.h"
#include "roots/slot_blocks.h"

#include <string.h>

enum {
  BLOCKS_PER_SLAB = SLAB_BYTES / SLOT_BLOCK_BYTES,
  SLAB_NUMBERS = SLOT_NUMBERS / NUMBERS_PER_SLAB,
  CACHE_BATCH = SLOT_CACHE_ENTRIES / 2
};

void *allocate_store(size_t bytes) {
  bytes = align_up(bytes, CACHE_LINE_BYTES);
  void *store = aligned_alloc(CACHE_LINE_BYTES, bytes);
  return store ? memset(store, 0, bytes) : NULL;
}

void slot_store_init(slot_store *store, scav_heap *heap, slot_store_spec spec) {
  // Relaxed: the number only has to be unique.
  size_t cache_index = __atomic_fetch_add(&heap->roots->slot_stores, 1, __ATOMIC_RELAXED);
  *store = (slot_store){.spec = spec,
                        .cache_index = cache_index,
                        .heap = heap,
                        .source = {.name = spec.name,
                                   .kind = spec.kind,
                                   .strength = spec.weak ? WEAK_ROOTS : EXACT_ROOTS},
                        .lock = PTHREAD_MUTEX_INITIALIZER};
}

static extent slab_extent(const void *slab) {
  return (extent){(address)slab, (address)slab + SLAB_BYTES};
}

void slot_store_destroy(slot_store *store) {
  for (size_t i = 0; i < store->slabs.count; i++) os_release(slab_extent(store->slabs.items[i]));
  for (size_t set = 0; set < SLOT_SET_COUNT; set++) vector_destroy(&store->lists[set]);
  vector_destroy(&store->slabs);
  vector_destroy(&store->blocks);
  vector_destroy(&store->scanning);
  free(store->slabs_by_number);
}

void slot_block_enlist(slot_block *block, slot_set set) {
  if (LOAD_RELAXED(&block->listed[set])) return;
  STORE_RELAXED(&block->listed[set], true);
  vector *list = &block->store->lists[set];
  // Relaxed: the lock, or the end of the round, orders this before any reader of the items.
  list->items[__atomic_fetch_add(&list->count, 1, __ATOMIC_RELAXED)] = block;
}

// The functions from here to release_slab need the lock.

// SLAB_NUMBERS if there is none.
static size_t find_slab_number(slot_store *store) {
  if (!store->slabs_by_number) store->slabs_by_number = calloc(SLAB_NUMBERS, sizeof(address));
  if (!store->slabs_by_number) return SLAB_NUMBERS;
  size_t number = 0;
  while (number < SLAB_NUMBERS && store->slabs_by_number[number]) number++;
  return number;
}

static bool add_slab(slot_store *store) {
  size_t number = store->spec.numbered ? find_slab_number(store) : 0;
  if (number == SLAB_NUMBERS) return false;
  size_t blocks = (store->slabs.count + 1) * BLOCKS_PER_SLAB;
  for (size_t set = 0; set < SLOT_SET_COUNT; set++)
    if (!vector_reserve(&store->lists[set], blocks)) return false;
  if (!vector_reserve(&store->blocks, blocks) || !vector_reserve(&store->scanning, blocks))
    return false;
  extent slab = os_reserve(SLAB_BYTES);
  if (extent_is_empty(slab) || !os_make_accessible(slab) ||
      !vector_push(&store->slabs, word_at(slab.start))) {
    os_release(slab);
    return false;
  }
  os_advise_huge_pages(slab, store->slabs.count > 1);
  ((slot_block *)slab.start)->slab_number = number;
  if (store->spec.numbered) store->slabs_by_number[number] = slab.start;
  return true;
}

static bool add_block(slot_store *store) {
  if (!store->source.ops) {
    store->source.ops = &slot_store_ops;
    if (!root_set_add(store->heap->roots, &store->source)) {
      store->source.ops = NULL;
      return false;
    }
  }
  // Every slab but the last is wholly cut into blocks.
  size_t cut = store->blocks.count % BLOCKS_PER_SLAB;
  if (cut == 0 && !add_slab(store)) return false;
  char *slab = store->slabs.items[store->slabs.count - 1];
  slot_block *block = (slot_block *)(slab + cut * SLOT_BLOCK_BYTES);
  block->store = store;
  store->blocks.items[store->blocks.count++] = block;
  extent entries = slot_block_entries(block);
  for (address at = entries.start; at < entries.end; at += store->spec.entry_bytes) {
    *word_at(at) = (address)block;
    *slot_cell(word_at(at), FREE_SLOTS) |= slot_bit(word_at(at));
  }
  slot_block_enlist(block, FREE_SLOTS);
  return true;
}

static size_t take_from_set(slot_store *store, slot_set set, void **entries, size_t most) {
  vector *list = &store->lists[set];
  size_t count = 0;
  while (list->count > 0) {
    slot_block *block = list->items[list->count - 1];
    for (size_t cell = 0; cell < SLOT_BITMAP_WORDS; cell++) {
      for (uint64_t *bits = &block->bits[set][cell]; *bits; *bits &= *bits - 1) {
        if (count == most) return count;
        entries[count++] = slot_block_entry(block, cell, *bits);
      }
    }
    block->listed[set] = false;
    STORE_RELAXED(&list->count, list->count - 1);
  }
  return count;
}

// Drops the items that lie in `slab`, and keeps the order of the rest.
static void forget_slab(vector *list, const slot_block *slab) {
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++)
    if (slab_of(list->items[i]) != slab) list->items[kept++] = list->items[i];
  STORE_RELAXED(&list->count, kept);
}

static void release_slab(slot_store *store, const slot_block *slab) {
  for (size_t set = 0; set < SLOT_SET_COUNT; set++) forget_slab(&store->lists[set], slab);
  forget_slab(&store->blocks, slab);
  forget_slab(&store->slabs, slab);
  if (store->spec.numbered) store->slabs_by_number[slab->slab_number] = 0;
  os_release(slab_extent(slab));
}

void slot_blocks_give_back(void *const *entries, size_t count) {
  slot_store *store = slot_block_of(entries[0])->store;
  store_lock(&store->lock);
  for (size_t i = 0; i < count; i++) {
    slot_set_add(entries[i], FREE_SLOTS);
    slot_block *slab = slab_of(entries[i]);
    // The last slab stays, so that a store at the edge of one does not map and unmap it by turns.
    if (--slab->slab_taken == 0 && slab != store->slabs.items[store->slabs.count - 1])
      release_slab(store, slab);
  }
  STORE_RELAXED(&store->taken, store->taken - count);
  store_unlock(&store->lock);
}

void *slot_store_refill(slot_store *store, mutator *thread) {
  slot_cache *cache = thread_slot_cache_ensure(thread, store->cache_index);
  if (!cache) return NULL;
  void *batch[CACHE_BATCH];
  size_t count = 0;
  store_lock(&store->lock);
  if (store->lists[FREE_SLOTS].count > 0 || add_block(store))
    count = take_from_set(store, FREE_SLOTS, batch, CACHE_BATCH);
  for (size_t i = 0; i < count; i++) slab_of(batch[i])->slab_taken++;
  STORE_RELAXED(&store->taken, store->taken + count);
  store_unlock(&store->lock);
  if (count == 0) return NULL;
  // Reversed, so that they are used in the order of their addresses.
  while (--count > 0) cache->entries[cache->count++] = batch[count];
  return batch[0];
}

void slot_store_flush(slot_store *store, mutator *thread, void *entry) {
  slot_cache *cache = thread_slot_cache_ensure(thread, store->cache_index);
  if (!cache) {
    slot_blocks_give_back(&entry, 1);
    return;
  }
  if (cache->count == SLOT_CACHE_ENTRIES) {
    slot_blocks_give_back(cache->entries, CACHE_BATCH);
    cache->count -= CACHE_BATCH;
    memmove(cache->entries, cache->entries + CACHE_BATCH, cache->count * sizeof *cache->entries);
  }
  cache->entries[cache->count++] = entry;
}

void slot_store_remember(void *entry) {
  slot_block *block = slot_block_of(entry);
  // Relaxed: only a pause acts on the bit or the list, and stopping this thread orders both.
  __atomic_fetch_or(slot_cell(entry, YOUNG_SLOTS), slot_bit(entry), __ATOMIC_RELAXED);
  if (LOAD_RELAXED(&block->listed[YOUNG_SLOTS])) return;
  store_lock(&block->store->lock);
  slot_block_enlist(block, YOUNG_SLOTS);
  store_unlock(&block->store->lock);
}

static void clear_locked(void *entry, address object, void *unused) {
  (void)unused;
  if (!object) return;
  STORE_RELAXED((word *)entry, 0);
  slot_set_add(entry, CLEARED_SLOTS);
}

void slot_store_clear_all(slot_store *store) { slot_store_for_each(store, clear_locked, NULL); }

void slot_store_clear(void *entry) {
  slot_store *store = slot_block_of(entry)->store;
  store_lock(&store->lock);
  clear_locked(entry, slot_store_get(entry), NULL);
  store_unlock(&store->lock);
}

size_t slot_store_take_cleared(slot_store *store, void **entries, size_t most) {
  store_lock(&store->lock);
  size_t count = take_from_set(store, CLEARED_SLOTS, entries, most);
  store_unlock(&store->lock);
  return count;
}

void slot_store_for_each(slot_store *store, void (*each)(void *entry, address object, void *data),
                         void *data) {
  store_lock(&store->lock);
  for (size_t i = 0; i < store->blocks.count; i++) {
    const slot_block *block = store->blocks.items[i];
    extent entries = slot_block_entries(block);
    for (address at = entries.start; at < entries.end; at += store->spec.entry_bytes) {
      address object = slot_store_get(word_at(at));
      if (object && object != (address)block) each(word_at(at), object, data);
    }
  }
  store_unlock(&store->lock);
}
