// Allocation, barriers, scopes, safepoints and the calls that ask about an object.
#include "operations/scav/groups.h"

#include <pthread.h>
#include <string.h>

const operation *const operation_groups[] = {
    portable_operations, core_operations, store_operations, loader_operations,
    stack_operations,    weak_operations, twin_operations,  NULL};

EACH_TURN(alloc_non_moving, USE(scav_alloc_with(m, box_type, 0, SCAV_ALLOC_NON_MOVING)))
EACH_TURN(exchange, USE(scav_exchange(m, (void *)self->scratch, (scav_value)boxes[0])))

static void compare_exchange(mutator *m, loop *self) {
  scav_value expected = (scav_value)self->scratch[0];
  for (size_t turn = 0; turn < self->count; turn++) {
    require(scav_compare_exchange(m, (void *)self->scratch, &expected, (scav_value)boxes[0]));
    expected = (scav_value)boxes[0];
  }
}

static void copy_range(mutator *m, loop *self) {
  box *young = new_box(m, 0);
  for (size_t i = 0; i < ARRAY_LENGTH; i++) SCAV_ASSIGN(m, self->scratch[i], young);
  box **array = self->scratch;
  for (size_t turn = 0, count = self->count; turn < count; turn++) {
    box **to = array + ARRAY_LENGTH + turn % ARRAY_LENGTH;
    memcpy((void *)to, (void *)array, ARRAY_LENGTH * sizeof(box *));
    scav_barrier_range(m, (void *)to, ARRAY_LENGTH);
  }
}

static void scope(mutator *m, loop *self) {
  box *first = NULL;
  box *second = NULL;
  for (size_t turn = 0, count = self->count; turn < count; turn++) {
    scav_scope opened = SCAV_ROOTS(m, first, second);
    USE(turn);
    scav_scope_leave(m, opened);
  }
}

EACH_TURN(barrier_object, scav_barrier_object(m, boxes[0]))
EACH_TURN(poll, scav_poll(m))
EACH_TURN(blocking, scav_blocking_enter(m); scav_blocking_leave(m))
EACH_TURN(no_collect, scav_no_collect_enter(m); scav_no_collect_leave(m))
EACH_TURN(current_thread, USE(scav_current_thread(m->heap)))
EACH_TURN(heap_usage, USE(scav_heap_usage(m->heap).used))
EACH_TURN(report_external, scav_report_external(m->heap, turn % 2 == 0 ? 64 : -64))
EACH_TURN(identity_hash, USE(scav_identity_hash(m, new_box(m, turn))))
EACH_TURN(size_of, USE(scav_size_of(m, boxes[0])))

static void *attach_often(void *argument) {
  const loop *self = argument;
  for (size_t turn = 0; turn < self->count; turn++) managed_detach(managed_attach());
  return NULL;
}

// On a thread of its own, since attaching again would only nest.
static void attach(mutator *m, loop *self) {
  pthread_t thread;
  scav_blocking_enter(m);
  require(pthread_create(&thread, NULL, attach_often, self) == 0);
  pthread_join(thread, NULL);
  scav_blocking_leave(m);
}

static void add_pin(mutator *m, size_t index) { require(scav_pin(m, boxes[index])); }

static void pin(mutator *m, loop *self) {
  box *own = new_box(m, 0);
  for (size_t turn = 0; turn < self->count; turn++) {
    require(scav_pin(m, own));
    scav_unpin(m, own);
  }
}

static void add_global(mutator *m, size_t index) {
  static scav_value *slots;
  if (slots == NULL) slots = allocate(scav_length((void *)boxes), sizeof *slots);
  slots[index] = (scav_value)boxes[index];
  add_static_roots(m, &slots[index], 1);
}

static void globals(mutator *m, loop *self) {
  scav_value slot = 0;
  for (size_t turn = 0; turn < self->count; turn++)
    require(scav_globals_add(m, &slot, 1) && scav_globals_remove(m, &slot, 1));
}

EACH_TURN(find_object, box *wanted = random_box(self);
          require(scav_find_object(m, &wanted->id) == wanted))

const operation core_operations[] = {
    {"alloc-non-moving", "allocate a struct that never moves", .run = alloc_non_moving},
    {"exchange", "exchange a slot of an old object", .run = exchange},
    {"compare-exchange", "compare and swap one", .run = compare_exchange},
    {"copy-range", "copy 16 young references into an old array", .run = copy_range},
    {"barrier-object", "the barrier for a whole struct", .run = barrier_object},
    {"scope", "root two variables, and leave the scope", .run = scope},
    {"poll", "poll for a stop", .run = poll},
    {"blocking", "enter and leave a blocking region", .run = blocking},
    {"no-collect", "enter and leave a no-collect region", .run = no_collect},
    {"attach", "attach and detach a thread", .run = attach},
    {"current-thread", "find the thread's attachment", .run = current_thread},
    {"heap-usage", "read the heap's usage", .run = heap_usage},
    {"report-external", "report external memory", .run = report_external},
    {"identity-hash", "allocate a struct, and hash it", .run = identity_hash},
    {"size-of", "ask an object's size", .run = size_of},
    {"find-object", "find a random object from an address inside it", .run = find_object,
     .fill = keep_box},
    {"pin", "pin and unpin an object", .run = pin, .fill = add_pin},
    {"globals", "add and remove a global", .run = globals, .fill = add_global},
    {0},
};
