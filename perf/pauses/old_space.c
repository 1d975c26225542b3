// Young pauses beside a large old space: empty, and the three card workloads.
#include "pauses/builder.h"

enum { NODE_BYTES = 32, BALLAST_LENGTH = 1000, BALLAST_BYTES = 1024 };
enum { SLOTS_PER_SPARSE_STORE = 128, OLD_NODES_PER_CHILD = 100 };

#define SMALL_OLD_BYTES MIB
#define LARGE_OLD_BYTES (1024 * MIB)

static void build_ballast(builder *self, size_t bytes) {
  self->graph = new_live(self, self->references_type, bytes / BALLAST_BYTES);
  for (size_t i = 0; i < bytes / BALLAST_BYTES; i++)
    SCAV_ASSIGN(self->thread, ((uint8_t **)self->graph)[i],
                new_labelled_bytes(self, BALLAST_LENGTH, i));
}

static void build_small_old(builder *self) { build_ballast(self, SMALL_OLD_BYTES); }
static void build_large_old(builder *self) { build_ballast(self, LARGE_OLD_BYTES); }

static void walk_empty(const builder *self, census *found) {
  found->checksum = mix(found->checksum, scav_length(self->graph));
}

static void build_sparse_table(builder *self) {
  self->graph = new_live(self, self->references_type, self->size * SLOTS_PER_SPARSE_STORE);
}

static void build_dense_table(builder *self) {
  self->graph = new_live(self, self->references_type, self->size);
}

static void store_at_random(builder *self) {
  for (size_t i = 0; i < self->size; i++) {
    size_t slot = random_below(&self->random, scav_length(self->graph));
    SCAV_ASSIGN(self->thread, ((node **)self->graph)[slot], new_node(self, i));
  }
}

static void store_everywhere(builder *self) {
  for (size_t i = 0; i < self->size; i++)
    SCAV_ASSIGN(self->thread, ((node **)self->graph)[i], new_node(self, i));
}

static void clear_table(builder *self) {
  node **table = self->graph;
  for (size_t i = 0; i < scav_length(table); i++)
    if (table[i] != NULL) table[i] = NULL;
}

static void walk_table(const builder *self, census *found) {
  node *const *table = self->graph;
  for (size_t i = 0; i < scav_length(table); i++)
    if (table[i] != NULL) census_add(found, table[i], mix(i, (uint64_t)table[i]->value));
}

static void build_old_nodes(builder *self) {
  build_dense_table(self);
  store_everywhere(self);
}

static void give_children(builder *self) {
  for (size_t i = 0; i < self->size / OLD_NODES_PER_CHILD; i++) {
    size_t parent = random_below(&self->random, self->size);
    SCAV_SET(self->thread, ((node **)self->graph)[parent], left, new_node(self, i));
  }
}

static void clear_children(builder *self) {
  node **table = self->graph;
  for (size_t i = 0; i < self->size; i++)
    if (table[i]->left != NULL) table[i]->left = NULL;
}

static void walk_children(const builder *self, census *found) {
  node *const *table = self->graph;
  for (size_t i = 0; i < self->size; i++) {
    const node *child = table[i]->left;
    if (child != NULL) census_add(found, child, mix(i, (uint64_t)child->value));
  }
}

const pause_workload small_old_workload = {.name = "empty",
                                           .variant = "small-old",
                                           .young_only = true,
                                           .has_own_size = true,
                                           .fixed_old_bytes = SMALL_OLD_BYTES,
                                           .build_old = build_small_old,
                                           .clear = do_nothing,
                                           .build = do_nothing,
                                           .walk = walk_empty};

const pause_workload large_old_workload = {.name = "empty",
                                           .variant = "large-old",
                                           .young_only = true,
                                           .has_own_size = true,
                                           .fixed_old_bytes = LARGE_OLD_BYTES,
                                           .build_old = build_large_old,
                                           .clear = do_nothing,
                                           .build = do_nothing,
                                           .walk = walk_empty};

const pause_workload cards_sparse_workload = {.name = "cards-sparse",
                                              .young_only = true,
                                              .has_own_size = true,
                                              .own_size = 1 << 17,
                                              .allocated_bytes = NODE_BYTES,
                                              .live_bytes = NODE_BYTES,
                                              .old_bytes = SLOTS_PER_SPARSE_STORE * sizeof(node *),
                                              .build_old = build_sparse_table,
                                              .clear = clear_table,
                                              .build = store_at_random,
                                              .walk = walk_table};

const pause_workload cards_dense_workload = {.name = "cards-dense",
                                             .young_only = true,
                                             .has_own_size = true,
                                             .own_size = 1 << 21,
                                             .allocated_bytes = NODE_BYTES,
                                             .live_bytes = NODE_BYTES,
                                             .old_bytes = sizeof(node *),
                                             .build_old = build_dense_table,
                                             .clear = clear_table,
                                             .build = store_everywhere,
                                             .walk = walk_table};

const pause_workload cards_objects_workload = {.name = "cards-objects",
                                               .young_only = true,
                                               .has_own_size = true,
                                               .own_size = 1 << 22,
                                               .allocated_bytes = 1,
                                               .live_bytes = 1,
                                               .old_bytes = NODE_BYTES + sizeof(node *),
                                               .build_old = build_old_nodes,
                                               .clear = clear_children,
                                               .build = give_children,
                                               .walk = walk_children};
