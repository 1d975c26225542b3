// A feature is one file in operations/: some things that a mutator may do, and the roots that they
// add to the model. To test more of the API, add such a file and list it here and in features.c.
#ifndef TESTS_STRESS_FEATURE_H
#define TESTS_STRESS_FEATURE_H

#include "tests/stress/mutator.h"

typedef struct operation {
  void (*run)(mutator *self);
  unsigned weight; // How often it is chosen, against the others.
  bool waits;      // It blocks or detaches, so it may not run in a no-collect region.
} operation;

typedef struct feature {
  const operation *operations; // Ends with a zeroed entry.
  // Optional. Runs once, before the mutators start.
  void (*start)(scav_thread *thread, random_source *random);
  // Optional. Runs after each pause, to hand the feature's roots to model_reach.
  void (*trace)(void);
  // Optional. The same for roots that depend on what is reachable. Runs until that stops growing.
  void (*trace_dependent)(void);
  // Optional. Runs after each pause, for each object that died in it.
  void (*on_death)(const model_object *object);
  // Optional. Runs after each pause, once the model knows what is reachable.
  void (*after_check)(void);
  // Optional. The heap's hook of that name.
  void (*on_collection)(const scav_event *event);
  // Optional. Runs in a forked child, to stop sharing memory with its parent.
  void (*after_fork)(void);
  // Optional. Runs once, after the last collection, to free what the feature still holds.
  void (*finish)(scav_thread *thread);
  // Optional. Runs once the heap has been destroyed.
  void (*after_heap)(void);
} feature;

extern const feature allocation_feature;
extern const feature ballast_feature;
extern const feature callbacks_feature;
extern const feature code_feature;
extern const feature collections_feature;
extern const feature forest_feature;
extern const feature fork_feature;
extern const feature globals_feature;
extern const feature handles_feature;
extern const feature identity_feature;
extern const feature image_feature;
extern const feature inspection_feature;
extern const feature llvm_feature;
extern const feature loaders_feature;
extern const feature process_feature;
extern const feature scopes_feature;
extern const feature stacks_feature;
extern const feature stores_feature;
extern const feature tables_feature;
extern const feature telemetry_feature;
extern const feature threads_feature;
extern const feature weakness_feature;

// Ends with NULL.
extern const feature *const features[];

const operation *random_operation(random_source *random);

#endif
