#include "tasks/pause.h"

#include "core/error.h"
#include "core/telemetry/probes.h"
#include "core/telemetry/telemetry.h"
#include "core/telemetry/trace.h"
#include "roots/deliveries.h"
#include "roots/loaders/loader.h"
#include "roots/profiler.h"
#include "tasks/compact/full_collection.h"
#include "tasks/inspect/snapshot.h"
#include "tasks/inspect/verifier.h"
#include "tasks/scavenge/scavenge.h"

#include <scav/jit.h>

enum { ALL_FULL_FLAGS = SCAV_MAXIMUM_COMPACTION | SCAV_CLEAR_SOFT_REFERENCES };

// Afterwards every space can be walked.
static void retire_allocation_buffers(scav_heap *heap) {
  spaces_lock(&heap->spaces);
  for (size_t i = 0; i < heap->mutators.active.count; i++)
    mutator_retire_buffer(active_thread(&heap->mutators, i));
  young_space_seal(&heap->spaces.young);
  spaces_unlock(&heap->spaces);
}

static void begin_event(collector *gc, scav_collection_kind kind, scav_cause cause,
                        const char *reason, unsigned flags) {
  gc->event = &gc->events[gc->event_count++];
  *gc->event = (scav_event){.number = heap_collections(gc->heap),
                            .kind = kind,
                            .cause = cause,
                            .reason = reason ? reason : scav_cause_name(cause),
                            .flags = flags,
                            .start_ns = gc->phase_start_ns - gc->created_ns};
}

static void count_collection(collector *gc) {
  scav_heap *heap = gc->heap;
  const scav_event *event = gc->event;
  spaces_lock(&heap->spaces);
  (*(event->kind == SCAV_FULL ? &heap->full_collections : &heap->young_collections))++;
  spaces_unlock(&heap->spaces);
  for (unsigned flags = 0; event->kind == SCAV_FULL && flags < FULL_FLAG_COMBINATIONS; flags++)
    if ((event->flags & flags) == flags) gc->count_after_full[flags] = heap_collections(heap);
}

// Runs the collection that gc->event describes.
static void collect(collector *gc) {
  scav_heap *heap = gc->heap;
  scav_event *event = gc->event;
  retire_allocation_buffers(heap);
  event->before = scav_heap_usage(heap);
  if (heap->options.verify) verify_heap(heap, "before a collection");
  PROBE(collection_begin, event->number, event->kind, event->reason);
  if (UNLIKELY(heap->timeline))
    heap->timeline->tracing_name = event->kind == SCAV_YOUNG ? "copy" : "mark";
  worker_pool_begin_collection(&gc->pool);
  if (event->kind == SCAV_YOUNG) {
    scavenge(gc);
  } else {
    collect_fully(gc);
  }
  worker_pool_end_collection(&gc->pool, event,
                             gc->worker_figures + (gc->event_count - 1) * gc->pool.count);
  deliveries_end_collection(heap);
  count_collection(gc);
  event->after = scav_heap_usage(heap);
  PROBE(collection_end, event->number, event->before.used, event->after.used);
  if (heap->options.verify) {
    retire_allocation_buffers(heap);
    verify_heap(heap, "after a collection");
  }
}

static void follow_with_full(collector *gc, scav_cause cause, unsigned flags) {
  end_phase(gc, SCAV_PHASE_FINISH);
  begin_event(gc, SCAV_FULL, cause, NULL, flags);
  collect(gc);
}

static bool ask_policy(scav_heap *heap, bool (*question)(const sizing_policy *)) {
  spaces_lock(&heap->spaces);
  bool answer = question(&heap->sizing);
  spaces_unlock(&heap->spaces);
  return answer;
}

static bool try_claim(collector *gc, const pause_request *request) {
  // A nearly full heap could serve this allocation, only to collect again a moment later.
  return !ask_policy(gc->heap, sizing_is_exhausted) && request->claim(request->context);
}

// Follows the first collection with more thorough ones, as far as needed.
static bool escalate(collector *gc, const pause_request *request) {
  if (gc->event->promotion_failed) follow_with_full(gc, SCAV_CAUSE_PROMOTION_FAILURE, 0);
  if (!request->claim || try_claim(gc, request)) return true;
  if (gc->event->kind == SCAV_YOUNG) {
    follow_with_full(gc, request->cause, 0);
    if (try_claim(gc, request)) return true;
  }
  follow_with_full(gc, SCAV_CAUSE_LAST_RESORT, ALL_FULL_FLAGS);
  return try_claim(gc, request);
}

static scav_collection_kind choose_kind(scav_heap *heap, const pause_request *request) {
  // Whoever asks for a scavenge gets one, if this heap can do them.
  bool policy_decides = request->cause != SCAV_CAUSE_EXPLICIT || heap->options.full_only;
  return policy_decides && ask_policy(heap, sizing_wants_full) ? SCAV_FULL : request->kind;
}

static void report(mutator *thread, const scav_hooks *hooks, bool is_exhausted,
                   thread_costs costs) {
  scav_heap *heap = thread->head.heap;
  collector *gc = heap->collector;
  for (scav_event *event = gc->events; event <= gc->event; event++)
    for (size_t phase = 0; phase < SCAV_PHASE_COUNT; phase++)
      event->pause_ns += event->phase_ns[phase];
  telemetry_report(
      heap, &(pause_report){gc->events, gc->event_count, gc->created_ns, is_exhausted, costs});
  if (heap->telemetry->channels[PROFILE_CHANNEL]) profiler_count_deaths(thread);
  for (size_t i = 0; i < gc->event_count && hooks->on_collection; i++)
    hooks->on_collection(&gc->events[i], hooks->data);
}

