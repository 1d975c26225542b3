// What the model expects of weak slots, ephemerons, finalizers and the delivery queue.
//
// A scavenge may keep what is unreachable, so the model does not predict which slots a pause
// clears. It takes note of those that were, and checks that each was allowed to be. That none was
// missed follows from its rule that nothing unreachable outlives a full collection.
#ifndef TESTS_STRESS_WEAK_MODEL_H
#define TESTS_STRESS_WEAK_MODEL_H

#include "tests/stress/model.h"

// Sometimes makes slots of the type weak, and then registers it.
scav_type register_with_weakness(model_type *type, random_source *random, scav_error *error);

// The calls below are the steps of a check, in order.

// For every object that survived the pause.
void note_cleared_slots(model_object *object);

// Whether a slot of a reached object keeps its target alive by itself.
bool holds_strongly(const model_object *object, size_t index);

// Reaches the values of a reached ephemeron whose key is reached too.
void reach_ephemeron_values(const model_object *object);

// Once all that is strongly reachable has been reached: checks what was cleared, and then reaches
// the objects that the collector keeps for delivery.
void check_clearing_and_reach_queued(void);

// For every collection: checks that a pause which cleared soft fields had the flag for it.
void check_soft_clearing(const scav_event *event);

// For mutators, with no safepoint between these and the calls that they mirror.
void expect_finalization(model_object *object);
model_object *accept_delivery(scav_delivery delivery);

#endif
