// Oop maps by method and position.
//
// Workers look maps up without a lock, and add them under it. A pause may not call malloc, so maps
// are packed into memory reserved beforehand. None is removed while workers run: a cache that has
// filled up, or that the VM wants emptied, is emptied before the next scan.
#ifndef ROOTS_THREADS_OOP_MAP_CACHE_H
#define ROOTS_THREADS_OOP_MAP_CACHE_H

#include "core/base.h"

#include <pthread.h>
#include <scav/frames.h>

typedef struct oop_map_cache {
  scav_oop_map_fn compute;
  void *data;
  struct oop_map_memory *memory; // Mapped when `compute` is first set.
  pthread_mutex_t lock;
  size_t used_words;
  bool stale; // Atomic.
} oop_map_cache;

// Before each scan, on one thread.
void oop_map_cache_prepare(oop_map_cache *cache);

void oop_map_cache_destroy(oop_map_cache *cache);

#endif
