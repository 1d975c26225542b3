// Weak references, ephemerons, finalizers and destructors. Most of their cost is in collections.
#include "operations/scav/groups.h"

typedef struct pair {
  box *key;
  box *value;
} pair;

static scav_type special_type;

static void register_special(mutator *m, scav_type_spec spec) {
  spec.size = sizeof(pair);
  special_type = require_type(scav_type_register(m->heap, &spec, NULL));
}

static void register_reference(mutator *m) {
  const scav_weak_field field = {.offset = offsetof(pair, key), .kind = SCAV_WEAK};
  register_special(m, (scav_type_spec){.weak_fields = &field, .weak_field_count = 1});
}

static void register_ephemeron(mutator *m) {
  const scav_weak_field fields[] = {
      {.offset = offsetof(pair, key), .kind = SCAV_EPHEMERON_KEY},
      {.offset = offsetof(pair, value), .kind = SCAV_EPHEMERON_VALUE}};
  register_special(m,
                   (scav_type_spec){.weak_fields = fields, .weak_field_count = COUNT_OF(fields)});
}

// Each lives until its place in the ring comes round, so collections find many and clear them.
static void fill_ring(mutator *m, loop *self, bool with_value) {
  pair **ring = new_references(m, RING_SLOTS);
  box *key = NULL;
  scav_scope scope = SCAV_ROOTS(m, ring, key);
  for (size_t turn = 0; turn < self->count; turn++) {
    key = new_box(m, turn);
    pair *made = scav_alloc(m, special_type);
    *made = (pair){key, with_value ? key : NULL};
    SCAV_ASSIGN(m, ring[turn % RING_SLOTS], made);
  }
  scav_scope_leave(m, scope);
}

static void weak_reference(mutator *m, loop *self) { fill_ring(m, self, false); }
static void ephemeron(mutator *m, loop *self) { fill_ring(m, self, true); }

// So that each sample pays for all the objects that it made.
static void drain(mutator *m, bool is_last_turn) {
  if (is_last_turn) scav_collect(m, SCAV_YOUNG);
  if (!scav_deliveries_pending(m->heap)) return;
  for (scav_delivery next; scav_next_delivery(m, &next);) USE(next.object);
}

static void add_finalizer(mutator *m, size_t index) {
  require(scav_finalizer_add(m, boxes[index], NULL));
}

EACH_TURN(finalizer, require(scav_finalizer_add(m, new_box(m, turn), NULL));
          drain(m, turn + 1 == count))

static void release(void *copy, void *data) {
  (void)data;
  USE(copy);
}

static void register_resource(mutator *m) {
  register_special(m, (scav_type_spec){.destructor = release});
}

EACH_TURN(destructor, USE(scav_alloc(m, special_type)); drain(m, turn + 1 == count))

const operation weak_operations[] = {
    {"weak-reference", "make an object, which dies, and a weak reference to it",
     .run = weak_reference, .prepare = register_reference},
    {"ephemeron", "the same with an ephemeron", .run = ephemeron, .prepare = register_ephemeron},
    {"finalizer", "make an object with a finalizer, and take it from the queue", .run = finalizer,
     .fill = add_finalizer},
    {"destructor", "make an object with a destructor, and run that", .run = destructor,
     .prepare = register_resource},
    {0},
};
