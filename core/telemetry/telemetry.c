#include "core/telemetry/telemetry.h"

#include "core/heap.h"
#include "core/options.h"
#include "core/os/clock.h"
#include "core/telemetry/log.h"
#include "core/telemetry/trace.h"

#include <errno.h>
#include <stdlib.h>

// Exit and fork concern the whole process, so this one list is global. A fork does not take its
// lock: each change is one store, which the child sees or does not.
static exit_lock list_lock = EXIT_LOCK_INITIALIZER;
static telemetry *with_outputs;

static void close_outputs(telemetry *self) {
  profile_write(&self->allocations, self->channels[PROFILE_CHANNEL], true);
  for (size_t i = 0; i < CHANNEL_COUNT; i++) channel_close(self->channels[i]);
}

// This runs after the program's own exit handlers, which may still collect. Threads that outlast it
// find the channels closed.
__attribute__((destructor)) static void close_at_exit(void) {
  // Pairs with the release in enlist. Without outputs a fork has no handler to free the lock.
  if (!__atomic_load_n(&with_outputs, __ATOMIC_ACQUIRE)) return;
  set_thread_in_exit(true);
  if (exit_lock_take(&list_lock)) {
    for (telemetry *each = with_outputs; each; each = each->next) close_outputs(each);
    exit_lock_release(&list_lock);
  }
  set_thread_in_exit(false); // A later destructor may still use a heap.
}

static void leave_files_to_parent(void) {
  list_lock = (exit_lock)EXIT_LOCK_INITIALIZER;
  for (telemetry *each = with_outputs; each; each = each->next) {
    for (size_t i = 0; i < CHANNEL_COUNT; i++) channel_after_fork(each->channels[i]);
    profile_after_fork(&each->allocations);
    each->traced_workers = 0;
  }
}

static void watch_forks(void) { pthread_atfork(NULL, NULL, leave_files_to_parent); }

static void enlist(telemetry *self) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  (void)exit_lock_take(&list_lock);
  self->has_outputs = true;
  self->next = with_outputs;
  __atomic_store_n(&with_outputs, self, __ATOMIC_RELEASE);
  exit_lock_release(&list_lock);
}

static void delist(const telemetry *self) {
  (void)exit_lock_take(&list_lock);
  telemetry **link = &with_outputs;
  while (*link != self) link = &(*link)->next;
  STORE_RELAXED(link, self->next);
  exit_lock_release(&list_lock);
}

static const channel_format snapshot_format = {"oom_snapshot", NULL, "", .opens_late = true};

bool telemetry_create(scav_heap *heap) {
  const scav_options *options = &heap->options;
  telemetry *self = heap->telemetry = calloc(1, sizeof *self);
  if (!self) return false;
  self->created_ns = self->figures.since_ns = os_now_ns();
  profile_init(&self->allocations);
  const struct {
    const channel_format *format;
    const char *path;
  } wanted[CHANNEL_COUNT] = {[LOG_CHANNEL] = {&log_format, options->log},
                             [TRACE_CHANNEL] = {&trace_format, options->trace},
                             [PROFILE_CHANNEL] = {&profile_format, options->profile},
                             [SNAPSHOT_CHANNEL] = {&snapshot_format, options->oom_snapshot}};
  bool has_outputs = false;
  for (size_t i = 0; i < CHANNEL_COUNT; i++) {
    if (!wanted[i].path[0]) continue;
    self->channels[i] = channel_create(wanted[i].format, wanted[i].path);
    if (!self->channels[i]) return false;
    has_outputs = true;
  }
  if (has_outputs) enlist(self);
  if (!self->channels[TRACE_CHANNEL]) return true;
  heap->timeline = timeline_create(options->workers ? options->workers : OPTIONS_MAX_WORKERS);
  return heap->timeline != NULL;
}

void telemetry_destroy(scav_heap *heap) {
  telemetry *self = heap->telemetry;
  if (!self) return;
  close_outputs(self);
  if (self->has_outputs) delist(self);
  for (size_t i = 0; i < CHANNEL_COUNT; i++) free(self->channels[i]);
  profile_destroy(&self->allocations);
  timeline_destroy(heap->timeline);
  free(self);
}

void telemetry_report(scav_heap *heap, const pause_report *pause) {
  telemetry *self = heap->telemetry;
  statistics_add(heap, pause);
  if (heap->timeline)
    trace_pause(self->channels[TRACE_CHANNEL], heap->timeline, pause, &self->traced_workers);
  if (self->channels[LOG_CHANNEL]) log_pause(self->channels[LOG_CHANNEL], pause);
}

void telemetry_snapshot_once(scav_heap *heap, bool (*write)(scav_heap *, output *, scav_error *)) {
  channel *file = heap->telemetry->channels[SNAPSHOT_CHANNEL];
  output *out = channel_begin_batch(file);
  if (!out) return;
  if (!write(heap, out, NULL) && !out->failure) out->failure = ENOMEM;
  if (channel_end_last_batch(file))
    (void)log_warning(heap, "Out of memory; wrote a heap snapshot to %s", out->name);
}

static bool check_outputs(const telemetry *self, scav_error *error) {
  for (size_t i = 0; i < CHANNEL_COUNT; i++)
    if (!channel_check(self->channels[i], error)) return false;
  return true;
}

bool scav_outputs_flush(scav_heap *heap, scav_error *error) {
  telemetry *self = heap->telemetry;
  profile_write(&self->allocations, self->channels[PROFILE_CHANNEL], false);
  return check_outputs(self, error);
}

bool scav_outputs_close(scav_heap *heap, scav_error *error) {
  close_outputs(heap->telemetry);
  return check_outputs(heap->telemetry, error);
}
