#include "tasks/inspect/search.h"

#include "tasks/inspect/heap_walk.h"

#include <string.h>

enum { PREFETCH_DISTANCE = 16, BATCH_EDGES = 32, LEAST_TO_DROP = 4096 };

typedef struct pending_edge {
  graph_node to;
  size_t parent;
} pending_edge;

typedef struct search {
  heap_graph *graph;
  address goal; // Or zero. With one, the queue keeps every node and its parent.
  size_t goal_index;
  vector queue;
  size_t head; // The index of the node whose edges are being followed.
  uint32_t *parents;
  // Pairs of a target and its parent's index.
  vector soft;
  vector finalizable;
  // Strong edges wait here, in order, while their targets' marks are fetched.
  size_t batched;
  pending_edge batch[BATCH_EDGES];
} search;

static void set_mark(const heap_graph *graph, address at) {
  *mark_cell(&graph->heap->spaces.marks, at) |= mark_bit(at);
}

static bool grow_queue(search *self) {
  size_t wanted = self->queue.count + 1;
  if (!self->goal) return vector_reserve(&self->queue, wanted);
  if (wanted > UINT32_MAX || !vector_reserve(&self->queue, wanted)) return false;
  uint32_t *parents = realloc(self->parents, self->queue.capacity * sizeof *parents);
  if (parents) self->parents = parents;
  return parents != NULL;
}

static void reach(search *self, graph_node node, size_t parent) {
  heap_graph *graph = self->graph;
  if (graph->out_of_memory ||
      (self->queue.count == self->queue.capacity && !graph_check(graph, grow_queue(self))))
    return;
  if (is_holder(node)) {
    holder_of(graph, node)->reached = true;
  } else {
    set_mark(graph, node - WORD_BYTES);
  }
  if (self->goal) self->parents[self->queue.count] = (uint32_t)parent;
  if (node == self->goal) self->goal_index = self->queue.count;
  self->queue.items[self->queue.count++] = (void *)node;
}

bool edge_retains(const heap_graph *graph, const graph_edge *edge) {
  switch (edge->strength) {
  case EDGE_STRONG: return true;
  // Of an ephemeron and its key, the one that is scanned later leads to the value.
  case EDGE_EPHEMERON: return is_marked(&graph->heap->spaces.marks, edge->partner);
  case EDGE_WEAK: return false;
  default: return map_value(&graph->admitted, edge->to) != 0;
  }
}

static void follow_unusual(search *self, const graph_edge *edge) {
  heap_graph *graph = self->graph;
  if (edge->strength == EDGE_EPHEMERON && edge->link != SCAV_LINK_KEY)
    graph_add_dependent(graph, edge->partner, edge->from);
  if (is_reached(graph, edge->to)) return;
  if (edge->strength == EDGE_SOFT || edge->strength == EDGE_FINALIZER) {
    vector *deferred = edge->strength == EDGE_SOFT ? &self->soft : &self->finalizable;
    graph_check(graph, vector_push(deferred, (void *)edge->to) &&
                           vector_push(deferred, (void *)self->head));
  } else if (edge_retains(graph, edge)) {
    reach(self, edge->to, self->head);
  }
}

static void follow_batch(search *self) {
  for (const pending_edge *edge = self->batch; edge < self->batch + self->batched; edge++)
    if (!is_reached(self->graph, edge->to)) reach(self, edge->to, edge->parent);
  self->batched = 0;
}

static void follow(const graph_edge *edge, void *context) {
  search *self = context;
  if (UNLIKELY(edge->strength != EDGE_STRONG)) {
    follow_batch(self);
    follow_unusual(self, edge);
    return;
  }
  prefetch_mark(self->graph, edge->to);
  self->batch[self->batched++] = (pending_edge){edge->to, self->head};
  if (self->batched == BATCH_EDGES) follow_batch(self);
}

static bool is_over(const search *self) { return self->goal_index || self->graph->out_of_memory; }

static void drop_scanned(search *self) {
  self->queue.count -= self->head;
  memmove(self->queue.items, self->queue.items + self->head,
          self->queue.count * sizeof *self->queue.items);
  self->head = 0;
}

static void drain(search *self) {
  vector *queue = &self->queue;
  for (; self->head < queue->count && !is_over(self); self->head++) {
    if (!self->goal && self->head >= LEAST_TO_DROP && self->head >= queue->count / 4)
      drop_scanned(self);
    bool is_long = self->head + PREFETCH_DISTANCE < queue->count;
    if (is_long) {
      address soon = (address)queue->items[self->head + PREFETCH_DISTANCE];
      __builtin_prefetch(word_at(soon - WORD_BYTES));
      __builtin_prefetch(word_at(soon + (size_t)2 * WORD_BYTES));
      prefetch_mark(self->graph, soon);
    }
    graph_node node = (graph_node)queue->items[self->head];
    if (!is_holder(node)) set_mark(self->graph, node);
    graph_list_edges(self->graph, node, follow, self);
    if (!is_long) follow_batch(self);
  }
}

// Returns whether there is more to drain.
static bool admit(search *self, vector *deferred) {
  heap_graph *graph = self->graph;
  for (size_t i = 0; i < deferred->count; i += 2) {
    graph_node node = (graph_node)deferred->items[i];
    if (is_reached(graph, node)) continue;
    graph_map_put(graph, &graph->admitted, node, true);
    reach(self, node, (size_t)deferred->items[i + 1]);
  }
  deferred->count = 0;
  return self->head < self->queue.count;
}

void search_for(heap_graph *graph, address goal, vector *route) {
  search self = {.graph = graph, .goal = goal};
  reach(&self, TOP_NODE, 0);
  do drain(&self);
  while (!is_over(&self) && (admit(&self, &self.soft) || admit(&self, &self.finalizable)));
  if (route && self.goal_index) {
    for (size_t index = self.goal_index; index; index = self.parents[index])
      graph_check(graph, vector_push(route, self.queue.items[index]));
    graph_check(graph, vector_push(route, (void *)TOP_NODE));
  }
  vector_destroy(&self.queue);
  vector_destroy(&self.soft);
  vector_destroy(&self.finalizable);
  free(self.parents);
}

void search_all(heap_graph *graph) { search_for(graph, 0, NULL); }

// Only cells that have a mark are written, since the others may have no memory yet.
static void clear_range(extent range, void *marks) {
  while ((range.start = next_marked(marks, range)) < range.end) *mark_cell(marks, range.start) = 0;
}

void search_end(heap_graph *graph) {
  heap_spaces *spaces = &graph->heap->spaces;
  for_each_walkable_range(spaces, clear_range, &spaces->marks);
}

static void walk_marked(extent range, void *context) {
  object_walk *walk = context;
  for (address header;
       walk->goes_on && (header = next_marked(&walk->spaces->marks, range)) < range.end;
       range.start = header + (size_t)2 * WORD_BYTES)
    walk->goes_on = walk->each((void *)(header + WORD_BYTES), walk->data);
}

void for_each_reached_object(const heap_graph *graph, scav_object_fn each, void *data) {
  object_walk walk = {&graph->heap->spaces, each, data, .goes_on = !graph->out_of_memory};
  for_each_walkable_range(walk.spaces, walk_marked, &walk);
}
