// Class loader data: what a loader owns, and when it dies.
//
// Only marking tells loaders apart. Every other pass scans the heap-wide stores that hold their
// slots as ordinary roots, so a scavenge costs what is young there and nothing for each loader.
// Marking skips those stores, and traces what each loader owns once that loader is reached. When it
// ends, the unreached loaders let go of their references; after the pause they are freed.
#ifndef ROOTS_LOADERS_LOADER_H
#define ROOTS_LOADERS_LOADER_H

#include "core/heap.h"
#include "core/object/type_owner.h"
#include "core/waiters.h"
#include "roots/slot_store.h"

#include <scav/loaders.h>

// Something in another kind's store that a loader owns.
typedef struct belonging belonging;

typedef struct belonging_ops {
  // Hands its references to a marking visitor.
  void (*trace)(belonging *self, visitor *visit);
  // Optional, in the pause that finds the loader dead: hides its references from later passes.
  void (*abandon)(belonging *self);
  // After that pause: disowns and frees it.
  void (*release)(belonging *self, scav_thread *thread);
  scav_root_kind kind; // Whose store it is in.
} belonging_ops;

struct belonging {
  const belonging_ops *ops;
  belonging *next;
  belonging **link; // What points to this one.
};

// An entry of the store of loaders' slots.
typedef struct loader_slot {
  word value;
  struct loader_slot *next; // Of the same loader.
} loader_slot;

typedef enum loader_state { LOADER_LIVE, LOADER_UNREACHED, LOADER_DEAD } loader_state;

struct scav_loader {
  struct loader_registry *registry;
  loader_state state; // Unreached only during marking.
  bool permanent;
  loader_slot *object; // One of `slots`.
  type_owner types;
  object_watch watch;
  scav_loader *next_dead;
  scav_unload_fn on_unload;
  void *data;

  pthread_mutex_t lock; // Guards the rest. Never held across a safepoint.
  loader_slot *slots;
  belonging *belongings;
  size_t bytes; // Of Scav's own records.
};

typedef struct loader_registry {
  slot_store slots;
  scav_value object_tag; // Makes a reference of the address of a loader's object.
  root_source reached_source;

  pthread_mutex_t lock; // Guards the next two.
  vector all;
  // In marking: the loaders in the order that they were reached. It has room for all.
  vector reached;
  size_t batch_start; // Those from here to `batch_end` are traced in the current round.
  size_t batch_end;
  bool marking; // Also set in an inspection, which tells loaders apart as marking does.
  bool watching;
  scav_loader *dead; // For the thread that collected to release.
} loader_registry;

static inline loader_registry *loaders_of(const scav_heap *heap) {
  return heap->roots->stores[SCAV_ROOTS_CLASS_LOADER_DATA];
}

static inline bool loaders_are_marking(const scav_heap *heap) { return loaders_of(heap)->marking; }
static inline bool loader_is_dead(const scav_loader *loader) {
  return LOAD_RELAXED(&loader->state) == LOADER_DEAD;
}

// In loader.c.

void *loaders_create(scav_heap *heap);
void loaders_destroy(void *store);

// The caller holds the loader's lock. `bytes` is the memory that the belonging takes.
void loader_adopt(scav_loader *loader, belonging *owned, const belonging_ops *ops, size_t bytes);
void loader_disown(scav_loader *loader, belonging *owned, size_t bytes);

// For the thread that collected, once the world has resumed and before its next safepoint.
void loaders_release_dead(mutator *thread);

// In unloading.c.

// Has marking leave a store to the loaders that own its entries. Call it before each use, with a
// lock that guards the store's first. Returns false if out of memory.
bool leave_marking_to_loaders(slot_store *store);

// The same for the registry's own sources.
bool loaders_add_sources(loader_registry *registry);

// Gives a new loader its ways of being reached.
void loader_init_reaching(scav_loader *loader);

// Around the marking of a full collection.
void loaders_begin_marking(scav_heap *heap);
void loaders_end_marking(scav_heap *heap);

#endif
