// boehm-bench: the whole programs of scav-bench, on Boehm's collector.
#include "programs/runner.h"

#include <stdio.h>

int main(int argc, char **argv) {
  note_idle_memory();
  settings chosen = parse_command_line(argc, argv);
  if (has_option(&chosen, OPTION_HELP)) {
    printf("Usage: boehm-bench [PROGRAM] [FILE...] [options]\n");
    print_program_help();
    print_option_help();
    return finish_output(0);
  }
  return finish_output(run_program(&chosen));
}
