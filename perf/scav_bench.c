// scav-bench: the pause suites and the whole programs, on Scav.
#include "kinds/all_kinds.h"
#include "pauses/suites.h"
#include "programs/runner.h"

#include <stdio.h>
#include <unistd.h>

static void print_help(void) {
  printf("Usage: scav-bench [index] [FILE...] [options]\n"
         "       scav-bench PROGRAM [options]\n"
         "       scav-bench roots [--size N] [--workers N]\n"
         "       scav-bench young|full [WORKLOAD...] [options]\n");
  print_program_help();
  print_pause_help();
  print_roots_help();
  print_option_help();
  printf("\nSCAV_OPTIONS (\"limit=512m,workers=4\") overrides the heap's options.\n");
}

int main(int argc, char **argv) {
  note_idle_memory();
  settings chosen = parse_command_line(argc, argv);
  const char *first = chosen.operand_count != 0 ? chosen.operands[0] : "";
  int status = 0;
  if (has_option(&chosen, OPTION_HELP)) {
    print_help();
  } else if (has_option(&chosen, OPTION_LIST)) {
    list_pause_rows();
    list_program_rows();
  } else if (is_named(first, "roots")) {
    run_roots(&chosen);
  } else if (is_pause_suite(first)) {
    run_pause_suite(&chosen);
  } else if (is_pause_workload(first) && access(first, F_OK) != 0) {
    fail(STATUS_USAGE, "%s is a pause workload: name its suite first, as in 'young %s'", first,
         first);
  } else {
    status = run_program(&chosen);
  }
  return finish_output(status);
}
