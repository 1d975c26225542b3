// The graphs of nodes: tree, custom, bottom-up, list, lists, scattered and graph.
#include "common/figures.h"
#include "pauses/builder.h"

#include <stdlib.h>

enum { NODE_BYTES = 32, DEAD_LENGTH = 32, SCATTERED_BYTES = NODE_BYTES + 16 + DEAD_LENGTH + 8 };
enum { LIST_COUNT = 64 };

// `length` is that of a custom object, or 0.
static node *build_subtree(builder *self, size_t index, scav_type type, size_t length) {
  if (index >= self->size) return NULL;
  node *parent = new_live(self, type, length);
  parent->value = (int32_t)index;
  scav_scope scope = SCAV_ROOTS(self->thread, parent);
  SCAV_SET(self->thread, parent, left, build_subtree(self, 2 * index + 1, type, length));
  SCAV_SET(self->thread, parent, right, build_subtree(self, 2 * index + 2, type, length));
  scav_scope_leave(self->thread, scope);
  return parent;
}

static void build_tree(builder *self) { self->graph = build_subtree(self, 0, self->node_type, 0); }

// Children before their parent, as a recursive constructor makes them.
static node *build_from_leaves(builder *self, size_t index) {
  if (index >= self->size) return NULL;
  node *left = build_from_leaves(self, 2 * index + 1);
  node *right = NULL;
  scav_scope scope = SCAV_ROOTS(self->thread, left, right);
  right = build_from_leaves(self, 2 * index + 2);
  node *parent = new_node(self, index);
  SCAV_SET(self->thread, parent, left, left);
  SCAV_SET(self->thread, parent, right, right);
  scav_scope_leave(self->thread, scope);
  return parent;
}

static void build_bottom_up(builder *self) { self->graph = build_from_leaves(self, 0); }

static void scan_custom_node(void *object, scav_visitor *visitor) {
  node *scanned = object;
  scav_visit_slot(visitor, (void *)&scanned->left);
  scav_visit_slot(visitor, (void *)&scanned->right);
}

static void register_custom(builder *self) {
  scav_type_spec spec = {.name = "custom node", .layout = SCAV_CUSTOM, .scan = scan_custom_node};
  self->own_types = allocate(1, sizeof(scav_type));
  self->own_types[0] = require_type(scav_type_register(self->thread->heap, &spec, NULL));
}

static void build_custom(builder *self) {
  self->graph = build_subtree(self, 0, self->own_types[0], sizeof(node));
}

static void build_list(builder *self) {
  for (size_t i = 0; i < self->size; i++) {
    node *head = new_node(self, i);
    head->left = self->graph;
    self->graph = head;
  }
}

static void build_lists(builder *self) {
  self->graph = new_live(self, self->references_type, LIST_COUNT);
  for (size_t i = 0; i < self->size; i++) {
    node *head = new_node(self, i);
    node **heads = self->graph;
    head->left = heads[i % LIST_COUNT];
    SCAV_ASSIGN(self->thread, heads[i % LIST_COUNT], head);
  }
}

static void build_shuffled(builder *self, bool random_edges) {
  scav_thread *thread = self->thread;
  size_t count = self->size;
  node **nodes = new_live(self, self->references_type, count);
  scav_scope scope = SCAV_ROOTS(thread, nodes);
  for (size_t i = 0; i < count; i++) {
    SCAV_ASSIGN(thread, nodes[i], new_node(self, i));
    new_garbage(self, DEAD_LENGTH);
  }
  for (size_t i = count - 1; i > 0; i--) {
    size_t other = random_below(&self->random, i + 1);
    node *swapped = nodes[i];
    SCAV_ASSIGN(thread, nodes[i], nodes[other]);
    SCAV_ASSIGN(thread, nodes[other], swapped);
  }
  for (size_t i = 0; i < count; i++) {
    size_t left = random_edges ? random_below(&self->random, count) : 2 * i + 1;
    size_t right = random_edges ? random_below(&self->random, count) : 2 * i + 2;
    if (left < count) SCAV_SET(thread, nodes[i], left, nodes[left]);
    if (right < count) SCAV_SET(thread, nodes[i], right, nodes[right]);
  }
  self->graph = nodes[0];
  // A collector that takes a large array for old would keep every node alive through it.
  for (size_t i = 0; i < count; i++) nodes[i] = NULL;
  scav_scope_leave(thread, scope);
}

static void build_scattered(builder *self) { build_shuffled(self, false); }
static void build_graph(builder *self) { build_shuffled(self, true); }

// Breadth first. Values are distinct and below the size, so they name the nodes.
typedef struct node_walk {
  const node **queue;
  size_t queued;
  bool *seen;
} node_walk;

static void follow(node_walk *walk, census *found, const node *target) {
  found->checksum = mix(found->checksum, target != NULL ? (uint64_t)target->value + 1 : 0);
  if (target == NULL || walk->seen[target->value]) return;
  walk->seen[target->value] = true;
  walk->queue[walk->queued++] = target;
}

static void walk_from(const builder *self, census *found, node *const *roots, size_t root_count) {
  node_walk walk = {.queue = allocate(self->size, sizeof(node *)),
                    .seen = allocate(self->size, sizeof(bool))};
  for (size_t i = 0; i < root_count; i++) follow(&walk, found, roots[i]);
  for (size_t next = 0; next < walk.queued; next++) {
    const node *visited = walk.queue[next];
    census_add(found, visited, (uint64_t)visited->value);
    follow(&walk, found, visited->left);
    follow(&walk, found, visited->right);
  }
  free(walk.queue);
  free(walk.seen);
}

static void walk_nodes(const builder *self, census *found) {
  node *root = self->graph;
  walk_from(self, found, &root, 1);
}

static void walk_lists(const builder *self, census *found) {
  census_add(found, self->graph, LIST_COUNT);
  walk_from(self, found, self->graph, LIST_COUNT);
}

const pause_workload tree_workload = {.name = "tree",
                                      .allocated_bytes = NODE_BYTES,
                                      .live_bytes = NODE_BYTES,
                                      .build = build_tree,
                                      .walk = walk_nodes};

const pause_workload bottom_up_workload = {.name = "bottom-up",
                                           .allocated_bytes = NODE_BYTES,
                                           .live_bytes = NODE_BYTES,
                                           .build = build_bottom_up,
                                           .walk = walk_nodes};

const pause_workload custom_workload = {.name = "custom",
                                        .allocated_bytes = NODE_BYTES + 8,
                                        .live_bytes = NODE_BYTES + 8,
                                        .register_types = register_custom,
                                        .build = build_custom,
                                        .walk = walk_nodes};

const pause_workload list_workload = {.name = "list",
                                      .allocated_bytes = NODE_BYTES,
                                      .live_bytes = NODE_BYTES,
                                      .build = build_list,
                                      .walk = walk_nodes};

const pause_workload lists_workload = {.name = "lists",
                                       .allocated_bytes = NODE_BYTES,
                                       .live_bytes = NODE_BYTES,
                                       .build = build_lists,
                                       .walk = walk_lists};

const pause_workload scattered_workload = {.name = "scattered",
                                           .allocated_bytes = SCATTERED_BYTES,
                                           .live_bytes = NODE_BYTES,
                                           .build = build_scattered,
                                           .walk = walk_nodes};

const pause_workload graph_workload = {.name = "graph",
                                       .allocated_bytes = SCATTERED_BYTES,
                                       .live_bytes = NODE_BYTES,
                                       .build = build_graph,
                                       .walk = walk_nodes};
