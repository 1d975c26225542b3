// The suite of whole programs: choosing one and its heap, timing it, and reporting.
#ifndef PERF_RUNNER_H
#define PERF_RUNNER_H

#include "common/settings.h"

// The first operand may name the program; without that it is index. Returns the exit status.
int run_program(const settings *chosen);

void print_program_help(void);
void list_program_rows(void);

#endif
