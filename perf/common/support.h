// Small things that every workload needs. perf/java/Sequence.java has the same arithmetic.
#ifndef PERF_SUPPORT_H
#define PERF_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIB ((size_t)1 << 20)

enum { STATUS_FAILED = 1, STATUS_USAGE = 2, STATUS_TOO_LARGE = 3 };

// Prints a message to standard error and ends the process, from any thread.
_Noreturn void fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Zeroed memory outside the collected heap. Both fail rather than return NULL.
void *allocate(size_t count, size_t element_bytes);
void *reallocate(void *memory, size_t count, size_t element_bytes);

// Fails if pre-touching a heap of `bytes` would leave the machine short of memory.
void require_physical_memory(size_t bytes);

uint64_t now_ns(void);
size_t available_processors(void);

// The peak of resident memory, beyond what it was at note_idle_memory.
void note_idle_memory(void);
size_t peak_resident_bytes(void);

void sort_times(uint64_t *times, size_t count);

// The nearest-rank percentile of sorted times; 0 if there are none.
uint64_t percentile(const uint64_t *sorted, size_t count, size_t percent);

// Opens a row's JSON object. The names are the program's own, and need no escapes.
void print_json_identity(const char *suite, const char *workload, const char *variant, size_t size);

// Prints `before`, then an array.
void print_json_times(const char *before, const uint64_t *times, size_t count);

static inline const char *json_bool(bool value) { return value ? "true" : "false"; }

// Returns `status`, or fails if standard output could not be written.
int finish_output(int status);

static inline double in_ms(uint64_t ns) { return (double)ns / 1e6; }
static inline double in_mib(uint64_t bytes) { return (double)bytes / (double)MIB; }

static inline size_t round_up(size_t value, size_t unit) {
  return (value + unit - 1) / unit * unit;
}

// A linear congruential sequence with Knuth's MMIX constants. Only its high half is used.
typedef struct sequence {
  uint64_t state;
} sequence;

// A number from 0 to bound - 1, for a bound under 2^31.
static inline size_t random_below(sequence *random, size_t bound) {
  random->state = random->state * 6364136223846793005U + 1442695040888963407U;
  return ((random->state >> 32) * bound) >> 32;
}

// Folds `value` into a checksum that depends on order.
static inline uint64_t mix(uint64_t checksum, uint64_t value) {
  return (checksum ^ (checksum >> 29)) * 0x100000001b3U + value + 1;
}

#endif
