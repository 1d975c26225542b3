// A mutator is a thread that runs random operations. They work on its registers, which are its
// roots; a model_object that no root leads to may not be used after a safepoint.
#ifndef TESTS_STRESS_MUTATOR_H
#define TESTS_STRESS_MUTATOR_H

#include "tests/stress/model.h"

enum { REGISTERS = 16, MAX_NESTING = 5, FRAMES_PER_OPERATION = 3 };

typedef struct mutator {
  scav_thread *thread;
  random_source random;
  uint64_t operations_left;
  root_table registers;
  const root_table *frames[(MAX_NESTING + 1) * FRAMES_PER_OPERATION]; // Of those in progress.
  size_t frame_count;
  unsigned nesting; // Of operations that run others.
  unsigned no_collect_depth;
} mutator;

// Runs this round's mutators to their end. The caller is in a blocking region.
void run_mutators(size_t count, random_source *random);

// Hands every mutator's registers and frames to the model.
void trace_mutators(void);

// Attaches the calling thread, and roots the registers.
void mutator_attach(mutator *self);
void clear_registers(mutator *self);

// Runs a few more operations inside the current one, unless they are nested too deeply already.
void run_nested_operations(mutator *self);

model_value reference_to(mutator *self, model_object *object);
void set_root(const root_table *table, size_t index, model_value value);
void set_random_register(mutator *self, model_value value);

// The object in a random register, or NULL.
model_object *random_object(mutator *self);
// Usually a reference to such an object, and otherwise an immediate.
model_value random_value(mutator *self);

static inline scav_rescan random_rescan(random_source *random) {
  return (scav_rescan)random_below(random, SCAV_RESCAN_ABOVE_WATERMARK + 1);
}

// Lets every mutator load from and store to the table. Call it from a feature's `start`.
void share_roots(const root_table *table);
const root_table *random_shared_roots(mutator *self);

#endif
