#include "roots/thread_stores.h"

#include "roots/slot_blocks.h"

#define CHARGE_BYTES (16 * KIB) // At a time, since it takes a lock.

static void release(mutator *thread) {
  thread_stores *stores = thread->stores;
  deferred_counts_leave(&stores->monitor);
  for (size_t i = 0; i < stores->locals.count; i++)
    slot_store_free(thread, stores->locals.items[i]);
  for (size_t i = 0; i < stores->caches.count; i++) {
    slot_cache *cache = stores->caches.items[i];
    if (cache && cache->count > 0) slot_blocks_give_back(cache->entries, cache->count);
    free(cache);
  }
  vector_destroy(&stores->locals);
  vector_destroy(&stores->caches);
  free(stores);
}

thread_stores *thread_stores_ensure(mutator *thread) {
  if (thread->stores) return thread->stores;
  thread->stores = allocate_store(sizeof *thread->stores);
  if (thread->stores) thread->release_stores = release;
  return thread->stores;
}

slot_cache *thread_slot_cache_ensure(mutator *thread, size_t index) {
  thread_stores *stores = thread_stores_ensure(thread);
  if (!stores) return NULL;
  while (stores->caches.count <= index)
    if (!vector_push(&stores->caches, NULL)) return NULL;
  void **cache = &stores->caches.items[index];
  if (!*cache) *cache = allocate_store(sizeof(slot_cache));
  return *cache;
}

void thread_stores_charge_eden(mutator *thread, size_t bytes) {
  thread_stores *stores = thread->stores;
  stores->uncharged_bytes += bytes;
  if (stores->uncharged_bytes < CHARGE_BYTES) return;
  sizing_charge_eden(&thread->head.heap->sizing, stores->uncharged_bytes);
  stores->uncharged_bytes = 0;
}
