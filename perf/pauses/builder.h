// What the pause workloads allocate with, and how they describe themselves.
// perf/java/Builder.java and Workload.java are the twins.
#ifndef PERF_BUILDER_H
#define PERF_BUILDER_H

#include "common/support.h"

#include <scav/scav.h>

typedef struct node {
  struct node *left;
  struct node *right;
  int32_t value;
} node;

typedef struct builder {
  scav_thread *thread;
  size_t size;
  sequence random;

  // Roots.
  void *graph;
  void **doomed; // A chain of arrays that keeps the twins alive until they are old.

  // For half-dead: allocate twins of the live objects, on average one each, at random among them.
  bool with_twins;
  sequence twin_random;
  size_t doomed_used;

  scav_type node_type;
  scav_type references_type;
  scav_type bytes_type;
  scav_type *own_types; // Registered by the workload.
  void *own_state;
} builder;

// Allocates an object of the graph. `length` is 0 for a struct.
void *new_live(builder *self, scav_type type, size_t length);

node *new_node(builder *self, size_t value);

// A byte array of the graph, with `label` at both ends.
uint8_t *new_labelled_bytes(builder *self, size_t length, size_t label);

// Allocates a byte array and drops it.
void new_garbage(builder *self, size_t length);

// What a walk found among the objects that `build` made.
typedef struct census {
  const scav_thread *thread;
  uint64_t checksum;
  size_t objects;
  size_t bytes;
  size_t movable_bytes;
} census;

void census_add(census *found, const void *object, uint64_t value);
void census_add_bytes(census *found, const uint8_t *array);

typedef struct pause_workload {
  const char *name;
  const char *variant; // NULL for "default".
  bool young_only;
  bool always_tenure;
  bool against_memcpy;
  bool has_own_size; // Then scripts/compare runs it at `own_size` alone.
  size_t own_size;

  // Bytes per unit of size, at most. They set the size of the heap.
  size_t allocated_bytes;
  size_t live_bytes;
  size_t old_bytes;
  size_t fixed_old_bytes; // Whatever the size.

  void (*register_types)(builder *self);
  // With these two, `graph` is an old structure that stays from round to round, and `clear` cuts
  // its references to young objects.
  void (*build_old)(builder *self);
  void (*clear)(builder *self);
  void (*build)(builder *self);
  void (*walk)(const builder *self, census *found);
  // Optional: drops whatever holds the graph other than `graph`.
  void (*release)(builder *self);
} pause_workload;

static inline void do_nothing(builder *self) { (void)self; }

extern const pause_workload tree_workload, bottom_up_workload, in_order_workload, levels_workload,
    list_workload, ring_workload, lists_workload, scattered_workload, graph_workload, map_workload,
    wide_workload, custom_workload, bytes_workload, small_old_workload, large_old_workload,
    cards_sparse_workload, cards_dense_workload, cards_objects_workload, promote_workload,
    strings_workload, blocked_first_workload, blocked_later_workload, deep_first_workload,
    deep_later_workload;

#endif
