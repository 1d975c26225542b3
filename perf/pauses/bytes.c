// Byte arrays, log-uniform from 64 bytes to 16 KiB, in one table. The size counts 64-byte units.
#include "pauses/builder.h"

enum { UNIT = 64, OCTAVES = 8 };

// Within an octave, rejection makes the density fall as 1 / length with integers alone.
static size_t next_length(sequence *random) {
  size_t shortest = (size_t)UNIT << random_below(random, OCTAVES);
  for (;;) {
    size_t length = shortest + random_below(random, shortest);
    if (random_below(random, length) < shortest) return length;
  }
}

static void build_bytes(builder *self) {
  sequence rehearsal = self->random;
  size_t count = 0;
  for (size_t total = 0; total < self->size * UNIT; count++) total += next_length(&rehearsal);

  self->graph = new_live(self, self->references_type, count);
  for (size_t i = 0; i < count; i++)
    SCAV_ASSIGN(self->thread, ((uint8_t **)self->graph)[i],
                new_labelled_bytes(self, next_length(&self->random), i));
}

static void walk_bytes(const builder *self, census *found) {
  uint8_t *const *table = self->graph;
  census_add(found, table, scav_length(table));
  for (size_t i = 0; i < scav_length(table); i++) census_add_bytes(found, table[i]);
}

const pause_workload bytes_workload = {.name = "bytes",
                                       .against_memcpy = true,
                                       .allocated_bytes = UNIT + 1,
                                       .live_bytes = UNIT + 1,
                                       .build = build_bytes,
                                       .walk = walk_bytes};
