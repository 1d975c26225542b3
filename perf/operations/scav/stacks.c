// Coroutines, unwinding, and stopping the world.
#include "operations/scav/groups.h"

static scav_stack *new_stack(mutator *m) {
  scav_stack *made = scav_stack_create(m, &(scav_stack_spec){.rescan = SCAV_RESCAN_IF_RUN});
  require(made != NULL);
  return made;
}

static void add_stack(mutator *m, size_t index) {
  (void)index;
  new_stack(m);
}

EACH_TURN(stack, scav_stack_destroy(m, new_stack(m)))

static void stack_switch(mutator *m, loop *self) {
  scav_stack *other = new_stack(m);
  for (size_t turn = 0; turn < self->count; turn++)
    scav_stack_switch(m, scav_stack_switch(m, other));
  scav_stack_destroy(m, other);
}

static void stack_object(mutator *m, loop *self) {
  for (size_t turn = 0; turn < self->count; turn++) {
    require(scav_stack_object(m, new_stack(m)) != NULL);
    for (scav_stack *dead; (dead = scav_stack_take_abandoned(m)) != NULL;)
      scav_stack_destroy(m, dead);
  }
}

EACH_TURN(unwind, scav_unwind(m, scav_checkpoint_here(m)))

static void do_nothing(mutator *m, void *data) { (void)m, (void)data; }

EACH_TURN(stop_world, require(scav_stop_world(m, do_nothing, NULL)))

const operation stack_operations[] = {
    {"stack", "make and destroy a coroutine's stack", .run = stack, .fill = add_stack},
    {"stack-switch", "switch to a coroutine and back", .run = stack_switch},
    {"stack-object", "make a stack that an object owns, which dies", .run = stack_object},
    {"unwind", "take a checkpoint, and unwind to it", .run = unwind},
    {"stop-world", "stop and resume the world", .run = stop_world},
    {0},
};
