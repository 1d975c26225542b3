#ifndef TESTS_STRESS_OPERATIONS_IDENTITY_H
#define TESTS_STRESS_OPERATIONS_IDENTITY_H

#include "tests/stress/mutator.h"

// Asks for the identity hash, which must be the one that the object gave before, if any.
void check_hash(mutator *self, model_object *object);

#endif
