// Values in the round's encoding. They are decoded here without the library's help, so that a
// mistake in its decoding is not repeated in the model.
#ifndef TESTS_STRESS_VALUES_H
#define TESTS_STRESS_VALUES_H

#include "tests/stress/random.h"

#include <scav/scav.h>

typedef enum encoding_choice {
  ENCODING_PLAIN,
  ENCODING_TAGGED,
  ENCODING_NAN_BOXED,
  ENCODING_RANDOM,
  ENCODING_CHOICES
} encoding_choice;

// The first three are also those of scav_encoding_kind.
extern const char *const encoding_names[ENCODING_CHOICES];

scav_encoding random_encoding(random_source *random, encoding_choice choice);

// Bits that make a reference when they are added to an address.
scav_value random_pointer_tag(random_source *random);

// A value that a collection must leave alone. If the encoding allows, it may hold `decoy`.
scav_value random_immediate(random_source *random, const void *decoy);

// The address in a value with a pointer tag, or else NULL.
void *pointer_in(scav_value value);

#endif
