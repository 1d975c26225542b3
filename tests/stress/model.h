// The model: a copy of the object graph, outside the heap.
//
// A mutator changes a slot and the model's copy of it under one lock, with no safepoint between, so
// the two agree whenever the world is stopped. The model learns where objects are, and which have
// died, from a weak root callback. After every pause it is checked both ways: what it can reach is
// intact, and after a full collection nothing else is left.
#ifndef TESTS_STRESS_MODEL_H
#define TESTS_STRESS_MODEL_H

#include "tests/stress/round.h"

#include <pthread.h>

typedef struct model_object model_object;
typedef struct model_type model_type;

// What a slot should hold: the target's address, if there is one, plus `bits`.
typedef struct model_value {
  model_object *target;
  scav_value bits;
} model_value;

struct model_object {
  uint64_t serial;
  const model_type *type;
  size_t length;
  size_t heap_bytes;
  void *address; // NULL once the collector has found it dead.
  void *birth_address;
  void *checked_address; // Where it was after the last pause that it was reachable in.
  bool non_moving;
  bool awaits_delivery; // As SCAV_CLEARED.
  bool is_tagged;
  atomic_bool is_being_scanned; // By its callback.
  uint32_t hash;                // 0 until it is asked for.
  uint64_t reached_in;          // The number of the last check that reached it.
  size_t slot_count;
  size_t outside_count; // The last slots of a custom object are in `outside`.
  scav_value *outside;
  model_value slots[];
};

// Adjacent slots outside the heap that the collector has been told are roots.
typedef struct root_table {
  const char *name;
  size_t count;
  scav_value *slots;
  model_value *expected;
} root_table;

// One slot of an object or of a root table.
typedef struct place {
  scav_value *slot;
  model_value *expected;
  const model_object *owner; // NULL for a root.
  const char *name;
  size_t index;
} place;

void model_start(scav_thread *thread);

// Takes over a record from `zeroed`, and gives it a serial number.
void model_add(model_object *object);

root_table root_table_create(const char *name, size_t count);
place root_place(const root_table *table, size_t index);

// Guards the object or root table whose model values start at `values`. Hold one at a time.
pthread_mutex_t *model_lock(const model_value *values);

static inline scav_value encode(model_value value) {
  return (value.target != NULL ? (scav_value)value.target->address : 0) + value.bits;
}

// Fails unless the slot holds what the model expects, and returns that.
model_value check_place(place at);
// The same for a value that a call has read from the root `name`.
model_value check_value(const char *name, scav_value found, model_value *expected);

// What the collector leaves in a weak slot.
static inline model_value cleared_value(void) {
  return (model_value){NULL, this_round.options.encoding.null_value};
}

// For a weak root after a pause: expects it to be cleared if its target has died.
void forget_if_dead(model_value *expected);

// For a feature's `trace`: these check roots, and add their targets to what is reachable.
void model_reach(model_object *object);
void model_reach_table(const root_table *table);

// The before_pause and after_pause hooks.
void model_begin_pause(void *unused);
void model_check(void *unused);

// Set by a thread while it inspects the heap. The pause for that collects nothing, but must see
// what a full collection would keep.
extern _Thread_local bool model_is_inspected;

// For `after_check`: every object that has not died.
void model_for_each(void (*each)(const model_object *object));

// As of the last pause.
uint64_t model_pauses(void);
bool model_collected_fully(void);
size_t model_live_bytes(void);

#endif
