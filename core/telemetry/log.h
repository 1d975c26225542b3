// The log: a line for each collection, which tools that read HotSpot's -Xlog:gc can read.
#ifndef CORE_TELEMETRY_LOG_H
#define CORE_TELEMETRY_LOG_H

#include "core/telemetry/channel.h"
#include "core/telemetry/pause_report.h"

extern const channel_format log_format;

void log_pause(channel *log, const pause_report *pause);

#endif
