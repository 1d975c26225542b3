// The stores that hold values: global, weak and local handles, and thread dumps.
#include "tests/stress/feature.h"

enum { SHARED_HANDLES = 24, CROWD_BITS = 14, LOCALS = 4, DUMP_VALUES = 4 };

typedef struct shared_handle {
  scav_handle *handle;
  model_value expected;
  bool weak;
} shared_handle;

// Shared, so that one thread frees what another made.
static shared_handle handles[SHARED_HANDLES + (1 << CROWD_BITS)];
static size_t handle_count = SHARED_HANDLES; // Those past the first few are a passing crowd.
static scav_thread_dump *dump;
static model_value dumped[DUMP_VALUES];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static model_value check_handle(shared_handle *each) {
  if (each->weak) forget_if_dead(&each->expected);
  return check_value("a shared handle", scav_handle_get(each->handle), &each->expected);
}

static void trace(void) {
  for (shared_handle *each = handles; each < handles + handle_count; each++) {
    if (each->handle == NULL) continue;
    model_value value = check_handle(each);
    if (!each->weak) model_reach(value.target);
  }
  for (size_t i = 0; dump != NULL && i < DUMP_VALUES; i++)
    model_reach(check_value("the thread dump", scav_thread_dump_get(dump, i), &dumped[i]).target);
}

static void make_handle(mutator *self, shared_handle *chosen, model_value value) {
  chosen->weak = one_in(&self->random, 2);
  chosen->expected = value;
  chosen->handle =
      (chosen->weak ? scav_handle_new_weak : scav_handle_new)(self->thread, encode(value));
  REQUIRE(chosen->handle != NULL, "could not make a handle");
}

// Enough handles to fill many blocks of their stores, which workers then share.
static void resize_crowd(mutator *self) {
  size_t wanted = SHARED_HANDLES;
  if (one_in(&self->random, 3)) wanted += random_below(&self->random, 1 << CROWD_BITS);
  pthread_mutex_lock(&lock);
  while (handle_count > wanted) scav_handle_free(self->thread, handles[--handle_count].handle);
  while (handle_count < wanted) make_handle(self, &handles[handle_count++], random_value(self));
  pthread_mutex_unlock(&lock);
}

static void replace_handle(mutator *self) {
  model_value value = random_value(self);
  pthread_mutex_lock(&lock);
  shared_handle *chosen = &handles[random_below(
      &self->random, one_in(&self->random, 4) ? handle_count : SHARED_HANDLES)];
  // The target of a weak one may be unreachable, and the model has not kept up what that refers to.
  if (chosen->handle != NULL && !chosen->weak) set_random_register(self, check_handle(chosen));
  if (chosen->handle != NULL && one_in(&self->random, 2)) {
    scav_handle_set(self->thread, chosen->handle, encode(value));
    chosen->expected = value;
  } else {
    scav_handle_free(self->thread, chosen->handle);
    make_handle(self, chosen, value);
  }
  pthread_mutex_unlock(&lock);
}

static void replace_dump(mutator *self) {
  pthread_mutex_lock(&lock);
  scav_thread_dump_free(self->thread, dump);
  dump = scav_thread_dump_new(self->thread);
  for (size_t i = 0; i < DUMP_VALUES; i++) {
    dumped[i] = random_value(self);
    REQUIRE(dump != NULL && scav_thread_dump_add(self->thread, dump, encode(dumped[i])),
            "could not dump a value");
  }
  REQUIRE(scav_thread_dump_count(dump) == DUMP_VALUES, "a thread dump has another length");
  pthread_mutex_unlock(&lock);
}

// One local stays for the nested operations, and is then the only root that the model has for it.
static void hold_locals(mutator *self) {
  scav_local_frame frame = scav_local_frame_enter(self->thread);
  scav_handle *locals[LOCALS];
  model_value expected[LOCALS];
  for (size_t i = 0; i < LOCALS; i++) {
    expected[i] = random_value(self);
    locals[i] = scav_local_new(self->thread, encode(expected[i]));
    REQUIRE(locals[i] != NULL, "could not make a local handle");
  }
  size_t kept = random_below(&self->random, LOCALS);
  for (size_t i = 0; i < LOCALS; i++)
    if (i != kept) scav_local_free(self->thread, locals[i]);
  const root_table table = {"a local handle", 1, (scav_value *)locals[kept], &expected[kept]};
  self->frames[self->frame_count++] = &table;
  run_nested_operations(self);
  self->frame_count--;
  set_random_register(self, check_place(root_place(&table, 0)));
  scav_local_frame_leave(self->thread, frame);
}

static const operation operations[] = {
    {.run = replace_handle, .weight = 200},
    {.run = resize_crowd, .weight = 2},
    {.run = replace_dump, .weight = 20},
    {.run = hold_locals, .weight = 40},
    {0},
};

const feature handles_feature = {.operations = operations, .trace = trace};
