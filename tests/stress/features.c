#include "tests/stress/feature.h"

// clang-format off
const feature *const features[] = {
    &allocation_feature,
    &ballast_feature,
    &callbacks_feature,
    &code_feature,
    &collections_feature,
    &forest_feature,
    &fork_feature,
    &globals_feature,
    &handles_feature,
    &identity_feature,
    &image_feature,
    &inspection_feature,
    &llvm_feature,
    &loaders_feature,
    &process_feature,
    &scopes_feature,
    &stacks_feature,
    &stores_feature,
    &tables_feature,
    &telemetry_feature,
    &threads_feature,
    &weakness_feature,
    NULL,
};
// clang-format on

const operation *random_operation(random_source *random) {
  size_t total = 0;
  for (const feature *const *each = features; *each != NULL; each++)
    for (const operation *entry = (*each)->operations; entry->run != NULL; entry++)
      total += entry->weight;

  size_t ticket = random_below(random, total);
  for (const feature *const *each = features;; each++)
    for (const operation *entry = (*each)->operations; entry->run != NULL; entry++) {
      if (ticket < entry->weight) return entry;
      ticket -= entry->weight;
    }
}
