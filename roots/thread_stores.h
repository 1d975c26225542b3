// What a thread keeps of the slot stores. It is made on first use, and given back at detaching.
#ifndef ROOTS_THREAD_STORES_H
#define ROOTS_THREAD_STORES_H

#include "core/thread/mutator.h"
#include "core/vector.h"
#include "roots/deferred_counts.h"

enum { SLOT_CACHE_ENTRIES = 126 };

// Free entries of one store.
typedef struct slot_cache {
  size_t count;
  void *entries[SLOT_CACHE_ENTRIES];
} slot_cache;

typedef struct thread_stores {
  vector caches; // By the stores' cache_index; NULL for those that the thread has not used.
  vector locals; // The entries of its local handles, outermost frame first.
  size_t local_frame_start;
  deferred_increment monitor; // One of its acquires.
  size_t uncharged_bytes;
} thread_stores;

static inline slot_cache *thread_slot_cache(const mutator *thread, size_t index) {
  const thread_stores *stores = thread->stores;
  return LIKELY(stores && index < stores->caches.count) ? stores->caches.items[index] : NULL;
}

// Both return NULL if out of memory.
thread_stores *thread_stores_ensure(mutator *thread);
slot_cache *thread_slot_cache_ensure(mutator *thread, size_t index);

// Counts an entry that the thread has taken as if eden held it. Or the entries for a whole eden of
// small objects would take several times its memory.
void thread_stores_charge_eden(mutator *thread, size_t bytes);

#endif
