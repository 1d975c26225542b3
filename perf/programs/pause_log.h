// The pauses of one run of a program. The collector writes it, one pause at a time.
#ifndef PERF_PAUSE_LOG_H
#define PERF_PAUSE_LOG_H

#include "common/support.h"

typedef struct pause_log {
  uint64_t *ns;
  size_t count;
} pause_log;

void pause_log_add(uint64_t ns);

// Lengthens the last pause.
void pause_log_extend(uint64_t ns);

// Any thread.
size_t pause_log_count(void);

// Hands over the pauses so far, sorted, to be freed. No other mutator may be running.
pause_log pause_log_take(void);

#endif
