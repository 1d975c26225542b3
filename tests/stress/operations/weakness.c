// Finalizers, destructors and the delivery queue. Weak slots need no operations of their own: some
// of the round's types have them, and every other operation uses those like any type.
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"
#include "tests/stress/weak_model.h"

#include <stdatomic.h>
#include <stdlib.h>

// The model does not know these. Each owns a flag that says whether its creator has let go.
typedef struct resource {
  atomic_bool *dropped;
  scav_value itself;
} resource;

static scav_type resource_type;

static void destroy_resource(void *copy, void *unused) {
  (void)unused;
  const resource *dead = copy;
  REQUIRE(atomic_load(dead->dropped), "an object was destroyed while it was rooted");
  REQUIRE(dead->itself == 0, "a destructor was given a reference");
  free(dead->dropped);
}

static void start(scav_thread *thread, random_source *random) {
  (void)random;
  scav_type_spec spec = {.name = "resource",
                         .size = sizeof(resource),
                         .reference_offsets = (size_t[]){offsetof(resource, itself)},
                         .reference_count = 1,
                         .destructor = destroy_resource};
  scav_error error;
  resource_type = scav_type_register(thread->heap, &spec, &error);
  REQUIRE(scav_type_is_valid(resource_type), "%s", error.message);
}

static void use_resource(mutator *self) {
  unsigned flags = one_in(&self->random, 8) ? SCAV_ALLOC_NON_MOVING : 0;
  resource *held = scav_alloc_with(self->thread, resource_type, 0, flags);
  if (held == NULL) return;
  held->dropped = zeroed(1, sizeof *held->dropped);
  held->itself = (scav_value)held + random_pointer_tag(&self->random);
  scav_scope scope = SCAV_POINTER_ROOTS(self->thread, held);
  run_nested_operations(self);
  atomic_store(held->dropped, true);
  scav_scope_leave(self->thread, scope);
}

static void add_finalizer(mutator *self) {
  model_object *object = random_object(self);
  if (object == NULL) return;
  REQUIRE(scav_finalizer_add(self->thread, object->address, object), "could not add a finalizer");
  expect_finalization(object);
}

static void drain_queue(mutator *self) {
  for (scav_delivery next; scav_next_delivery(self->thread, &next);) {
    model_object *object = accept_delivery(next);
    REQUIRE(next.data == (next.kind == SCAV_FINALIZABLE ? object : NULL),
            "a delivery has another's data");
    check_contents(object);
    if (one_in(&self->random, 16)) set_random_register(self, reference_to(self, object));
    if (one_in(&self->random, 256)) return;
  }
}

static void clear_soft_fields(mutator *self) {
  scav_collect_with(self->thread, SCAV_FULL, SCAV_CLEAR_SOFT_REFERENCES, "stress");
}

static const operation operations[] = {
    {.run = use_resource, .weight = 30},
    {.run = add_finalizer, .weight = 30},
    {.run = drain_queue, .weight = 60},
    {.run = clear_soft_fields, .weight = 2},
    {0},
};

const feature weakness_feature = {.operations = operations, .start = start};
