// Safepoints, blocking and no-collect regions, and threads that come and go.
#include "tests/stress/compiled.h"
#include "tests/stress/feature.h"

#include <sched.h>

static void poll_for_stop(mutator *self) {
  enum { WHOLE, IN_HALVES, COMPILED, FORMS };
  size_t form = random_below(&self->random, FORMS);
  if (form == WHOLE) scav_poll(self->thread);
  if (form == IN_HALVES && scav_stop_pending(self->thread)) scav_safepoint(self->thread);
  if (form == COMPILED) compiled_poll(self->thread);
}

static void block(mutator *self) {
  size_t depth = 1 + random_below(&self->random, 3);
  for (size_t i = 0; i < depth; i++) scav_blocking_enter(self->thread);
  if (one_in(&self->random, 4)) sched_yield();
  for (size_t i = 0; i < depth; i++) scav_blocking_leave(self->thread);
}

static void forbid_collections(mutator *self) {
  scav_no_collect_enter(self->thread);
  self->no_collect_depth++;
  uint64_t pauses = model_pauses();
  run_nested_operations(self);
  REQUIRE(model_pauses() == pauses, "a collection ran during a no-collect region");
  self->no_collect_depth--;
  scav_no_collect_leave(self->thread);
}

static void attach_again(mutator *self) {
  REQUIRE(scav_attach(this_round.heap) == self->thread, "a nested attach gave another thread");
  run_nested_operations(self);
  scav_detach(self->thread);
}

static void *work_and_exit_attached(void *data) {
  mutator *self = data;
  mutator_attach(self);
  run_nested_operations(self);
  clear_registers(self);
  return NULL;
}

// Sometimes a short-lived thread stands in while this one is detached.
static void detach_and_attach(mutator *self) {
  if (self->nesting > 0) return; // The operations around this one still need their scopes.
  clear_registers(self);
  scav_detach(self->thread);
  REQUIRE(scav_current_thread(this_round.heap) == NULL, "a detached thread is still attached");
  if (one_in(&self->random, 2)) {
    pthread_t stand_in;
    REQUIRE(pthread_create(&stand_in, NULL, work_and_exit_attached, self) == 0,
            "could not start a thread");
    pthread_join(stand_in, NULL);
  }
  mutator_attach(self);
}

static const operation operations[] = {
    {.run = poll_for_stop, .weight = 400},
    {.run = block, .weight = 100, .waits = true},
    {.run = forbid_collections, .weight = 50},
    {.run = attach_again, .weight = 20, .waits = true},
    {.run = detach_and_attach, .weight = 20, .waits = true},
    {0},
};

const feature threads_feature = {.operations = operations};
