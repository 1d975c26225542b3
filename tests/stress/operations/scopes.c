// Handle scopes: locals that live across other operations, rooted in every form and more than once.
#include "tests/stress/feature.h"

#include <setjmp.h>

enum { LOCALS = 5 };

typedef struct frame {
  scav_value slots[LOCALS];
  model_value expected[LOCALS];
  root_table table;
} frame;

static void push_frame(mutator *self, frame *locals, bool untagged) {
  locals->table = (root_table){"a frame", LOCALS, locals->slots, locals->expected};
  for (size_t i = 0; i < LOCALS; i++)
    set_root(&locals->table, i,
             untagged ? (model_value){random_object(self), 0} : random_value(self));
  self->frames[self->frame_count++] = &locals->table;
}

static void run_and_pop_frame(mutator *self, const frame *locals) {
  run_nested_operations(self);
  model_object *kept = check_place(root_place(&locals->table, 0)).target;
  if (kept != NULL) set_random_register(self, reference_to(self, kept));
  self->frame_count--;
}

static void hold_values(mutator *self) {
  frame locals;
  push_frame(self, &locals, false);
  scav_scope scope = SCAV_ROOTS(self->thread, locals.slots[0], locals.slots[1], locals.slots[0]);
  scav_root_range(self->thread, &locals.slots[1], LOCALS - 1);
  REQUIRE(scav_scope_reserve(self->thread, random_size(&self->random, 11)),
          "there is no memory for a scope");
  // Enough repeats to make the thread's stack of roots grow.
  for (size_t left = random_size(&self->random, 11); left > 0; left--)
    scav_root(self->thread, &locals.slots[left % LOCALS]);
  run_and_pop_frame(self, &locals);
  scav_scope_leave(self->thread, scope);
}

static void hold_pointers(mutator *self) {
  frame locals;
  push_frame(self, &locals, true);
  scav_scope scope = SCAV_POINTER_ROOTS(self->thread, locals.slots[0]);
  for (size_t i = 0; i < LOCALS; i++) scav_root_pointer(self->thread, &locals.slots[i]);
  run_and_pop_frame(self, &locals);
  scav_scope_leave(self->thread, scope);
}

static _Noreturn void root_and_jump(mutator *self, jmp_buf target) {
  scav_value local = encode(random_value(self));
  (void)SCAV_ROOTS(self->thread, local);
  longjmp(target, 1);
}

static void unwind(mutator *self) {
  jmp_buf target;
  scav_scope scope = scav_scope_enter(self->thread);
  if (setjmp(target) == 0) root_and_jump(self, target);
  scav_scope_leave(self->thread, scope);
}

static const operation operations[] = {
    {.run = hold_values, .weight = 100},
    {.run = hold_pointers, .weight = 60},
    {.run = unwind, .weight = 20},
    {0},
};

const feature scopes_feature = {.operations = operations, .trace = trace_mutators};
