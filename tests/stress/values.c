#include "tests/stress/values.h"

#include "tests/stress/round.h"

const char *const encoding_names[ENCODING_CHOICES] = {"plain", "tagged", "nan-boxed", "random"};

static const scav_encoding *const encoding = &this_round.options.encoding;

scav_encoding random_encoding(random_source *random, encoding_choice choice) {
  encoding_choice drawn = (encoding_choice)random_below(random, ENCODING_RANDOM);
  uint8_t tags = (uint8_t)(1 + random_below(random, 255));
  uint8_t address_bits = one_in(random, 2) ? 47 : 48;
  uint32_t quiet_nan = 0xfff8U << (48 - address_bits);
  uint32_t first_tag = one_in(random, 4) ? 0 : quiet_nan + (uint32_t)random_below(random, 4);
  uint32_t last_tag = first_tag + (uint32_t)random_below(random, 4);
  scav_value null_value = one_in(random, 2) ? 0 : 1 + random_below(random, 64);

  switch (choice == ENCODING_RANDOM ? drawn : choice) {
  case ENCODING_TAGGED:
    return (scav_encoding){
        .kind = SCAV_LOW_BIT_TAGS, .pointer_tags = tags, .null_value = null_value};
  case ENCODING_NAN_BOXED:
    return (scav_encoding){.kind = SCAV_NAN_BOXED,
                           .address_bits = address_bits,
                           .first_pointer_tag = first_tag,
                           .last_pointer_tag = last_tag,
                           .null_value = null_value};
  default: return (scav_encoding){.kind = SCAV_PLAIN, .null_value = null_value};
  }
}

static scav_value tag_bits(scav_value value) {
  if (encoding->kind == SCAV_PLAIN) return 0;
  if (encoding->kind == SCAV_LOW_BIT_TAGS) return value % 8;
  return value >> encoding->address_bits << encoding->address_bits;
}

static bool is_pointer_tag(scav_value bits) {
  if (encoding->kind == SCAV_PLAIN) return true;
  if (encoding->kind == SCAV_LOW_BIT_TAGS) return (encoding->pointer_tags & (1U << bits)) != 0;
  scav_value tag = bits >> encoding->address_bits;
  return tag >= encoding->first_pointer_tag && tag <= encoding->last_pointer_tag;
}

// NaN-boxed tags come from the pointer tags and their two neighbours, where mistakes would show.
static scav_value random_tag(random_source *random) {
  if (encoding->kind != SCAV_NAN_BOXED) return tag_bits(random_bits(random));
  size_t choices = encoding->last_pointer_tag - encoding->first_pointer_tag + 3;
  return (encoding->first_pointer_tag + random_below(random, choices) - 1)
         << encoding->address_bits;
}

scav_value random_pointer_tag(random_source *random) {
  scav_value bits = random_tag(random);
  while (!is_pointer_tag(bits)) bits = random_tag(random);
  return bits;
}

scav_value random_immediate(random_source *random, const void *decoy) {
  static const uint64_t outside_the_heap;
  scav_value bits = random_tag(random);
  if (!is_pointer_tag(bits)) return bits + (scav_value)decoy;
  if (one_in(random, 2)) return 0;
  return bits + (one_in(random, 2) ? (scav_value)&outside_the_heap : 8 * random_below(random, 512));
}

void *pointer_in(scav_value value) {
  return is_pointer_tag(tag_bits(value)) ? (void *)(value - tag_bits(value)) : NULL;
}
