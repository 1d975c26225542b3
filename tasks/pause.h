// A pause: stop the world, run one or more collections, resume, and report.
#ifndef TASKS_PAUSE_H
#define TASKS_PAUSE_H

#include "tasks/collector.h"

typedef struct pause_request {
  scav_collection_kind kind; // A young one may become full, or be followed by one.
  scav_cause cause;
  const char *reason;
  unsigned flags;
  // Optional: claims the memory that the requester lacks, before any other thread can take it.
  // If it fails, more thorough collections follow.
  bool (*claim)(void *context);
  void *context;
} pause_request;

typedef enum pause_result {
  PAUSE_DONE,
  PAUSE_PREEMPTED, // Another thread's pause ran instead.
  PAUSE_EXHAUSTED  // Nothing was claimed: even the last resort left too little.
} pause_result;

pause_result run_pause(mutator *thread, const pause_request *request);

#endif
