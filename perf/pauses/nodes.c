// The graphs that are made of nodes alone.
#include "common/figures.h"
#include "pauses/builder.h"

#include <stdlib.h>

enum { NODE_BYTES = 32, DEAD_LENGTH = 32, LIST_COUNT = 64 };
enum { WIRED_BYTES = NODE_BYTES + 8, SCATTERED_BYTES = WIRED_BYTES + 16 + DEAD_LENGTH };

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

// The indices of a node's targets in a table of all nodes. Any past the table's end means null.
typedef struct edges {
  size_t left;
  size_t right;
} edges;

typedef edges (*wiring)(builder *self, size_t index);

static edges wire_by_levels(builder *self, size_t index) {
  (void)self;
  return (edges){2 * index + 1, 2 * index + 2};
}

static edges wire_at_random(builder *self, size_t index) {
  (void)index;
  size_t left = random_below(&self->random, self->size);
  return (edges){left, random_below(&self->random, self->size)};
}

// A search tree over the indices, whose root is the right child of node 0.
static edges wire_in_order(builder *self, size_t index) {
  size_t half = index == 0 ? (size_t)1 << 30 : (index & -index) / 2;
  size_t step = half;
  while (step > 0 && index + step >= self->size) step /= 2;
  return (edges){index > 0 && half > 0 ? index - half : self->size,
                 step > 0 ? index + step : self->size};
}

static edges wire_as_ring(builder *self, size_t index) {
  return (edges){(index + self->size - 1) % self->size, (index + 1) % self->size};
}

static void shuffle(builder *self, node **nodes) {
  for (size_t i = self->size - 1; i > 0; i--) {
    size_t other = random_below(&self->random, i + 1);
    node *swapped = nodes[i];
    SCAV_ASSIGN(self->thread, nodes[i], nodes[other]);
    SCAV_ASSIGN(self->thread, nodes[other], swapped);
  }
}

static void build_wired(builder *self, wiring wire, bool scattered) {
  scav_thread *thread = self->thread;
  size_t count = self->size;
  node **nodes = new_live(self, self->references_type, count);
  scav_scope scope = SCAV_ROOTS(thread, nodes);
  for (size_t i = 0; i < count; i++) {
    SCAV_ASSIGN(thread, nodes[i], new_node(self, i));
    if (scattered) new_garbage(self, DEAD_LENGTH);
  }
  if (scattered) shuffle(self, nodes);
  for (size_t i = 0; i < count; i++) {
    edges to = wire(self, i);
    if (to.left < count) SCAV_SET(thread, nodes[i], left, nodes[to.left]);
    if (to.right < count) SCAV_SET(thread, nodes[i], right, nodes[to.right]);
  }
  self->graph = nodes[0];
  // A collector that takes a large array for old would keep every node alive through it.
  for (size_t i = 0; i < count; i++) nodes[i] = NULL;
  scav_scope_leave(thread, scope);
}

static void build_scattered(builder *self) { build_wired(self, wire_by_levels, true); }
static void build_graph(builder *self) { build_wired(self, wire_at_random, true); }
static void build_levels(builder *self) { build_wired(self, wire_by_levels, false); }
static void build_in_order(builder *self) { build_wired(self, wire_in_order, false); }
static void build_ring(builder *self) { build_wired(self, wire_as_ring, false); }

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

#define NODE_WORKLOAD(label, builds, bytes_per_node)                                               \
  {                                                                                                \
    .name = (label), .allocated_bytes = (bytes_per_node), .live_bytes = NODE_BYTES,                \
    .build = (builds), .walk = walk_nodes                                                          \
  }

const pause_workload tree_workload = NODE_WORKLOAD("tree", build_tree, NODE_BYTES);
const pause_workload bottom_up_workload = NODE_WORKLOAD("bottom-up", build_bottom_up, NODE_BYTES);
const pause_workload in_order_workload = NODE_WORKLOAD("in-order", build_in_order, WIRED_BYTES);
const pause_workload levels_workload = NODE_WORKLOAD("levels", build_levels, WIRED_BYTES);
const pause_workload list_workload = NODE_WORKLOAD("list", build_list, NODE_BYTES);
const pause_workload ring_workload = NODE_WORKLOAD("ring", build_ring, WIRED_BYTES);
const pause_workload scattered_workload =
    NODE_WORKLOAD("scattered", build_scattered, SCATTERED_BYTES);
const pause_workload graph_workload = NODE_WORKLOAD("graph", build_graph, SCATTERED_BYTES);

const pause_workload custom_workload = {.name = "custom",
                                        .allocated_bytes = NODE_BYTES + 8,
                                        .live_bytes = NODE_BYTES + 8,
                                        .register_types = register_custom,
                                        .build = build_custom,
                                        .walk = walk_nodes};

const pause_workload lists_workload = {.name = "lists",
                                       .allocated_bytes = NODE_BYTES,
                                       .live_bytes = NODE_BYTES,
                                       .build = build_lists,
                                       .walk = walk_lists};
