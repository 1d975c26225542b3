// Random choices for property tests, the same on every platform.
#ifndef TESTS_SUPPORT_SEEDED_H
#define TESTS_SUPPORT_SEEDED_H

#include "tests/stress/random.h"

class Seeded {
public:
  explicit Seeded(uint64_t seed) : source_{scramble(seed)} {}
  size_t below(size_t bound) { return random_below(&source_, bound); }
  bool one_in(size_t odds) { return ::one_in(&source_, odds); }
  // Below 2^max_bits, with every order of magnitude about as likely.
  size_t size(size_t max_bits) { return random_size(&source_, max_bits); }

private:
  random_source source_;
};

#endif
