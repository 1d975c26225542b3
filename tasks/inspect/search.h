// The one traversal of every inspection: breadth first, from the top of the graph.
//
// It follows strong edges until it runs dry. It then admits what soft edges lead to and is still
// unreached, and goes on; and when they too are used up, it does the same for finalizers. So it
// reaches what a full collection keeps, and each object in the strongest way that there is.
//
// It borrows the heap's mark bitmap, which the limit has paid for. The bit of an object's header
// says that it has been reached, and that of its first word that its edges have been followed.
#ifndef TASKS_INSPECT_SEARCH_H
#define TASKS_INSPECT_SEARCH_H

#include "tasks/inspect/graph.h"

// Reaches every live node.
void search_all(heap_graph *graph);

// Stops at `goal`, and fills the empty `route` with the nodes from it back to the top. That stays
// empty if the goal is dead.
void search_for(heap_graph *graph, address goal, vector *route);

// Clears the mark bitmap. Every search ends with this.
void search_end(heap_graph *graph);

// The rest is for between a search and its end.

static inline bool is_reached(const heap_graph *graph, graph_node node) {
  return is_holder(node) ? holder_of(graph, node)->reached
                         : is_marked(&graph->heap->spaces.marks, node - WORD_BYTES);
}

// A holder gives an address of no use, which does no harm.
static inline void prefetch_mark(const heap_graph *graph, graph_node node) {
  __builtin_prefetch(mark_cell(&graph->heap->spaces.marks, node - WORD_BYTES));
}

// Whether the edge is a reason why its target lives.
bool edge_retains(const heap_graph *graph, const graph_edge *edge);

// After search_all: calls `each` for the reached objects, by address, until it returns false.
void for_each_reached_object(const heap_graph *graph, scav_object_fn each, void *data);

#endif
