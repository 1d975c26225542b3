#include "core/telemetry/log.h"

#include "core/heap.h"
#include "core/os/clock.h"
#include "core/telemetry/telemetry.h"

#include <stdarg.h>
#include <stdio.h>

enum { NS_PER_US = 1000, NS_PER_MS = 1000000 };

static void start_line(output *out, uint64_t uptime_ns, const char *level) {
  output_text(out, "[");
  output_thousandths(out, (uptime_ns + NS_PER_MS / 2) / NS_PER_MS);
  output_text(out, "s][");
  output_text(out, level);
  output_text(out, "][gc] ");
}

static void write_heading(output *out) {
  start_line(out, 0, "info");
  output_text(out, "Using Scav\n");
}

const channel_format log_format = {"log", write_heading, "", .interleaves = true};

static void write_megabytes(output *out, size_t bytes, const char *following) {
  output_number(out, bytes / MIB);
  output_text(out, following);
}

// [0.512s][info][gc] GC(7) Pause Young (Allocation Failure) 33M->2M(70M) 0.917ms
static void write_collection(output *out, const scav_event *event) {
  start_line(out, event->start_ns + event->pause_ns, "info");
  output_text(out, "GC(");
  output_number(out, event->number);
  output_text(out, event->kind == SCAV_FULL ? ") Pause Full (" : ") Pause Young (");
  output_printable(out, event->reason, "");
  output_text(out, ") ");
  write_megabytes(out, event->before.used, "M->");
  write_megabytes(out, event->after.used, "M(");
  write_megabytes(out, event->after.committed, "M) ");
  output_thousandths(out, (event->pause_ns + NS_PER_US / 2) / NS_PER_US);
  output_text(out, "ms\n");
}

void log_pause(channel *log, const pause_report *pause) {
  output *out = channel_begin_batch(log);
  if (!out) return;
  for (size_t i = 0; i < pause->event_count; i++) write_collection(out, &pause->events[i]);
  (void)channel_end_batch(log);
}

bool log_warning(scav_heap *heap, const char *format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  channel *log = heap->telemetry->channels[LOG_CHANNEL];
  output *out = channel_begin_batch(log);
  if (!out) return false;
  start_line(out, os_now_ns() - heap->telemetry->created_ns, "warning");
  output_printable(out, message, "");
  output_text(out, "\n");
  return channel_end_batch(log);
}
