// A run is a series of rounds. Each has a process and a heap of its own, and takes from its seed
// whatever the command line leaves open. The process ends with the round, so state is static.
#ifndef TESTS_STRESS_ROUND_H
#define TESTS_STRESS_ROUND_H

#include "core/faults.h"
#include "tests/stress/sightings.h"
#include "tests/stress/values.h"

#include <stdatomic.h>

enum { MAX_MUTATORS = 256, EXIT_USAGE = 2 };

// What the harness can do wrong on purpose, to show that it notices.
typedef enum mistake { NO_MISTAKE, SKIP_BARRIERS, CRASH, HANG, MISTAKE_COUNT } mistake;

typedef struct round_settings {
  uint64_t seed;
  uint64_t operations;   // Over all mutators.
  uint64_t mutators;     // 0: random.
  uint64_t workers;      // 0: random.
  uint64_t delay_one_in; // 0: random.
  encoding_choice encoding;
  const char *options; // Applied over the random ones.
  mistake mistake;
} round_settings;

typedef struct message {
  char text[640];
} message;

// Adds to the text, as far as it fits.
void append(message *to, const char *format, ...) __attribute__((format(printf, 2, 3)));

// In memory that the rounds share with the process that watches them.
typedef struct run_totals {
  uint64_t operations;
  uint64_t young;
  uint64_t full;
  uint64_t steals;
  uint64_t bytes_copied;
  uint64_t objects_checked;
  uint64_t digest; // Of where every reachable object was after every pause.
  uint64_t seen[SIGHTING_COUNT];
  message drawn; // The settings of the latest round.
  atomic_bool progressed;
  atomic_bool check_failed;
} run_totals;

typedef struct round_state {
  round_settings settings; // With nothing left open.
  scav_options options;
  scav_heap *heap;
  bool injects_failures;
  fault_plan delays; // The plan when nothing is to fail.
  run_totals *totals;
} round_state;

// Set before mutators start, and then constant.
extern round_state this_round;

// Adds to `totals`. On a failure it ends the process.
void run_round(const round_settings *settings, run_totals *totals);

// Tells the watcher that the round is not hung. Relaxed, or it would hide races from TSan.
static inline void note_progress(void) {
  if (!atomic_load_explicit(&this_round.totals->progressed, memory_order_relaxed))
    atomic_store_explicit(&this_round.totals->progressed, true, memory_order_relaxed);
}

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail(__VA_ARGS__))

// calloc that cannot fail.
void *zeroed(size_t count, size_t size);

#endif
