// The slot store: roots with stable addresses, of which a scavenge visits only the young.
//
// An entry is a slot followed by whatever its client keeps beside it. Entries lie in aligned
// blocks, each with a bit for every slot that may refer to a young object, and the store lists the
// blocks that have such a bit. Threads take and return entries through caches of their own.
//
// Every call but slot_store_init and slot_store_destroy is for running mutators, so a pause has
// the store to itself. None is a safepoint. A store lives as long as its heap.
#ifndef ROOTS_SLOT_STORE_H
#define ROOTS_SLOT_STORE_H

#include "core/heap.h"
#include "core/os/memory.h"
#include "roots/root_set.h"
#include "roots/thread_stores.h"

enum {
  SLOT_BLOCK_BYTES = 4096,
  SLOT_BITMAP_WORDS = SLOT_BLOCK_BYTES / WORD_BYTES / 64,
  MAX_ENTRY_BYTES = 1280,
  SLOT_NUMBERS = 1 << 29,
  BYTES_PER_SLOT_NUMBER = 16
};

// Blocks are cut from slabs, so that a large store lies in huge pages.
#define SLAB_BYTES HUGE_PAGE_BYTES
#define NUMBERS_PER_SLAB (SLAB_BYTES / BYTES_PER_SLOT_NUMBER)

typedef struct slot_store_spec {
  const char *name;
  scav_root_kind kind;
  bool weak;
  size_t entry_bytes; // With the slot, in whole words. A multiple of 16 aligns entries to 16.
  // Slots hold untagged addresses, not values in the heap's encoding, and zero once cleared. The
  // client must then collect cleared entries with slot_store_take_cleared.
  bool holds_objects;
  // Optional, with holds_objects: a pause that meets an entry for which this is true clears it.
  bool (*is_idle)(const void *entry);
  // Optional, in a strong store: called just before that, while no object is moving. Unless
  // `alone`, workers may be marking.
  void (*on_idle)(const void *entry, bool alone);
  bool numbered; // Its entries, which are aligned to 16, have a slot_number. That limits its size.
} slot_store_spec;

// A block has a bitmap for each of these, and is on the store's list while that has a bit.
typedef enum slot_set { YOUNG_SLOTS, FREE_SLOTS, CLEARED_SLOTS, SLOT_SET_COUNT } slot_set;

typedef struct slot_store {
  slot_store_spec spec;
  size_t cache_index; // Among each thread's caches.
  scav_heap *heap;
  root_source source;       // Added with the first block.
  address *slabs_by_number; // If it is numbered. Zero for a number that is free.

  _Alignas(CACHE_LINE_BYTES) pthread_mutex_t lock;
  size_t taken; // Entries in use or in threads' caches.
  vector slabs;
  vector blocks;
  // These have room for every block, so that a pause can add to them.
  vector lists[SLOT_SET_COUNT];
  vector scanning; // The young list as the current scavenge found it.
} slot_store;

typedef struct slot_block {
  uint64_t bits[SLOT_SET_COUNT][SLOT_BITMAP_WORDS]; // A bit for each word of the block.
  slot_store *store;
  bool listed[SLOT_SET_COUNT];
  size_t slab_taken;  // In a slab's first block: the entries taken from the whole slab,
  size_t slab_number; // and its index in slabs_by_number.
  _Alignas(CACHE_LINE_BYTES) word entries[];
} slot_block;

// Allocates nothing. `store` needs its type's alignment: see allocate_store.
void slot_store_init(slot_store *store, scav_heap *heap, slot_store_spec spec);
// Also accepts a zeroed store.
void slot_store_destroy(slot_store *store);

// Zeroed memory, to be freed with free, for a struct that holds slot stores. NULL if there is none.
void *allocate_store(size_t bytes);

// How a public call starts: it gives the kind's store, or aborts in a blocking region.
static inline void *store_for_call(scav_thread *thread, scav_root_kind kind, const char *call) {
  if (UNLIKELY(mutator_from(thread)->blocking_depth > 0))
    mutator_check_running(mutator_from(thread), call);
  return thread->heap->roots->stores[kind];
}

