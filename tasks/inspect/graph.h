// The heap as a graph, which every inspection reads in place while the world is stopped.
//
// A node is an object of the heap, or a holder: anything else that keeps objects alive. Holder 0 is
// the top. It leads to the root kinds, and they to their sources, stacks and permanent loaders, so
// whatever a root holds is three edges from the top. Edges follow the rules of marking.
#ifndef TASKS_INSPECT_GRAPH_H
#define TASKS_INSPECT_GRAPH_H

#include "core/address_map.h"
#include "core/heap.h"
#include "roots/root_set.h"

#include <scav/inspect.h>

// An object's address, or an odd number made of a holder's index.
typedef uintptr_t graph_node;

enum { TOP_NODE = 1, ROOT_DEPTH = 2 };

typedef enum holder_form {
  HOLDER_TOP,
  HOLDER_KIND,
  HOLDER_SOURCE,
  HOLDER_STACK,
  HOLDER_LOADER,
  HOLDER_IMAGE_OBJECT // These follow the holder of their image.
} holder_form;

typedef struct holder {
  holder_form form;
  scav_root_kind kind; // A permanent loader has a holder for each kind of root that it owns.
  bool is_root;
  bool reached;
  void *subject;              // The root_source, call_stack, scav_loader or object.
  struct edge_record *record; // See graph.c.
} holder;

typedef enum edge_strength {
  EDGE_STRONG,
  EDGE_EPHEMERON, // From an ephemeron to its value, or from its key.
  EDGE_SOFT,
  EDGE_FINALIZER,
  EDGE_WEAK
} edge_strength;

// The fields that it shares with a scav_path_step mean the same.
typedef struct graph_edge {
  graph_node from;
  graph_node to;
  edge_strength strength;
  scav_link link;
  size_t position;
  const scav_slot *slot;
  address partner;
  const char *label; // What to call it, for lack of a better name. May be NULL.
} graph_edge;

typedef void (*edge_fn)(const graph_edge *edge, void *context);

typedef struct heap_graph {
  scav_heap *heap;
  bool out_of_memory; // Whatever has been found is then incomplete.
  holder *holders;
  size_t holder_count;
  address_map holder_nodes; // Of the stacks and loaders that are not roots.
  // What lives because an object does, though no field of it says so: its loaders, and the
  // ephemerons whose key it is. The map gives the end of a pair (node, the same for the next).
  address_map last_dependent;
  vector dependents;
  address_map admitted; // See search.h.

  // The node whose edges are being listed.
  const type_info *type; // NULL unless it is an object.
  address object;
  graph_edge reported; // The form of its next SCAV_LINK_REPORTED edge.
  edge_fn take;
  void *context;
  visitor visit;
} heap_graph;

static inline bool is_holder(graph_node node) { return node & 1; }
static inline graph_node holder_node(size_t index) { return 2 * index + 1; }
static inline holder *holder_of(const heap_graph *graph, graph_node node) {
  return &graph->holders[node / 2];
}

// The node's object, in the heap or in an image; or zero.
static inline address node_object(const heap_graph *graph, graph_node node) {
  if (!is_holder(node)) return node;
  const holder *held = holder_of(graph, node);
  return held->form == HOLDER_IMAGE_OBJECT ? (address)held->subject : 0;
}

// Notes a failure to allocate, and passes `succeeded` on.
static inline bool graph_check(heap_graph *graph, bool succeeded) {
  if (UNLIKELY(!succeeded)) graph->out_of_memory = true;
  return succeeded;
}

static inline void graph_map_put(heap_graph *graph, address_map *map, address key,
                                 uintptr_t value) {
  address_map_entry *entry = address_map_insert(map, key);
  graph_check(graph, entry != NULL);
  if (entry) entry->value = value;
}

// Zero if there is no entry.
static inline uintptr_t map_value(const address_map *map, address key) {
  const address_map_entry *entry = map->count ? address_map_find(map, key) : NULL;
  return entry ? entry->value : 0;
}

// In graph.c.

// A graph is closed even if opening ran out of memory. Closing returns false if anything did.
void graph_open(heap_graph *graph, scav_heap *heap);
bool graph_close(heap_graph *graph, scav_error *error);

// Calls `take` for each edge from `from`, in the same order each time. It must not list edges too.
void graph_list_edges(heap_graph *graph, graph_node from, edge_fn take, void *context);

// Gives `object` an edge to a loader's holder, or to the values of an ephemeron.
void graph_add_dependent(heap_graph *graph, address object, graph_node dependent);

// Adds a SCAV_LINK_REPORTED edge to the node that is being listed.
void graph_report(heap_graph *graph, graph_node to, const scav_slot *slot);

// In holders.c.

void holders_create(heap_graph *graph);

// Reports the edges of a holder that is not an image's object.
void holder_report_edges(heap_graph *graph, const holder *from);

#endif
