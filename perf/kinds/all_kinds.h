// The workload `roots`: fills every root kind, and shows each task at work.
#ifndef PERF_ALL_KINDS_H
#define PERF_ALL_KINDS_H

#include "common/settings.h"

void print_roots_help(void);
void run_roots(const settings *chosen);

#endif
