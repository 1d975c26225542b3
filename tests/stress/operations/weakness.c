// Finalizers, destructors and the delivery queue. Weak slots need no operations of their own: some
// of the round's types have them, and every other operation uses those like any type.
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"
#include "tests/stress/weak_model.h"

#include <stdlib.h>

// The model does not know these. Each owns a flag that says whether its creator has let go.
typedef struct resource {
  atomic_bool *dropped;
  scav_value itself;
} resource;

// Nor these.
typedef struct soft_reference {
  scav_value target;
} soft_reference;

static scav_type resource_type;
static scav_type soft_reference_type;
static atomic_size_t resources; // Relaxed: it is read once every other thread has ended.
static pthread_t finalizer_thread;
static bool has_finalizer_thread;

static void destroy_resource(void *copy, void *unused) {
  (void)unused;
  const resource *dead = copy;
  REQUIRE(atomic_load(dead->dropped), "an object was destroyed while it was rooted");
  REQUIRE(dead->itself == encode(cleared_value()), "a destructor was given a reference");
  free(dead->dropped);
  atomic_fetch_sub_explicit(&resources, 1, memory_order_relaxed);
}

// Returns NULL if the queue is empty.
static model_object *take_delivery(scav_thread *thread) {
  scav_delivery next;
  if (!scav_next_delivery(thread, &next)) return NULL;
  model_object *object = accept_delivery(next);
  REQUIRE(next.data == (next.kind == SCAV_FINALIZABLE ? object : NULL),
          "a delivery has another's data");
  check_contents(object);
  return object;
}

static void *serve_deliveries(void *unused) {
  scav_thread *thread = scav_attach(this_round.heap);
  REQUIRE(thread != NULL, "the finalizer thread could not attach");
  while (scav_await_delivery(thread)) take_delivery(thread);
  scav_detach(thread);
  return unused;
}

static void start(scav_thread *thread, random_source *random) {
  scav_type_spec spec = {.name = "resource",
                         .size = sizeof(resource),
                         .reference_offsets = (size_t[]){offsetof(resource, itself)},
                         .reference_count = 1,
                         .destructor = destroy_resource};
  scav_error error;
  resource_type = scav_type_register(thread->heap, &spec, &error);
  REQUIRE(scav_type_is_valid(resource_type), "%s", error.message);
  spec = (scav_type_spec){.name = "soft reference",
                          .size = sizeof(soft_reference),
                          .weak_fields = &(scav_weak_field){.kind = SCAV_SOFT},
                          .weak_field_count = 1};
  soft_reference_type = scav_type_register(thread->heap, &spec, &error);
  REQUIRE(scav_type_is_valid(soft_reference_type), "%s", error.message);

  has_finalizer_thread = one_in(random, 2) && this_round.settings.mutators > 1;
  REQUIRE(!has_finalizer_thread ||
              pthread_create(&finalizer_thread, NULL, serve_deliveries, NULL) == 0,
          "could not start the finalizer thread");
}

static void use_resource(mutator *self) {
  unsigned flags = one_in(&self->random, 8) ? SCAV_ALLOC_NON_MOVING : 0;
  resource *held = scav_alloc_with(self->thread, resource_type, 0, flags);
  if (held == NULL) return;
  atomic_fetch_add_explicit(&resources, 1, memory_order_relaxed);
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
  if (one_in(&self->random, 4)) scav_run_destructors(self->thread);
  for (model_object *object; (object = take_delivery(self->thread)) != NULL;) {
    if (one_in(&self->random, 16)) set_random_register(self, reference_to(self, object));
    if (one_in(&self->random, 256)) return;
  }
}

static void clear_soft_fields(mutator *self) {
  scav_thread *thread = self->thread;
  soft_reference *reference = scav_alloc(thread, soft_reference_type);
  if (reference == NULL) return;
  scav_scope scope = SCAV_POINTER_ROOTS(thread, reference);
  void *target = scav_alloc(thread, soft_reference_type);
  if (target != NULL) {
    SCAV_SET(thread, reference, target, (scav_value)target + random_pointer_tag(&self->random));
    REQUIRE(!scav_collect_with(thread, SCAV_FULL, SCAV_CLEAR_SOFT_REFERENCES, "stress") ||
                reference->target == encode(cleared_value()),
            "a soft field outlasted a request to clear it");
  }
  scav_scope_leave(thread, scope);
}

static void finish(scav_thread *thread) {
  scav_close_deliveries(this_round.heap);
  scav_blocking_enter(thread);
  if (has_finalizer_thread) pthread_join(finalizer_thread, NULL);
  scav_blocking_leave(thread);
  REQUIRE(!scav_await_delivery(thread), "a wait for deliveries went on after they were closed");
  while (take_delivery(thread) != NULL) continue;
  REQUIRE(!scav_deliveries_pending(this_round.heap), "an empty queue is said to be pending");
  REQUIRE(resources == 0 || this_round.options.ignore_explicit,
          "%zu dead objects were not destroyed after a full collection", resources);
}

static void after_heap(void) {
  REQUIRE(resources == 0, "%zu objects were not destroyed with their heap", resources);
}

static const operation operations[] = {
    {.run = use_resource, .weight = 30},
    {.run = add_finalizer, .weight = 30},
    {.run = drain_queue, .weight = 60},
    {.run = clear_soft_fields, .weight = 2},
    {0},
};

const feature weakness_feature = {.operations = operations,
                                  .start = start,
                                  .on_collection = check_soft_clearing,
                                  .finish = finish,
                                  .after_heap = after_heap};
