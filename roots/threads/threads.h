// The threads kind: the handle scopes and frames of every thread and coroutine.
#ifndef ROOTS_THREADS_THREADS_H
#define ROOTS_THREADS_THREADS_H

#include "core/address_map.h"
#include "core/heap.h"
#include "roots/root_set.h"
#include "roots/threads/oop_map_cache.h"

#include <scav/llvm.h>

typedef struct thread_roots {
  root_source scopes; // In a scavenge it scans the frames too.
  root_source frames;
  root_source owners; // Added with the first stack that belongs to an object.
  stack_registry *stacks;

  pthread_mutex_t lock; // For mutators that change what follows.
  scav_type object_type;
  vector llvm_maps;
  address_map llvm_sites; // By return address.

  oop_map_cache oop_maps;
} thread_roots;

static inline thread_roots *thread_roots_of(const scav_heap *heap) {
  return heap->roots->stores[SCAV_ROOTS_THREADS];
}

void *thread_roots_create(scav_heap *heap);
void thread_roots_destroy(void *opaque);

void llvm_maps_free(scav_llvm_maps *maps);

#endif
