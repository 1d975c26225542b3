// Seeded random numbers, the same on every platform.
#ifndef TESTS_STRESS_RANDOM_H
#define TESTS_STRESS_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct random_source {
  uint64_t state;
} random_source;

// The SplitMix64 output function.
static inline uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

static inline uint64_t random_bits(random_source *random) {
  return scramble(random->state += 0x9e3779b97f4a7c15U);
}

static inline size_t random_below(random_source *random, size_t bound) {
  return random_bits(random) % bound;
}

static inline bool one_in(random_source *random, size_t odds) {
  return random_below(random, odds) == 0;
}

// Below 2^max_bits, with every order of magnitude about as likely.
static inline size_t random_size(random_source *random, size_t max_bits) {
  return random_below(random, (size_t)1 << random_below(random, max_bits + 1));
}

#endif
