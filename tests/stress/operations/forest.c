// A forest of up to megabytes of tiny objects, which lives for a few collections. It is large
// enough to wake helpers, to dirty cards in many blocks and to fill many regions; and so finely cut
// that every part of an object, its size word included, comes to lie at the end of some block.
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"
#include "tests/stress/operations/allocation.h"

enum { TRUNKS = 64, LEAST_NODES = 4096, NODE_BYTES = 48, MOST_PAUSES = 24 };

// A trunk is a list through slot 0. Slot 1 of a node leads into another trunk, or to a leaf. No
// other mutator can reach a node, so none needs a lock.
typedef struct forest {
  scav_value slots[TRUNKS];
  model_value expected[TRUNKS];
  root_table trunks;
  uint64_t last_pause; // Every pause checks the whole forest, so after this one it stops growing.
} forest;

static model_object *new_node(mutator *self, const forest *wood) {
  enum { CUSTOM_ODDS = 40 };
  if (model_pauses() > wood->last_pause) return NULL;
  scav_layout layout = one_in(&self->random, 4) ? SCAV_STRUCT : SCAV_REFERENCE_ARRAY;
  if (one_in(&self->random, CUSTOM_ODDS)) layout = SCAV_CUSTOM;
  return allocate_blank(self, plain_type(layout), 1 + random_below(&self->random, 2), 0);
}

static void grow(mutator *self, forest *wood, size_t nodes) {
  for (size_t trunk = 0; nodes > 0; nodes--) {
    if (one_in(&self->random, 16)) trunk = random_below(&self->random, TRUNKS);
    model_object *node = new_node(self, wood);
    if (node == NULL) return;
    initialize_slot(node, 0, wood->expected[trunk]);
    if (node->slot_count > 1 && one_in(&self->random, 8))
      initialize_slot(node, 1, wood->expected[random_below(&self->random, TRUNKS)]);
    set_root(&wood->trunks, trunk, reference_to(self, node));
  }
}

static void hang_leaf(mutator *self, const forest *wood, model_object *node) {
  model_object *leaf = new_node(self, wood);
  if (leaf != NULL) store_private(self, node, 1, reference_to(self, leaf));
}

// Unlinks some nodes, and hangs new leaves on others.
static void tend(mutator *self, const forest *wood) {
  size_t cut_odds = 2 + random_size(&self->random, 7);
  size_t leaf_odds = 4 + random_size(&self->random, 8);
  for (size_t trunk = 0; trunk < TRUNKS; trunk++)
    for (model_object *node = wood->expected[trunk].target; node != NULL;
         node = node->slots[0].target) {
      const model_object *next = node->slots[0].target;
      if (next != NULL && one_in(&self->random, cut_odds))
        store_private(self, node, 0, next->slots[0]);
      if (node->slot_count > 1 && one_in(&self->random, leaf_odds)) hang_leaf(self, wood, node);
    }
}

static size_t choose_size(mutator *self) {
  size_t nodes = (size_t)LEAST_NODES << random_below(&self->random, 5);
  size_t room = this_round.options.limit / 4 / NODE_BYTES;
  return nodes < room ? nodes : room;
}

static void keep_forest(mutator *self) {
  // One at a time is enough. Relaxed: the flag guards no data.
  static atomic_bool is_growing;
  if (atomic_exchange_explicit(&is_growing, true, memory_order_relaxed)) return;
  forest wood = {.trunks = {"the forest", TRUNKS, wood.slots, wood.expected},
                 .last_pause = model_pauses() + MOST_PAUSES};
  scav_scope scope = scav_scope_enter(self->thread);
  scav_root_range(self->thread, wood.slots, TRUNKS);
  self->frames[self->frame_count++] = &wood.trunks;

  grow(self, &wood, choose_size(self));
  for (size_t left = 2 + random_below(&self->random, 3); left > 0; left--) {
    bool full = one_in(&self->random, 2);
    scav_collect_with(self->thread, full ? SCAV_FULL : SCAV_YOUNG,
                      full && one_in(&self->random, 2) ? SCAV_MAXIMUM_COMPACTION : 0, "forest");
    tend(self, &wood);
  }
  scav_collect(self->thread, SCAV_YOUNG);

  self->frame_count--;
  scav_scope_leave(self->thread, scope);
  atomic_store_explicit(&is_growing, false, memory_order_relaxed);
}

static const operation operations[] = {{.run = keep_forest, .weight = 1, .waits = true}, {0}};

const feature forest_feature = {.operations = operations};
