// Every root of a heap, by kind.
//
// A kind's roots come from sources: its own store, and the callbacks that the VM has registered.
// One visitor-based scan serves scavenging, marking, updating and verifying. Sources are added and
// removed by running mutators, under the lock, so a pause reads them without it.
#ifndef ROOTS_ROOT_SET_H
#define ROOTS_ROOT_SET_H

#include "core/object/visitor.h"
#include "core/vector.h"

#include <pthread.h>
#include <scav/roots.h>

typedef enum root_class {
  // Each slot is reported once, by this source alone.
  EXACT_ROOTS,
  // The VM's own memory, where a slot may have been registered twice. A full collection scans such
  // a source twice to update it, and needs every slot to keep what is stored in it meanwhile.
  PLAIN_ROOTS,
  // Scanned once liveness is known, with a visitor that clears references to the dead.
  WEAK_ROOTS,
  // Roots that live only as long as some object does. Such a source serves tracing alone: whenever
  // that runs dry it is split again, until it has no parts. A weak source updates its slots.
  DEPENDENT_ROOTS,
  ROOT_CLASS_COUNT
} root_class;

typedef struct root_source root_source;

typedef struct root_source_ops {
  // Before each scan, on one thread: how many parts workers can claim. Zero if there is no work.
  // A scavenge splits the exact and plain sources before it moves any object.
  size_t (*split)(root_source *self, bool young_only);
  void (*scan)(root_source *self, visitor *visit, size_t part);
  // Optional: frees the source as the heap is destroyed.
  void (*destroy)(root_source *self);
} root_source_ops;

struct root_source {
  const root_source_ops *ops;
  const char *name;
  scav_root_kind kind;
  root_class strength;
  size_t index;      // In its group.
  size_t first_part; // Among the parts of its group, in the current scan.
};

// The sources of one kind and class, which one task scans.
typedef struct root_group {
  vector sources;
} root_group;

typedef struct root_set {
  uint32_t kinds_in_use[ROOT_CLASS_COUNT]; // A bit for each group that has a source.
  root_group groups[ROOT_CLASS_COUNT][SCAV_ROOT_KIND_COUNT];
  void *stores[SCAV_ROOT_KIND_COUNT];
  size_t slot_stores; // How many have been made.
  pthread_mutex_t lock;
} root_set;

// Sets heap->roots, which can be destroyed even if this fails.
bool root_set_create(scav_heap *heap);
void root_set_destroy(scav_heap *heap);

// Both take the lock.
bool root_set_add(root_set *roots, root_source *source);
void root_set_remove(root_set *roots, root_source *source);

// Prepares a scan of the group, and returns its number of parts.
size_t root_group_split(root_group *group, bool young_only);

// The source that a part belongs to.
root_source *root_group_source(const root_group *group, size_t part);

// Scans one part, and finishes the visit.
void root_group_scan(const root_group *group, visitor *visit, size_t part);

#endif
