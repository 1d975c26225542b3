// Frames of every form under every promise about rescanning; coroutines, owned or not, that pass
// between threads and are dropped; derived pointers; and stopping the world.
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"

#include <stdlib.h>

enum { LOCALS = 4, CURSOR = LOCALS, CURSOR_OFFSET = 12345, COROUTINES = 12 };
typedef enum frame_form { TAGGED, MAPPED, BY_CALLBACK, FORM_COUNT } frame_form;

// Unless it is tagged, its last slot is derived from its first.
typedef struct frame {
  scav_value slots[LOCALS + 1];
  model_value expected[LOCALS];
  root_table table;
  frame_form form;
  uintptr_t position;
  uintptr_t depth;
  struct frame *caller;
} frame;

typedef struct vm_stack {
  scav_stack *stack;
  frame *newest;
  frame bottom; // Of a coroutine.
  struct vm_stack *next_dropped;
} vm_stack;

typedef struct coroutine {
  atomic_bool claimed;
  vm_stack *frames;
  scav_value object; // A global, which holds the stack's object if it has one.
} coroutine;

static coroutine coroutines[COROUTINES];

// Coroutines whose objects are unreachable, until the heap hands their stacks back.
static vm_stack *dropped;
static pthread_mutex_t dropped_lock = PTHREAD_MUTEX_INITIALIZER;

static void compute_map(scav_oop_map *map, const void *method, uintptr_t position, void *data) {
  (void)method, (void)position, (void)data;
  scav_oop_map_add_derived(map, CURSOR, 0);
  for (size_t i = 1; i < LOCALS; i++) scav_oop_map_add(map, i);
}

static void walk_frames(scav_walk *walk, void *data) {
  for (frame *each = ((vm_stack *)data)->newest; each != NULL; each = each->caller) {
    if (!scav_frame_begin(walk, each->depth)) return;
    if (each->form == TAGGED) {
      scav_frame_tagged(walk, each->slots, LOCALS);
    } else if (each->form == MAPPED) {
      scav_frame_mapped(walk, each->slots, LOCALS + 1, coroutines, each->position);
    } else {
      scav_visit_derived(scav_walk_visitor(walk), &each->slots[CURSOR], each->slots[0]);
      visit_slots(scav_walk_visitor(walk), each->slots, LOCALS, each->position);
    }
  }
}

static scav_stack_spec random_spec(mutator *self, vm_stack *frames) {
  return (scav_stack_spec){walk_frames, frames, random_rescan(&self->random)};
}

static void fill_frame(mutator *self, frame *locals) {
  for (size_t i = 0; i < LOCALS; i++) set_root(&locals->table, i, random_value(self));
  locals->slots[CURSOR] = locals->slots[0] + CURSOR_OFFSET;
}

static void push_frame(mutator *self, vm_stack *frames, frame *locals) {
  *locals = (frame){.table = {"a VM frame", LOCALS, locals->slots, locals->expected},
                    .form = (frame_form)random_below(&self->random, FORM_COUNT),
                    .position = random_size(&self->random, 16),
                    .depth = frames->newest != NULL ? frames->newest->depth + 1 : 0,
                    .caller = frames->newest};
  fill_frame(self, locals);
  frames->newest = locals;
}

static void use_frame(mutator *self, frame *locals) {
  model_object *kept = check_place(root_place(&locals->table, 0)).target;
  REQUIRE(locals->form == TAGGED || locals->slots[CURSOR] == locals->slots[0] + CURSOR_OFFSET,
          "a derived pointer in a frame did not follow its base");
  fill_frame(self, locals);
  if (kept != NULL) set_random_register(self, reference_to(self, kept));
}

static void call_on(mutator *self, vm_stack *frames) {
  frame locals;
  push_frame(self, frames, &locals);
  self->frames[self->frame_count++] = &locals.table;
  for (size_t left = 1 + random_below(&self->random, 2); left > 0; left--) {
    run_nested_operations(self);
    use_frame(self, &locals);
  }
  self->frame_count--;
  frames->newest = locals.caller;
  scav_stack_return_to(frames->stack, locals.caller != NULL ? locals.caller->depth : 0);
}

static void call(mutator *self) {
  scav_stack *stack = scav_stack_current(self->thread);
  if (scav_stack_data(stack) != NULL) {
    call_on(self, scav_stack_data(stack));
    return;
  }
  vm_stack frames = {.stack = stack};
  scav_stack_spec spec = random_spec(self, &frames);
  scav_stack_configure(self->thread, stack, &spec);
  call_on(self, &frames);
  scav_stack_configure(self->thread, stack, NULL);
}

static void destroy(scav_thread *thread, vm_stack *frames) {
  scav_stack_destroy(thread, frames->stack);
  free(frames);
}

static void drop(vm_stack *frames) {
  pthread_mutex_lock(&dropped_lock);
  frames->next_dropped = dropped;
  dropped = frames;
  pthread_mutex_unlock(&dropped_lock);
}