// The bounds of the section that cmake/pause_code.ld makes; null in a build without it.
extern const char pause_code_start[] __attribute__((weak, visibility("hidden")));
extern const char pause_code_end[] __attribute__((weak, visibility("hidden")));

// Loads, unlike prefetches, have landed by the time that the others are asked to stop.
// ThreadSanitizer shadows code with a file, which a limit on file sizes can cut short.
__attribute__((no_sanitize_thread)) static void load_pause_code(void) {
  for (address at = (address)pause_code_start; at < (address)pause_code_end; at += CACHE_LINE_BYTES)
    (void)*(const volatile char *)at;
}

// Filling eden has evicted the collector's own code and state. A short pause would consist of
// fetching them a line at a time, so fetch them all at once, while the other threads still run.
static void prefetch_collector(const collector *gc) {
  const worker *self = &gc->pool.workers[0];
  prefetch_bytes(gc, offsetof(collector, events[1]));
  prefetch_bytes(gc->heap, offsetof(scav_heap, options.log));
  prefetch_bytes(gc->heap->roots, sizeof *gc->heap->roots);
  prefetch_bytes(self, offsetof(worker, stack.entries[1]));
  prefetch_bytes(&self->root_visitor, offsetof(visitor, batch[1]));
  prefetch_bytes(&self->field_visitor, offsetof(visitor, batch[1]));
  prefetch_bytes(gc->worker_figures, sizeof *gc->worker_figures);
  __builtin_prefetch(&self->pool_writes);
  load_pause_code();
}

pause_result run_pause(mutator *thread, const pause_request *request) {
  scav_heap *heap = thread->head.heap;
  collector *gc = heap->collector;
  if (!collector_ensure_workers(gc)) return PAUSE_EXHAUSTED;
  thread_costs costs = {0};
  if (UNLIKELY(heap->timeline)) costs = thread_costs_since(costs);
  prefetch_collector(gc);
  scav_hooks hooks = collector_hooks(gc);
  uint64_t requested_ns = 0;
  if (!safepoint_begin(thread, &requested_ns)) return PAUSE_PREEMPTED;
  thread->no_collect_depth++; // A hook that allocates must not start a pause inside this one.

  gc->phase_start_ns = requested_ns;
  gc->event_count = 0;
  begin_event(gc, choose_kind(heap, request), request->cause, request->reason, request->flags);
  end_phase(gc, SCAV_PHASE_STOP);
  PROBE(pause_begin, heap, gc->event->reason, gc->phase_start_ns - requested_ns);
  if (hooks.before_pause) hooks.before_pause(hooks.data);
  collect(gc);
  bool claimed = escalate(gc, request);
  if (!claimed) telemetry_snapshot_once(heap, write_snapshot);
  mutator_refresh_barrier(thread);
  if (hooks.after_pause) hooks.after_pause(hooks.data);
  end_phase(gc, SCAV_PHASE_FINISH);
  PROBE(pause_end, heap, gc->event_count, gc->phase_start_ns - requested_ns);
  safepoint_end(thread);
  if (UNLIKELY(heap->timeline)) costs = thread_costs_since(costs);

  // No other pause can get under way until this thread reaches a safepoint.
  sizing_release_surplus(&heap->sizing, gc->event->kind == SCAV_FULL);
  loaders_release_dead(thread);
  report(thread, &hooks, !claimed, costs);
  thread->no_collect_depth--;
  return claimed ? PAUSE_DONE : PAUSE_EXHAUSTED;
}

bool scav_stop_world(scav_thread *head, void (*function)(scav_thread *, void *), void *data) {
  mutator *thread = mutator_from(head);
  mutator_check_running(thread, __func__);
  if (thread->no_collect_depth > 0) return false;
  uint64_t requested_ns = 0;
  while (!safepoint_begin(thread, &requested_ns)) continue;
  // The next pause will know nothing of a thread that stays blocked until then.
  retire_allocation_buffers(head->heap);
  thread->no_collect_depth++;
  function(head, data);
  thread->no_collect_depth--;
  safepoint_end(thread);
  return true;
}

bool scav_collect_with(scav_thread *head, scav_collection_kind kind, unsigned flags,
                       const char *reason) {
  mutator *thread = mutator_from(head);
  mutator_check_running(thread, "scav_collect");
  if ((unsigned)kind > SCAV_FULL || (flags & ~(unsigned)ALL_FULL_FLAGS))
    fatal("scav_collect was given the unknown kind %d or flags %u", (int)kind, flags);
  const scav_heap *heap = head->heap;
  if (heap->options.ignore_explicit || thread->no_collect_depth > 0) return false;

  pause_request request = {
      .kind = kind, .cause = SCAV_CAUSE_EXPLICIT, .reason = reason, .flags = flags};
  uint64_t seen = heap_collections(heap);
  pause_result result = PAUSE_DONE;
  while ((result = run_pause(thread, &request)) == PAUSE_PREEMPTED)
    if ((kind == SCAV_FULL ? heap->collector->count_after_full[flags] : heap_collections(heap)) >
        seen)
      return true;
  return result == PAUSE_DONE;
}

bool scav_collect(scav_thread *thread, scav_collection_kind kind) {
  return scav_collect_with(thread, kind, 0, NULL);
}
