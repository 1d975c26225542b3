// scav-bench: the pause suites and the whole programs, on Scav.
#include "pauses/suites.h"

#include <stdio.h>

int main(int argc, char **argv) {
  note_idle_memory();
  settings chosen = parse_command_line(argc, argv);
  if (has_option(&chosen, OPTION_HELP)) {
    printf("Usage: scav-bench young|full [WORKLOAD...] [options]\n");
    print_pause_help();
    print_option_help();
  } else if (has_option(&chosen, OPTION_LIST)) {
    list_pause_rows();
  } else if (chosen.operand_count > 0 && is_pause_suite(chosen.operands[0])) {
    run_pause_suite(&chosen);
  } else {
    fail(STATUS_USAGE, "name a suite, young or full");
  }
  return 0;
}
