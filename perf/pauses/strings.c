// A young pause beside a large string table. Each string is one array of bytes.
#include "pauses/builder.h"

#include <string.h>

enum { YOUNG_STRINGS = 1000, TEXT_LENGTH = 8, STRING_BYTES = 56 /* Java's, with its array. */ };

static bool has_text(const void *string, const void *text) {
  return memcmp(string, text, TEXT_LENGTH) == 0;
}

// The number in hexadecimal, with letters for digits.
static uint8_t *intern_number(builder *self, size_t number) {
  uint8_t *string = new_live(self, self->bytes_type, TEXT_LENGTH);
  uint64_t hash = 0;
  for (size_t i = 0; i < TEXT_LENGTH; i++) {
    string[i] = (uint8_t)('a' + ((number >> (4 * i)) & 15));
    hash = mix(hash, string[i]);
  }
  string = scav_intern(self->thread, hash, has_text, string, string);
  if (string == NULL) fail(STATUS_FAILED, "strings: there is no memory for the table");
  return string;
}

// The young strings follow the old ones in one array.
static void intern_range(builder *self, size_t first, size_t count) {
  for (size_t i = first; i < first + count; i++)
    SCAV_ASSIGN(self->thread, ((uint8_t **)self->graph)[i], intern_number(self, i));
}

static void build_old_strings(builder *self) {
  self->graph = new_live(self, self->references_type, self->size + YOUNG_STRINGS);
  intern_range(self, 0, self->size);
}

static void build_young_strings(builder *self) { intern_range(self, self->size, YOUNG_STRINGS); }

static void clear_young_strings(builder *self) {
  memset((uint8_t **)self->graph + self->size, 0, YOUNG_STRINGS * sizeof(uint8_t *));
}

static void walk_young_strings(const builder *self, census *found) {
  uint8_t *const *young = (uint8_t **)self->graph + self->size;
  for (size_t i = 0; i < YOUNG_STRINGS; i++)
    census_add(found, young[i], mix(young[i][0], young[i][1]));
}

const pause_workload strings_workload = {.name = "strings",
                                         .young_only = true,
                                         .has_own_size = true,
                                         .own_size = 1 << 21,
                                         .old_bytes = STRING_BYTES + sizeof(uint8_t *),
                                         .build_old = build_old_strings,
                                         .clear = clear_young_strings,
                                         .build = build_young_strings,
                                         .walk = walk_young_strings};
