#include "core/waiters.h"

#include "core/heap.h"
#include "core/os/clock.h"

#include <string.h>

enum {
  FIRST_BITS = 8,
  KEPT_BITS = 13, // A larger table is given back after the collection.
  KEY_SHIFT = 4,  // No object is smaller than this.
  HEAP_BYTES_PER_BUCKET = 128
};

// Stands in a bucket while a worker has its chain.
#define BUSY_BUCKET ((waiter *)1)

// Even a heap full of ephemerons then has only a few for each bucket.
static unsigned most_bits(const scav_heap *heap) {
  return highest_bit(max_size(heap->options.limit / HEAP_BYTES_PER_BUCKET, 1 << FIRST_BITS));
}

static size_t table_bytes(unsigned bits) { return (size_t)WORD_BYTES << bits; }

bool waiters_reserve(scav_heap *heap) {
  spaces_lock(&heap->spaces);
  if (!heap->waiters.buckets) heap->waiters.buckets = os_map(table_bytes(most_bits(heap)));
  bool reserved = heap->waiters.buckets != NULL;
  spaces_unlock(&heap->spaces);
  return reserved;
}

void waiters_destroy(scav_heap *heap) {
  os_unmap((void *)heap->waiters.buckets, table_bytes(most_bits(heap)));
}

bool object_is_reached(const scav_heap *heap, address object, bool young_only) {
  const heap_spaces *spaces = &heap->spaces;
  if (!young_only)
    return !extent_holds(spaces_object_range(spaces), object) ||
           is_marked(&spaces->marks, object - WORD_BYTES);
  return !spaces_is_young(spaces, object) || !needs_scavenging(spaces, object) ||
         (load_header(object) & (HEADER_FORWARDED | HEADER_STAYED));
}

void watch_object(scav_heap *heap, object_watch *watch, address object) {
  watch->entry = (waiter){.key = object};
  // Relaxed: the list is read only between rounds.
  watch->entry.next = __atomic_exchange_n(&heap->waiters.arrivals, &watch->entry, __ATOMIC_RELAXED);
}

// Neighbours get neighbouring buckets, which spares the cache. Each stretch of the heap that could
// fill the table starts at a scattered place in it, so that no stride makes keys collide.
static waiter **bucket_of(const waiter_table *table, address key) {
  size_t index = key >> KEY_SHIFT;
  size_t start = ((index >> table->bits) * 0x9e3779b97f4a7c15U) >> (64 - table->bits);
  return &table->buckets[(start + index) & (((size_t)1 << table->bits) - 1)];
}

static void grow(waiter_table *table, unsigned bits) {
  waiter *all = NULL;
  for (size_t i = 0; i < (size_t)1 << table->bits; i++)
    for (waiter *entry; (entry = waiter_pop(&table->buckets[i]));) waiter_push(&all, entry);
  table->bits = bits;
  for (waiter *entry; (entry = waiter_pop(&all));) waiter_push(bucket_of(table, entry->key), entry);
}

void waiters_park(scav_heap *heap, waiter *entry) {
  waiter_table *table = &heap->waiters;
  if (table->parked++ == 0) table->bits = FIRST_BITS;
  if (table->parked >> table->bits && table->bits < most_bits(heap))
    grow(table, (unsigned)min_size(table->bits + 2, most_bits(heap)));
  waiter_push(bucket_of(table, entry->key), entry);
  *header_of(entry->key) |= HEADER_PENDING;
}

size_t waiters_take(waiter_table *table, address key, waiter **ready) {
  waiter **bucket = bucket_of(table, key);
  waiter *chain = NULL;
  // Acquire: pairs with the release below, by a worker that relinked this chain.
  for (unsigned step = 0;
       (chain = __atomic_exchange_n(bucket, BUSY_BUCKET, __ATOMIC_ACQUIRE)) == BUSY_BUCKET; step++)
    os_spin(step);
  waiter *others = NULL;
  size_t seen = 0;
  for (waiter *entry; (entry = waiter_pop(&chain)); seen++)
    waiter_push(entry->key == key ? ready : &others, entry);
  // Pairs with the exchange above.
  __atomic_store_n(bucket, others, __ATOMIC_RELEASE);
  return seen;
}

void waiters_reset(waiter_table *table) {
  if (table->parked == 0) return;
  address start = (address)table->buckets;
  if (table->bits > KEPT_BITS) {
    os_discard((extent){start, start + table_bytes(table->bits)});
  } else {
    memset(word_at(start), 0, table_bytes(table->bits));
  }
  table->parked = table->bits = 0;
}
