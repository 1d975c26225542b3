// The suites young and full: choosing their rows, and reporting them.
#ifndef PERF_SUITES_H
#define PERF_SUITES_H

#include "common/settings.h"

// Whether `name` is one of the two suites, or one of their workloads.
bool is_pause_suite(const char *name);
bool is_pause_workload(const char *name);

// The first operand is the suite. Any others pick workloads.
void run_pause_suite(const settings *chosen);

void print_pause_help(void);
void list_pause_rows(void);

#endif
