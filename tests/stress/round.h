// A run is a series of rounds. Each has a process and a heap of its own, and takes from its seed
// whatever the command line leaves open. The process ends with the round, so state is static.
#ifndef TESTS_STRESS_ROUND_H
#define TESTS_STRESS_ROUND_H

#include "tests/stress/values.h"

enum { MAX_MUTATORS = 256 };

typedef struct round_settings {
  uint64_t seed;
  uint64_t operations;   // Over all mutators.
  uint64_t mutators;     // 0: random.
  uint64_t workers;      // 0: random.
  uint64_t delay_one_in; // 0: random.
  encoding_choice encoding;
  const char *options; // Applied over the random ones.
  bool skip_barriers;  // A deliberate fault, to show that the checks notice.
} round_settings;

// What a run can be asked to see in scavenges before it ends.
typedef enum sighting {
  SEEN_SHARED_COPYING,
  SEEN_STEALS,
  SEEN_LOST_CLAIMS,
  SEEN_OVERFLOWS,
  SIGHTING_COUNT
} sighting;

typedef struct run_totals {
  uint64_t operations;
  uint64_t young;
  uint64_t full;
  uint64_t steals;
  uint64_t bytes_copied;
  uint64_t objects_checked;
  uint64_t seen[SIGHTING_COUNT];
} run_totals;

typedef struct round_state {
  round_settings settings;
  scav_options options;
  scav_heap *heap;
  bool injects_failures;
  run_totals *totals;
} round_state;

// Set before mutators start, and then constant.
extern round_state this_round;

// Adds to `totals`. On a failure it ends the process.
void run_round(const round_settings *settings, run_totals *totals);

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail(__VA_ARGS__))

// calloc that cannot fail.
void *zeroed(size_t count, size_t size);

#endif
