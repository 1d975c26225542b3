// Allocating: single objects of every kind, whole structures, and garbage.
#include "tests/stress/operations/allocation.h"

#include "tests/stress/compiled.h"
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"

#include <inttypes.h>

static _Thread_local uint64_t out_of_memory_calls;

void note_out_of_memory(scav_thread *thread, size_t bytes, void *unused) {
  (void)unused;
  REQUIRE(thread == scav_current_thread(this_round.heap) && bytes > 0,
          "the out-of-memory hook was given another thread, or no size");
  out_of_memory_calls++;
}

static void require_full_heap(const model_type *type, size_t length) {
  scav_usage usage = scav_heap_usage(this_round.heap);
  REQUIRE(model_live_bytes() > usage.limit / 4,
          "no room for a %s of length %zu, with %zu of %zu bytes live (committed %zu, young %zu, "
          "old %zu, non-moving %zu)",
          type->name, length, model_live_bytes(), usage.limit, usage.committed, usage.young,
          usage.old, usage.non_moving);
}

static void *allocate_in_any_way(mutator *self, const model_type *type, size_t length,
                                 unsigned flags) {
  enum { GENERAL, COMPILED, FAST_HALF, WAYS = 8 };
  scav_thread *thread = self->thread;
  bool is_struct = type->spec.layout == SCAV_STRUCT;
  void *address = NULL;
  switch (flags != 0 ? GENERAL : random_below(&self->random, WAYS)) {
  case GENERAL: break;
  case COMPILED: address = compiled_try_alloc(thread, type->type, length); break;
  case FAST_HALF:
    address = is_struct ? scav_try_alloc(thread, type->type)
                        : scav_try_alloc_array(thread, type->type, length);
    break;
  default:
    return is_struct ? scav_alloc(thread, type->type)
                     : scav_alloc_array(thread, type->type, length);
  }
  return address != NULL ? address : scav_alloc_with(thread, type->type, length, flags);
}

// Returns NULL if there is no room, but fails if there clearly should have been.
static void *allocate_raw(mutator *self, const model_type *type, size_t length, unsigned flags) {
  uint64_t pauses = model_pauses();
  out_of_memory_calls = 0;
  void *address = allocate_in_any_way(self, type, length, flags);
  note_progress();
  REQUIRE(out_of_memory_calls == (address == NULL && (flags & SCAV_ALLOC_NO_COLLECT) == 0),
          "an allocation gave %p, and called the out-of-memory hook %" PRIu64 " times", address,
          out_of_memory_calls);
  if ((flags & SCAV_ALLOC_NO_COLLECT) != 0 || self->no_collect_depth > 0)
    REQUIRE(model_pauses() == pauses, "an allocation that may not collect did");
  else if (address == NULL && !this_round.injects_failures)
    require_full_heap(type, length);
  return address;
}

void initialize_slot(model_object *object, size_t index, model_value value) {
  *object_place(object, index).slot = encode(value);
  object->slots[index] = value;
}

void store_private(mutator *self, model_object *object, size_t index, model_value value) {
  object->slots[index] = value;
  scav_value *slot = object_place(object, index).slot;
  scav_store(self->thread, slot, encode(value));
  if (index >= object->slot_count - object->outside_count)
    scav_barrier_object(self->thread, object->address);
}

model_object *allocate_blank(mutator *self, const model_type *type, size_t words, unsigned flags) {
  size_t length = length_for(type, words, &self->random);
  void *address = allocate_raw(self, type, length, flags);
  return address != NULL ? adopt_object(self->thread, address, type, length, flags) : NULL;
}

static model_object *allocate(mutator *self, const model_type *type, size_t words, unsigned flags) {
  model_object *object = allocate_blank(self, type, words, flags);
  if (object == NULL) return NULL;
  for (size_t i = 0; i < object->slot_count; i += 1 + random_below(&self->random, 2 + i))
    if (one_in(&self->random, 2)) initialize_slot(object, i, random_value(self));
  return object;
}

static unsigned sometimes_non_moving(mutator *self) {
  return one_in(&self->random, 12) ? SCAV_ALLOC_NON_MOVING : 0;
}

static void allocate_into_register(mutator *self, const model_type *type, size_t words) {
  unsigned flags = sometimes_non_moving(self);
  if (one_in(&self->random, 12)) flags |= SCAV_ALLOC_NO_COLLECT;
  model_object *object = allocate(self, type, words, flags);
  set_random_register(self, object != NULL ? reference_to(self, object) : (model_value){0});
}

static void allocate_small(mutator *self) {
  const model_type *type = random_type(&self->random);
  allocate_into_register(self, type, random_size(&self->random, 7));
}

static void allocate_large(mutator *self) {
  const model_type *type = random_type(&self->random);
  size_t max_bits = type->spec.layout == SCAV_RAW_ARRAY ? 17 : 15;
  size_t least = (size_t)1 << (8 + random_below(&self->random, max_bits - 8));
  allocate_into_register(self, type, least + random_below(&self->random, least));
}

// Each new object points at the one before, and at random registers, which it then joins.
static void build_chain(mutator *self) {
  const model_type *type = random_type(&self->random);
  size_t head = random_below(&self->random, REGISTERS);
  unsigned flags = sometimes_non_moving(self);
  for (size_t left = random_size(&self->random, 10); left > 0; left--) {
    model_object *link = allocate(self, type, 2, flags);
    if (link == NULL || link->slot_count == 0) return;
    initialize_slot(link, 0, self->registers.expected[head]);
    set_root(&self->registers, head, reference_to(self, link));
    if (one_in(&self->random, 4)) set_random_register(self, reference_to(self, link));
  }
}

// A wide array of new objects that are each in it many times, for workers to split and race over.
static void build_fan(mutator *self) {
  const model_type *type = random_type_with(&self->random, SCAV_REFERENCE_ARRAY);
  model_object *fan = allocate(self, type, 1 + random_size(&self->random, 13), 0);
  if (fan == NULL) return;
  set_root(&self->registers, 0, reference_to(self, fan));
  for (size_t left = fan->slot_count / 4; left > 0; left--) {
    model_object *leaf = allocate(self, random_type(&self->random), 1, 0);
    if (leaf == NULL) return;
    for (size_t copies = 0; copies < 4; copies++) {
      size_t index = random_below(&self->random, fan->slot_count);
      store_private(self, fan, index, reference_to(self, leaf));
    }
  }
}

// The model does not know these objects, which stay all zeroes. One lives for a while.
static void allocate_garbage(mutator *self) {
  void *blank = NULL;
  scav_scope scope = SCAV_POINTER_ROOTS(self->thread, blank);
  unsigned flags = sometimes_non_moving(self);
  for (size_t left = random_size(&self->random, 9); left > 0; left--) {
    const model_type *type = random_type(&self->random);
    size_t length = length_for(type, random_size(&self->random, 9), &self->random);
    void *address = allocate_raw(self, type, length, flags);
    if (address == NULL) break;
    if (blank == NULL) blank = address;
  }
  scav_scope_leave(self->thread, scope);
}

static const operation operations[] = {
    {.run = allocate_small, .weight = 2000},  {.run = allocate_large, .weight = 30},
    {.run = build_chain, .weight = 40},       {.run = build_fan, .weight = 15},
    {.run = allocate_garbage, .weight = 100}, {0},
};

const feature allocation_feature = {.operations = operations};
