// Loading and storing, in objects and in shared roots, through every barrier.
#include "tests/stress/compiled.h"
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"

#include <string.h>

static pthread_mutex_t *lock_of(place at) { return model_lock(at.expected - at.index); }

static place random_place(mutator *self) {
  const model_object *object = random_object(self);
  if (object != NULL && object->slot_count > 0 && !one_in(&self->random, 6))
    return object_place(object, random_below(&self->random, object->slot_count));
  const root_table *table = random_shared_roots(self);
  return root_place(table, random_below(&self->random, table->count));
}

static void load(mutator *self) {
  place at = random_place(self);
  pthread_mutex_lock(lock_of(at));
  model_value value = check_place(at);
  pthread_mutex_unlock(lock_of(at));
  if (value.target == NULL) return;
  check_contents(value.target);
  set_random_register(self, value);
}

static bool needs_no_barrier(void) {
  return this_round.options.full_only || this_round.settings.mistake == SKIP_BARRIERS;
}

static void compare_exchange(scav_thread *thread, scav_value *slot, scav_value value) {
  scav_value old = *slot;
  scav_value expected = ~old;
  REQUIRE(!scav_compare_exchange(thread, slot, &expected, value) && expected == old,
          "a compare-and-swap did not fail as it should");
  REQUIRE(scav_compare_exchange(thread, slot, &expected, value), "a compare-and-swap failed");
}

static void store_with_barrier(mutator *self, place at, scav_value value) {
  enum { STORE, BARRIER, COMPILED, COMPARE_EXCHANGE, EXCHANGE, RANGE, WHOLE_OBJECT, FORMS };
  scav_thread *thread = self->thread;
  scav_value old = *at.slot;
  size_t form = random_below(&self->random, at.owner != NULL ? FORMS : WHOLE_OBJECT);
  if (at.owner != NULL && at.index >= at.owner->slot_count - at.owner->outside_count)
    form = WHOLE_OBJECT;
  switch (form) {
  case STORE: scav_store(thread, at.slot, value); return;
  case COMPARE_EXCHANGE: compare_exchange(thread, at.slot, value); return;
  case EXCHANGE:
    REQUIRE(scav_exchange(thread, at.slot, value) == old, "an exchange returned another value");
    return;
  default: *at.slot = value;
  }
  if (form == BARRIER) scav_barrier(thread, at.slot, value);
  if (form == COMPILED) compiled_barrier(thread, at.slot);
  if (form == RANGE) scav_barrier_range(thread, at.slot, 1);
  if (form == WHOLE_OBJECT) scav_barrier_object(thread, at.owner->address);
}

static void store(mutator *self) {
  place at = random_place(self);
  model_value value = random_value(self);
  pthread_mutex_lock(lock_of(at));
  check_place(at);
  *at.expected = value;
  if (needs_no_barrier())
    *at.slot = encode(value);
  else
    store_with_barrier(self, at, encode(value));
  pthread_mutex_unlock(lock_of(at));
}

static void move_elements(mutator *self) {
  model_object *array = random_object(self);
  if (array == NULL || array->type->spec.layout != SCAV_REFERENCE_ARRAY || array->length == 0)
    return;
  size_t count = 1 + random_below(&self->random, array->length);
  size_t first = array->type->spec.reference_count;
  place from = object_place(array, first + random_below(&self->random, array->length - count + 1));
  place to = object_place(array, first + random_below(&self->random, array->length - count + 1));
  pthread_mutex_lock(lock_of(to));
  memmove(to.slot, from.slot, count * sizeof *to.slot);
  memmove(to.expected, from.expected, count * sizeof *to.expected);
  if (!needs_no_barrier()) scav_barrier_range(self->thread, to.slot, count);
  pthread_mutex_unlock(lock_of(to));
}

// The references are sparse, so that few cards are dirty for more than one reason.
static void fill_elements(mutator *self) {
  place first = random_place(self);
  const model_object *array = first.owner;
  if (array == NULL || array->type->spec.layout != SCAV_REFERENCE_ARRAY ||
      first.index < array->type->spec.reference_count)
    return;
  size_t count = 1 + random_size(&self->random, 8) % (array->slot_count - first.index);
  model_value value = random_value(self);
  pthread_mutex_lock(lock_of(first));
  for (size_t i = 0; i < count; i++) {
    first.expected[i] = one_in(&self->random, 8) ? value : (model_value){0};
    first.slot[i] = encode(first.expected[i]);
  }
  if (!needs_no_barrier()) scav_barrier_range(self->thread, first.slot, count);
  pthread_mutex_unlock(lock_of(first));
}

static void clear_shared_roots(mutator *self) {
  const root_table *table = random_shared_roots(self);
  pthread_mutex_lock(model_lock(table->expected));
  for (size_t i = 0; i < table->count; i++) set_root(table, i, (model_value){0});
  pthread_mutex_unlock(model_lock(table->expected));
}

static const operation operations[] = {
    {.run = load, .weight = 3500},
    {.run = store, .weight = 3000},
    {.run = move_elements, .weight = 200},
    {.run = clear_shared_roots, .weight = 30},
    {.run = fill_elements, .weight = 300},
    {.run = clear_registers, .weight = 20},
    {0},
};

const feature stores_feature = {.operations = operations};
