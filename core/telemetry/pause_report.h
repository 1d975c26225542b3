// What the statistics and the outputs are told of a pause that has just ended.
#ifndef CORE_TELEMETRY_PAUSE_REPORT_H
#define CORE_TELEMETRY_PAUSE_REPORT_H

#include <scav/events.h>

// What the system has counted for one thread. It tells a slow pause from one that was held up.
typedef struct thread_costs {
  uint64_t cpu_ns;
  uint64_t page_faults;
  uint64_t preemptions;
} thread_costs;

typedef struct pause_report {
  const scav_event *events;
  size_t event_count;
  uint64_t origin_ns; // The clock's reading from which events count.
  bool is_exhausted;
  thread_costs costs; // Of the thread that ran it. Only with a trace.
} pause_report;

#endif
