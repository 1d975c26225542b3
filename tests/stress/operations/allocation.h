#ifndef TESTS_STRESS_OPERATIONS_ALLOCATION_H
#define TESTS_STRESS_OPERATIONS_ALLOCATION_H

#include "tests/stress/mutator.h"

// A new object with about `words` words after its fixed part, whose slots hold zero; or NULL if the
// heap is full. A safepoint.
model_object *allocate_blank(mutator *self, const model_type *type, size_t words, unsigned flags);

// For an object that was allocated since the last safepoint, and so needs no barrier.
void initialize_slot(model_object *object, size_t index, model_value value);

// For an object that no other mutator can reach.
void store_private(mutator *self, model_object *object, size_t index, model_value value);

// The on_out_of_memory hook.
void note_out_of_memory(scav_thread *thread, size_t bytes, void *unused);

#endif
