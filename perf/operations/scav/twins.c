// The exported twins of inline calls, reached through pointers as another language would.
#include "operations/scav/groups.h"

static __typeof__(scav_alloc) *volatile const alloc = scav_alloc;
static __typeof__(scav_alloc_array) *volatile const alloc_array = scav_alloc_array;
static __typeof__(scav_store) *volatile const store = scav_store;

EACH_TURN(call_alloc, USE(alloc(m, box_type)))
EACH_TURN(call_alloc_array, USE(alloc_array(m, references_type, ARRAY_LENGTH)))

static void call_store(mutator *m, loop *self) {
  scav_value young = (scav_value)new_box(m, 0);
  box **array = self->scratch;
  for (size_t turn = 0, count = self->count; turn < count; turn++)
    store(m, (void *)&array[turn % SCRATCH_SLOTS], young);
}

const operation twin_operations[] = {
    {"call-alloc", "alloc, by the exported twin", .run = call_alloc},
    {"call-alloc-array", "alloc-array, by the exported twin", .run = call_alloc_array},
    {"call-store", "store-old-to-young, by the exported twin", .run = call_store},
    {0},
};
