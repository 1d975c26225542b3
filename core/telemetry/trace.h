// The trace: pauses in Chrome's trace event format, as a JSON array with an event on each line.
#ifndef CORE_TELEMETRY_TRACE_H
#define CORE_TELEMETRY_TRACE_H

#include "core/telemetry/channel.h"
#include "core/telemetry/pause_report.h"
#include "core/telemetry/timeline.h"

extern const channel_format trace_format;

// Of the calling thread. Zeros stand for its start.
thread_costs thread_costs_since(thread_costs earlier);

// Writes the pause, and clears the timeline. `*named_workers` counts the tracks that the file has.
void trace_pause(channel *trace, timeline *line, const pause_report *pause, size_t *named_workers);

#endif