static inline slot_block *slot_block_of(const void *entry) {
  return (slot_block *)align_down((address)entry, SLOT_BLOCK_BYTES);
}
static inline slot_block *slab_of(const void *inside) {
  return (slot_block *)align_down((address)inside, SLAB_BYTES);
}
static inline size_t slot_word_index(const void *entry) {
  return (address)entry % SLOT_BLOCK_BYTES / WORD_BYTES;
}
static inline uint64_t *slot_cell(const void *entry, slot_set set) {
  return &slot_block_of(entry)->bits[set][slot_word_index(entry) / 64];
}
static inline uint64_t slot_bit(const void *entry) {
  return (uint64_t)1 << (slot_word_index(entry) % 64);
}

// A short name for an entry of a numbered store, below SLOT_NUMBERS, and the way back.
static inline uint32_t slot_number(const void *entry) {
  return (uint32_t)(slab_of(entry)->slab_number * NUMBERS_PER_SLAB +
                    (address)entry % SLAB_BYTES / BYTES_PER_SLOT_NUMBER);
}
static inline void *slot_store_entry(const slot_store *store, uint32_t number) {
  return word_at(store->slabs_by_number[number / NUMBERS_PER_SLAB] +
                 number % NUMBERS_PER_SLAB * BYTES_PER_SLOT_NUMBER);
}

// A free slot holds the address of its block, which no client has a reason to store.
static inline bool slot_is_free(const void *entry) {
  return LOAD_RELAXED((const word *)entry) == (address)slot_block_of(entry);
}

// The slow paths of the three calls below.
void *slot_store_refill(slot_store *store, mutator *thread);
void slot_store_flush(slot_store *store, mutator *thread, void *entry);
void slot_store_remember(void *entry);

// Returns an entry, or NULL if out of memory. It counts as free until the caller, having filled in
// the rest, calls slot_store_set.
static inline void *slot_store_allocate(slot_store *store, mutator *thread) {
  slot_cache *cache = thread_slot_cache(thread, store->cache_index);
  if (UNLIKELY(!cache || cache->count == 0)) return slot_store_refill(store, thread);
  return cache->entries[--cache->count];
}

// Any thread may free an entry, but not one that awaits slot_store_take_cleared.
static inline void slot_store_free(mutator *thread, void *entry) {
  slot_block *block = slot_block_of(entry);
  STORE_RELAXED((word *)entry, (address)block);
  slot_cache *cache = thread_slot_cache(thread, block->store->cache_index);
  if (UNLIKELY(!cache || cache->count == SLOT_CACHE_ENTRIES)) {
    slot_store_flush(block->store, thread, entry);
  } else {
    cache->entries[cache->count++] = entry;
  }
}

// The barrier, for `value` put into the entry's slot by other means.
static inline void slot_store_barrier(const mutator *thread, void *entry, scav_value value) {
  const scav_thread *head = &thread->head;
  if ((value & head->address_mask) - head->target_start < head->target_size &&
      !(LOAD_RELAXED(slot_cell(entry, YOUNG_SLOTS)) & slot_bit(entry)))
    slot_store_remember(entry);
}

static inline void slot_store_set(const mutator *thread, void *entry, scav_value value) {
  // Release: pairs with slot_store_get, whose caller may read the entry and the object.
  __atomic_store_n((word *)entry, value, __ATOMIC_RELEASE);
  slot_store_barrier(thread, entry, value);
}

static inline scav_value slot_store_get(const void *entry) {
  // Pairs with slot_store_set.
  return __atomic_load_n((const word *)entry, __ATOMIC_ACQUIRE);
}

// Allocates and sets an entry. Returns NULL if out of memory.
static inline void *slot_store_add(slot_store *store, mutator *thread, scav_value value) {
  void *entry = slot_store_allocate(store, thread);
  if (entry) slot_store_set(thread, entry, value);
  return entry;
}

// The calls below are for stores that hold objects.

// Clears an entry as a pause would, unless it is clear already.
void slot_store_clear(void *entry);
void slot_store_clear_all(slot_store *store);

static inline bool slot_store_has_cleared(const slot_store *store) {
  return LOAD_RELAXED(&store->lists[CLEARED_SLOTS].count) > 0;
}

// Hands over up to `most` cleared entries, each once, for the caller to free. Returns how many.
size_t slot_store_take_cleared(slot_store *store, void **entries, size_t most);

// Calls `each` for the entries that hold an object, with the store locked.
void slot_store_for_each(slot_store *store, void (*each)(void *entry, address object, void *data),
                         void *data);

#endif
