// Times are those of CLOCK_MONOTONIC, which `perf record -k mono` and other tracers use too.
#include "core/telemetry/trace.h"

#include <errno.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { PAUSE_TRACK = 1, FIRST_WORKER_TRACK };

typedef struct trace_writer {
  output *out;
  uint64_t process;
  bool has_arguments; // The event that is being written.
} trace_writer;

thread_costs thread_costs_since(thread_costs earlier) {
  struct timespec cpu = {0};
  struct rusage usage = {0};
  (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
  (void)getrusage(RUSAGE_THREAD, &usage);
  return (thread_costs){(uint64_t)cpu.tv_sec * 1000000000U + (uint64_t)cpu.tv_nsec - earlier.cpu_ns,
                        (uint64_t)(usage.ru_minflt + usage.ru_majflt) - earlier.page_faults,
                        (uint64_t)usage.ru_nivcsw - earlier.preemptions};
}

static void write_head(trace_writer *writer, const char *type, size_t track, const char *name) {
  output *out = writer->out;
  output_text(out, "{\"ph\":\"");
  output_text(out, type);
  output_text(out, "\",\"cat\":\"gc\",\"pid\":");
  output_number(out, writer->process);
  output_text(out, ",\"tid\":");
  output_number(out, track);
  output_text(out, ",\"name\":");
  output_json_string(out, name);
  writer->has_arguments = false;
}

static void begin_event(trace_writer *writer, const char *type, size_t track, const char *name,
                        uint64_t ns) {
  output_text(writer->out, ",\n");
  write_head(writer, type, track, name);
  output_text(writer->out, ",\"ts\":");
  output_thousandths(writer->out, ns);
}

static void begin_slice(trace_writer *writer, size_t track, const char *name, uint64_t start_ns,
                        uint64_t end_ns) {
  begin_event(writer, "X", track, name, start_ns);
  output_text(writer->out, ",\"dur\":");
  output_thousandths(writer->out, end_ns - start_ns);
}

static output *argument(trace_writer *writer, const char *key) {
  output_text(writer->out, writer->has_arguments ? ",\"" : ",\"args\":{\"");
  output_text(writer->out, key);
  output_text(writer->out, "\":");
  writer->has_arguments = true;
  return writer->out;
}

static void count_unless_zero(trace_writer *writer, const char *key, uint64_t count) {
  if (count) output_number(argument(writer, key), count);
}

static void end_event(trace_writer *writer) {
  output_text(writer->out, writer->has_arguments ? "}}" : "}");
}

static void name_track(trace_writer *writer, size_t track, const char *name) {
  begin_event(writer, "M", track, "thread_name", 0);
  output_json_string(argument(writer, "name"), name);
  end_event(writer);
}

static void write_heading(output *out) {
  trace_writer writer = {.out = out, .process = (uint64_t)getpid()};
  output_text(out, "[\n");
  write_head(&writer, "M", PAUSE_TRACK, "process_name");
  output_json_string(argument(&writer, "name"), program_invocation_short_name);
  end_event(&writer);
  name_track(&writer, PAUSE_TRACK, "pauses");
}

const channel_format trace_format = {"trace", write_heading, "\n]\n", .interleaves = false};

static void write_usage(trace_writer *writer, const scav_usage *usage, uint64_t ns) {
  begin_event(writer, "C", PAUSE_TRACK, "bytes", ns);
  output_number(argument(writer, "young"), usage->young);
  output_number(argument(writer, "old"), usage->old);
  output_number(argument(writer, "non_moving"), usage->non_moving);
  end_event(writer);
}

static void write_figures(trace_writer *writer, const scav_event *event) {
  scav_worker_figures sum = {0};
  for (size_t i = 0; i < event->worker_count; i++) {
    sum.objects += event->workers[i].objects;
    sum.overflows += event->workers[i].overflows;
  }
  output_number(argument(writer, "number"), event->number);
  output_json_string(argument(writer, "reason"), event->reason);
  output_number(argument(writer, "used_before"), event->before.used);
  output_number(argument(writer, "used_after"), event->after.used);
  output_number(argument(writer, "committed"), event->after.committed);
  count_unless_zero(writer, "objects", sum.objects);
  count_unless_zero(writer, "survived_bytes", event->survived_bytes);
  count_unless_zero(writer, "promoted_bytes", event->promoted_bytes);
  count_unless_zero(writer, "stayed_bytes", event->stayed_bytes);
  count_unless_zero(writer, "tenuring_threshold", event->tenuring_threshold);
  count_unless_zero(writer, "dirty_cards", event->dirty_cards);
  count_unless_zero(writer, "weak_slots", event->weak.slots);
  count_unless_zero(writer, "finalizable", event->weak.finalizable);
  count_unless_zero(writer, "overflows", sum.overflows);
  count_unless_zero(writer, "helpers_woken", event->helpers_woken);
}

// Writes a collection with the phases from `*next_phase` on that lie in it.
static void write_collection(trace_writer *writer, const scav_event *event, uint64_t origin_ns,
                             const timeline *line, size_t *next_phase) {
  uint64_t start_ns = origin_ns + event->start_ns;
  uint64_t end_ns = start_ns + event->pause_ns;
  write_usage(writer, &event->before, start_ns);
  begin_slice(writer, PAUSE_TRACK, event->kind == SCAV_FULL ? "Pause Full" : "Pause Young",
              start_ns, end_ns);
  write_figures(writer, event);
  end_event(writer);
  for (; *next_phase < line->phase_count && line->phases[*next_phase].ns <= end_ns; ++*next_phase) {
    phase_end ended = line->phases[*next_phase];
    begin_slice(writer, PAUSE_TRACK, scav_phase_name(ended.phase), start_ns, ended.ns);
    end_event(writer);
    start_ns = ended.ns;
  }
  write_usage(writer, &event->after, end_ns);
}

static void write_slice(trace_writer *writer, size_t track, const slice *done) {
  char name[2 * SOURCE_NAME_BYTES];
  bool has_source = done->source[0] && strcmp(done->source, done->name) != 0;
  if (has_source) (void)snprintf(name, sizeof name, "%s: %s", done->name, done->source);
  begin_slice(writer, track, has_source ? name : done->name, done->start_ns, done->end_ns);
  count_unless_zero(writer, done->name == steal_name ? "steals" : "parts", done->parts);
  count_unless_zero(writer, "slots", done->slots);
  if (done->tracing_ns) output_thousandths(argument(writer, "tracing_us"), done->tracing_ns);
  end_event(writer);
}

static void write_lane(trace_writer *writer, const lane *own, size_t worker,
                       size_t *named_workers) {
  for (; (own->count > 0 || worker == 0) && *named_workers <= worker; ++*named_workers) {
    char name[32];
    (void)snprintf(name, sizeof name, "worker %zu", *named_workers);
    name_track(writer, FIRST_WORKER_TRACK + *named_workers, name);
  }
  for (size_t i = 0; i < own->count; i++)
    write_slice(writer, FIRST_WORKER_TRACK + worker, &own->slices[i]);
}

// Worker 0 is whichever thread started the pause. Its slice holds those of its tasks.
static void write_pause(trace_writer *writer, const pause_report *pause) {
  const scav_event *last = &pause->events[pause->event_count - 1];
  begin_slice(writer, FIRST_WORKER_TRACK, "pause", pause->origin_ns + pause->events[0].start_ns,
              pause->origin_ns + last->start_ns + last->pause_ns);
  output_number(argument(writer, "thread"), (uint64_t)gettid());
  output_thousandths(argument(writer, "cpu_us"), pause->costs.cpu_ns);
  count_unless_zero(writer, "page_faults", pause->costs.page_faults);
  count_unless_zero(writer, "preemptions", pause->costs.preemptions);
  end_event(writer);
}

void trace_pause(channel *trace, timeline *line, const pause_report *pause, size_t *named_workers) {
  size_t workers = pause->events[0].worker_count;
  trace_writer writer = {.out = channel_begin_batch(trace), .process = (uint64_t)getpid()};
  if (writer.out) {
    size_t next_phase = 0;
    for (size_t i = 0; i < pause->event_count; i++)
      write_collection(&writer, &pause->events[i], pause->origin_ns, line, &next_phase);
    write_pause(&writer, pause);
    for (size_t i = 0; i < workers; i++) write_lane(&writer, &line->lanes[i], i, named_workers);
    (void)channel_end_batch(trace);
  }
  timeline_clear(line, workers);
}