static vm_stack *take_dropped(const scav_stack *stack) {
  pthread_mutex_lock(&dropped_lock);
  vm_stack **link = &dropped;
  while (*link != NULL && (*link)->stack != stack) link = &(*link)->next_dropped;
  vm_stack *frames = *link;
  REQUIRE(frames != NULL, "a stack was abandoned while its object was reachable");
  *link = frames->next_dropped;
  pthread_mutex_unlock(&dropped_lock);
  return frames;
}

static void destroy_abandoned(scav_thread *thread) {
  for (scav_stack *dead; (dead = scav_stack_take_abandoned(thread)) != NULL;)
    destroy(thread, take_dropped(dead));
}

static void replace(mutator *self, coroutine *chosen) {
  // A stack that has an object is left for a collection to find.
  if (chosen->object != 0)
    drop(chosen->frames);
  else if (chosen->frames != NULL)
    destroy(self->thread, chosen->frames);
  chosen->object = 0;
  destroy_abandoned(self->thread);

  vm_stack *frames = chosen->frames = zeroed(1, sizeof *frames);
  push_frame(self, frames, &frames->bottom);
  scav_stack_spec spec = random_spec(self, frames);
  frames->stack = scav_stack_create(self->thread, &spec);
  REQUIRE(frames->stack != NULL, "there is no memory for a stack");
  void *object = one_in(&self->random, 3) ? NULL : scav_stack_object(self->thread, frames->stack);
  if (object != NULL) chosen->object = (scav_value)object + random_pointer_tag(&self->random);
}

static void resume(mutator *self, vm_stack *frames) {
  // The thread's own stack roots the registers, which change while it is parked.
  vm_stack *outer = scav_stack_data(scav_stack_current(self->thread));
  if (outer != NULL && outer->bottom.table.count == 0)
    scav_stack_configure(self->thread, outer->stack,
                         &(scav_stack_spec){walk_frames, outer, SCAV_RESCAN_ALWAYS});
  scav_stack *resumer = scav_stack_switch(self->thread, frames->stack);
  if (one_in(&self->random, 2)) use_frame(self, &frames->bottom);
  call_on(self, frames);
  scav_stack_switch(self->thread, resumer);
}

static void use_coroutine(mutator *self) {
  coroutine *chosen = &coroutines[random_below(&self->random, COROUTINES)];
  // Pairs with the release below, by the last thread to use it.
  if (atomic_exchange_explicit(&chosen->claimed, true, memory_order_acquire)) return;
  if (chosen->frames == NULL || one_in(&self->random, 8)) {
    replace(self, chosen);
  } else if (one_in(&self->random, 3)) {
    use_frame(self, &chosen->frames->bottom);
    scav_stack_touch(self->thread, chosen->frames->stack);
  } else {
    resume(self, chosen->frames);
  }
  atomic_store_explicit(&chosen->claimed, false, memory_order_release);
}

// Only the derived pointer keeps the object alive, once the registers have lost it.
static void hold_derived(mutator *self) {
  model_object *object = random_object(self);
  if (object == NULL) return;
  model_value expected = {object, random_size(&self->random, 20) - CURSOR_OFFSET};
  scav_value cursor = encode(expected);
  root_table table = {"a derived pointer", 1, &cursor, &expected};
  scav_checkpoint checkpoint = scav_checkpoint_here(self->thread);
  for (size_t left = 1 + random_below(&self->random, 2); left > 0; left--)
    scav_root_derived(self->thread, &cursor, object->address);
  self->frames[self->frame_count++] = &table;
  run_nested_operations(self);
  self->frame_count--;
  scav_unwind(self->thread, checkpoint);
}

static void forget_maps(mutator *self) { scav_oop_maps_forget(self->thread->heap); }

static void run_alone(scav_thread *thread, void *data) {
  mutator *self = data;
  REQUIRE(thread == self->thread, "the world was stopped for another thread");
  self->no_collect_depth++;
  run_nested_operations(self);
  self->no_collect_depth--;
}

static void stop_world(mutator *self) {
  REQUIRE(scav_stop_world(self->thread, run_alone, self), "the world did not stop");
}

static void start(scav_thread *thread, random_source *random) {
  (void)random;
  REQUIRE(scav_oop_maps_set(thread, compute_map, NULL), "there is no memory for oop maps");
  for (size_t i = 0; i < COROUTINES; i++)
    REQUIRE(scav_globals_add(thread, &coroutines[i].object, 1), "there is no memory for a global");
}

static void trace(void) {
  for (size_t i = 0; i < COROUTINES; i++)
    if (coroutines[i].frames != NULL) model_reach_table(&coroutines[i].frames->bottom.table);
}

static void finish(scav_thread *thread) {
  destroy_abandoned(thread);
  REQUIRE(dropped == NULL || this_round.options.ignore_explicit,
          "the stack of an unreachable coroutine outlived a full collection");
}

static const operation operations[] = {
    {.run = call, .weight = 100},
    {.run = use_coroutine, .weight = 80},
    {.run = hold_derived, .weight = 40},
    {.run = forget_maps, .weight = 2},
    {.run = stop_world, .weight = 4, .waits = true},
    {0},
};

const feature stacks_feature = {
    .operations = operations, .start = start, .trace = trace, .finish = finish};
