// The command line.
#ifndef PERF_SETTINGS_H
#define PERF_SETTINGS_H

#include "common/support.h"

enum {
  OPTION_SIZE = 1 << 0,
  OPTION_VARIANT = 1 << 1,
  OPTION_REPEATS = 1 << 2,
  OPTION_WORKERS = 1 << 3,
  OPTION_MUTATORS = 1 << 4,
  OPTION_LIMIT = 1 << 5,
  OPTION_UNTUNED = 1 << 6,
  OPTION_PHASES = 1 << 7,
  OPTION_JSON = 1 << 8,
  OPTION_WORDS = 1 << 9,
  OPTION_LIST = 1 << 10,
  OPTION_HELP = 1 << 11
};

// A number is zero, and the variant NULL, unless its option was given.
typedef struct settings {
  unsigned given;
  size_t size;
  size_t repeats;
  size_t workers;
  size_t mutators;
  size_t limit;
  const char *variant;
  char **operands;
  size_t operand_count;
} settings;

// Ends the process with a message if the line is wrong.
settings parse_command_line(int argc, char **argv);

// The same if an option outside `accepted` was given, which `workload` would ignore.
void accept_only(const settings *chosen, unsigned accepted, const char *workload);

void print_option_help(void);

static inline bool has_option(const settings *chosen, unsigned option) {
  return (chosen->given & option) != 0;
}

// Whether the user's spelling means `name`: case is ignored, and _ stands for -.
bool is_named(const char *typed, const char *name);

#endif
