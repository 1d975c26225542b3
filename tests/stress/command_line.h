// The command line of scav-stress: reading one, and writing the one that repeats a round.
#ifndef TESTS_STRESS_COMMAND_LINE_H
#define TESTS_STRESS_COMMAND_LINE_H

#include "tests/stress/round.h"

typedef struct run_settings {
  round_settings round;
  uint64_t seconds;
  uint64_t operations;
  uint64_t round_length; // In operations.
  uint64_t patience;     // Seconds without progress that make a hang.
  unsigned awaited;      // A bit for each sighting.
  bool verbose;
} run_settings;

// Exits after --help, or with a message if the arguments are wrong.
run_settings parse_arguments(int argc, char **argv);

// Prints, to standard error, the command that runs the current round alone.
void print_round_command(const char *program, const run_settings *run);

#endif
