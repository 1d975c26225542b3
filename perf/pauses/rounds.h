// Times one row of a pause suite. perf/java/Pauses.java takes the same steps.
#ifndef PERF_ROUNDS_H
#define PERF_ROUNDS_H

#include "common/figures.h"
#include "pauses/builder.h"

typedef enum pause_kind { YOUNG_PAUSE, FULL_FRESH, FULL_HALF_DEAD, FULL_COMPACT } pause_kind;

typedef struct pause_row {
  const pause_workload *workload;
  pause_kind kind;
  size_t size;
  size_t repeats;
  size_t workers;
  bool tuned;
} pause_row;

typedef struct pause_result {
  scav_options options; // As they were in force.
  census graph;
  figures *rounds; // The timed collections of each repeat, shortest first.
} pause_result;

// Fails if a pause was not the intended one, or damaged the graph.
pause_result time_pauses(const pause_row *row);

void pause_result_free(pause_result *result, const pause_row *row);

#endif
