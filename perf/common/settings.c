#include "common/settings.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct option_row {
  const char *name;
  unsigned bit;
  const char *value; // NULL for a switch.
  const char *help;
} option_row;

static const option_row option_rows[] = {
    {"size", OPTION_SIZE, "N", "objects or entries, such as 16384, 16k or 2^14"},
    {"variant", OPTION_VARIANT, "NAME", "one variant of the workload"},
    {"workers", OPTION_WORKERS, "N", "collector threads (default: one per processor)"},
    {"repeats", OPTION_REPEATS, "N", "timed pauses (default 7), or runs of a program (default 1)"},
    {"mutators", OPTION_MUTATORS, "N", "programs: threads (default 1; for index, 2 or more)"},
    {"limit", OPTION_LIMIT, "BYTES", "programs: a fixed, pre-touched heap, such as 256m"},
    {"words", OPTION_WORDS, NULL, "index: print every word, its count and its number of files"},
    {"untuned", OPTION_UNTUNED, NULL, "pauses: default heap options, and no warm-up"},
    {"phases", OPTION_PHASES, NULL, "pauses: phases, roots and workers of the median pause"},
    {"json", OPTION_JSON, NULL, "print one JSON object per row, in place of the report"},
    {"list", OPTION_LIST, NULL, "print every workload and variant, as JSON"},
    {"help", OPTION_HELP, NULL, "print this text"},
};

void print_option_help(void) {
  printf("\nOptions:\n");
  for (size_t i = 0; i < COUNT_OF(option_rows); i++) {
    const option_row *row = &option_rows[i];
    int width = printf("  --%s %s", row->name, row->value != NULL ? row->value : "");
    printf("%*s%s\n", 19 - width, "", row->help);
  }
}

bool is_named(const char *typed, const char *name) {
  for (; *name != '\0'; typed++, name++)
    if ((*typed == '_' ? '-' : tolower((unsigned char)*typed)) != *name) return false;
  return *typed == '\0';
}

// The power of two that a suffix such as k, MB or GiB stands for, or -1.
static int suffix_shift(const char *suffix) {
  static const char *const spellings[][3] = {
      {"", "b", ""}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}};
  for (size_t unit = 0; unit < COUNT_OF(spellings); unit++)
    for (size_t i = 0; i < COUNT_OF(spellings[0]); i++)
      if (is_named(suffix, spellings[unit][i])) return 10 * (int)unit;
  return -1;
}

static size_t parse_number(const option_row *row, const char *text, size_t least, size_t most) {
  char compact[32] = "";
  size_t length = 0;
  for (const char *next = text; *next != '\0' && length + 1 < sizeof compact; next++)
    if (*next != ' ' && *next != '_') compact[length++] = *next;

  bool is_power = strncmp(compact, "2^", 2) == 0;
  const char *digits = is_power ? compact + 2 : compact;
  char *suffix = NULL;
  size_t number = strtoull(digits, &suffix, 10);
  int shift = suffix_shift(suffix);
  if (!isdigit((unsigned char)*digits) || shift < 0)
    fail(STATUS_USAGE, "--%s needs a whole number, such as 4096, 4k or 2^12, not '%s'", row->name,
         text);
  if (is_power) number = number < 64 ? (size_t)1 << number : SIZE_MAX;
  if (number > most >> shift || number << shift < least)
    fail(STATUS_USAGE, "--%s must be from %zu to %zu, not '%s'", row->name, least, most, text);
  return number << shift;
}

static void apply(settings *chosen, const option_row *row, const char *value) {
  chosen->given |= row->bit;
  switch (row->bit) {
  case OPTION_SIZE: chosen->size = parse_number(row, value, 64, (size_t)1 << 26); break;
  case OPTION_REPEATS: chosen->repeats = parse_number(row, value, 1, 100000); break;
  case OPTION_WORKERS: chosen->workers = parse_number(row, value, 1, 1024); break;
  case OPTION_MUTATORS: chosen->mutators = parse_number(row, value, 1, 1024); break;
  case OPTION_LIMIT: chosen->limit = parse_number(row, value, MIB, MIB * MIB); break;
  case OPTION_VARIANT: chosen->variant = value; break;
  default: break;
  }
}

settings parse_command_line(int argc, char **argv) {
  enum { FIRST_ROW = 256 }; // Above every short option.
  struct option options[COUNT_OF(option_rows) + 1] = {{0}};
  for (size_t i = 0; i < COUNT_OF(option_rows); i++) {
    int argument = option_rows[i].value != NULL ? required_argument : no_argument;
    options[i] = (struct option){option_rows[i].name, argument, NULL, FIRST_ROW + (int)i};
  }

  settings chosen = {0};
  for (int found; (found = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
    if (found == '?') fail(STATUS_USAGE, "--help lists the options");
    if (found == 'h')
      chosen.given |= OPTION_HELP;
    else
      apply(&chosen, &option_rows[found - FIRST_ROW], optarg);
  }
  chosen.operands = argv + optind;
  chosen.operand_count = (size_t)(argc - optind);
  return chosen;
}

void accept_only(const settings *chosen, unsigned accepted, const char *workload) {
  for (size_t i = 0; i < COUNT_OF(option_rows); i++)
    if (has_option(chosen, option_rows[i].bit & ~accepted))
      fail(STATUS_USAGE, "--%s does not apply to %s", option_rows[i].name, workload);
}
