// The operations that one source runs on both Scav and Boehm's collector.
#include "operations/operation.h"

// As in the Java twin, where an object that never escapes would not be allocated at all.
static void let_escape(mutator *m, loop *self, size_t turn, void *object) {
  if (turn % 1024 == 0) STORE(m, self->scratch[0], object);
}

EACH_TURN(alloc, let_escape(m, self, turn, new_box(m, turn)))
EACH_TURN(alloc_array, let_escape(m, self, turn, new_references(m, ARRAY_LENGTH)))

static void store_into(mutator *m, size_t count, box **array, box *value) {
#pragma GCC unroll 4 // As HotSpot unrolls the twin. Or this would time the loop's own branch.
  for (size_t i = 0; i < count; i++) {
    STORE(m, array[i % SCRATCH_SLOTS], value);
    USE(array);
  }
}

static void store_young(mutator *m, loop *self) {
  STORE(m, self->scratch[0], new_box(m, 0));
  box **array = new_references(m, SCRATCH_SLOTS);
  store_into(m, self->count, array, self->scratch[0]);
}

static void store_old_to_young(mutator *m, loop *self) {
  box *young = new_box(m, 0);
  store_into(m, self->count, self->scratch, young);
}

static void store_old(mutator *m, loop *self) {
  store_into(m, self->count, self->scratch, boxes[0]);
}

const operation portable_operations[] = {
    {.name = "alloc", .description = "allocate a struct of two words", .run = alloc},
    {.name = "alloc-array", .description = "allocate 16 references", .run = alloc_array},
    {.name = "store-young", .description = "store into a young object", .run = store_young},
    {.name = "store-old", .description = "store an old object into another", .run = store_old},
    {.name = "store-old-to-young",
     .description = "store a young object into an old one",
     .run = store_old_to_young},
    {0},
};
