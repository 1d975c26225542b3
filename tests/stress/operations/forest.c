// A forest of up to megabytes of tiny objects, which lives for a few collections. It is large
// enough to wake helpers, to dirty cards in many blocks and to fill many regions; and so finely cut
// that every part of an object, its size word included, comes to lie at the end of some block.
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"
#include "tests/stress/operations/allocation.h"

#include <time.h>

enum { TRUNKS = 64, LEAST_NODES = 4096, NODE_BYTES = 48, MOST_PAUSES = 24 };

// A trunk is a list through slot 0. Slot 1 of a node leads into another trunk, or to a leaf. No
// other mutator can reach a node, so none needs a lock.
typedef struct forest {
  scav_value slots[TRUNKS];
  model_value expected[TRUNKS];
  root_table trunks;
  uint64_t last_pause; // Every pause checks the whole forest, so after this one it stops growing.
  atomic_bool wants_rival;
} forest;

static model_object *new_node_of(mutator *self, const forest *wood, const model_type *type,
                                 size_t slots) {
  return model_pauses() <= wood->last_pause ? allocate_blank(self, type, slots, 0) : NULL;
}

static const model_type *random_node_type(mutator *self) {
  enum { CUSTOM_ODDS = 40 };
  if (one_in(&self->random, CUSTOM_ODDS)) return plain_type(SCAV_CUSTOM);
  return plain_type(one_in(&self->random, 4) ? SCAV_STRUCT : SCAV_REFERENCE_ARRAY);
}

static model_object *new_node(mutator *self, const forest *wood) {
  const model_type *type = random_node_type(self);
  return new_node_of(self, wood, type, 1 + random_below(&self->random, 2));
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

// A few trunks that grow in step and share every leaf. Workers that each follow one stream through
// the same blocks, and race for the leaves: in the hot loop, and from callbacks that hold a lock.
// Garbage between the rows spreads them over more blocks.
static void braid(mutator *self, forest *wood, size_t nodes) {
  enum { MOST_STRANDS = 3, LEAF = TRUNKS - 1, MOST_GARBAGE = 400 };
  const model_type *types[MOST_STRANDS];
  size_t strands = 2 + random_below(&self->random, MOST_STRANDS - 1);
  for (size_t i = 0; i < strands; i++)
    types[i] = one_in(&self->random, 2) ? locking_type() : random_node_type(self);
  size_t locking_odds = 2 + random_size(&self->random, 8);
  size_t garbage = random_below(&self->random, MOST_GARBAGE);

  for (size_t rows = nodes / (strands + 1); rows > 0; rows--) {
    if (scav_alloc_array(self->thread, plain_type(SCAV_RAW_ARRAY)->type, garbage) == NULL) return;
    bool locks = one_in(&self->random, locking_odds);
    model_object *leaf =
        new_node_of(self, wood, locks ? locking_type() : random_node_type(self), 1);
    if (leaf == NULL) return;
    set_root(&wood->trunks, LEAF, reference_to(self, leaf));
    for (size_t i = 0; i < strands; i++) {
      model_object *node = new_node_of(self, wood, types[i], 2);
      if (node == NULL) return;
      initialize_slot(node, 0, wood->expected[i]);
      initialize_slot(node, 1, wood->expected[LEAF]);
      set_root(&wood->trunks, i, reference_to(self, node));
    }
  }
}

// Each trunk is a part. Whoever has the first gives a helper a moment to take the second, so that
// the two start together. Relaxed: the flag guards no data.
static void report_trunk(scav_visitor *visitor, void *data, size_t part) {
  enum { MOST_NAPS = 50 };
  forest *wood = data;
  if (part == 1) atomic_store_explicit(&wood->wants_rival, false, memory_order_relaxed);
  for (size_t naps = 0; part == 0 && naps < MOST_NAPS &&
                        atomic_load_explicit(&wood->wants_rival, memory_order_relaxed);
       naps++)
    nanosleep(&(struct timespec){.tv_nsec = 10000}, NULL);
  scav_visit_slot(visitor, &wood->slots[part]);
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

static void with_forest(mutator *self, void (*use)(mutator *self, forest *wood)) {
  // One at a time is enough. Relaxed: the flag guards no data.
  static atomic_bool is_growing;
  if (atomic_exchange_explicit(&is_growing, true, memory_order_relaxed)) return;
  forest wood = {.trunks = {"the forest", TRUNKS, wood.slots, wood.expected},
                 .last_pause = model_pauses() + MOST_PAUSES};
  scav_root_callback callback = {
      .name = wood.trunks.name, .scan = report_trunk, .data = &wood, .parts = TRUNKS};
  scav_error error;
  scav_root_registration *roots = scav_root_callback_add(self->thread, &callback, &error);
  REQUIRE(roots != NULL, "%s", error.message);
  self->frames[self->frame_count++] = &wood.trunks;
  use(self, &wood);
  self->frame_count--;
  scav_root_callback_remove(self->thread, roots);
  atomic_store_explicit(&is_growing, false, memory_order_relaxed);
}

static void grow_and_tend(mutator *self, forest *wood) {
  (one_in(&self->random, 4) ? braid : grow)(self, wood, choose_size(self));
  for (size_t left = 2 + random_below(&self->random, 3); left > 0; left--) {
    bool full = one_in(&self->random, 2);
    scav_collect_with(self->thread, full ? SCAV_FULL : SCAV_YOUNG,
                      full && one_in(&self->random, 2) ? SCAV_MAXIMUM_COMPACTION : 0, "forest");
    tend(self, wood);
  }
  scav_collect(self->thread, SCAV_YOUNG);
}

static void braid_and_race(mutator *self, forest *wood) {
  braid(self, wood, LEAST_NODES + random_below(&self->random, LEAST_NODES));
  for (size_t left = 1 + random_below(&self->random, 2); left > 0; left--) {
    atomic_store_explicit(&wood->wants_rival, true, memory_order_relaxed);
    scav_collect(self->thread, SCAV_YOUNG);
  }
}

static void keep_forest(mutator *self) { with_forest(self, grow_and_tend); }

// A braid this small is shared only by helpers that every pause wakes.
static void hold_race(mutator *self) {
  const scav_options *options = &this_round.options;
  if (options->wake_all && options->workers > 1) with_forest(self, braid_and_race);
}

static const operation operations[] = {
    {.run = keep_forest, .weight = 1, .waits = true},
    {.run = hold_race, .weight = 8, .waits = true},
    {0},
};

const feature forest_feature = {.operations = operations};
