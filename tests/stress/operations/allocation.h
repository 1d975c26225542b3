#ifndef TESTS_STRESS_OPERATIONS_ALLOCATION_H
#define TESTS_STRESS_OPERATIONS_ALLOCATION_H

#include "tests/stress/mutator.h"

// A new object with about `words` words after its fixed part, whose slots hold random values; or
// NULL if the heap is full. A safepoint.
model_object *allocate(mutator *self, const model_type *type, size_t words, unsigned flags);

#endif
