#include "tasks/weak/fixed_point.h"

#include "roots/deliveries.h"
#include "tasks/weak/clearing.h"

typedef struct tracing {
  collector *gc;
  round_plan plan;
  task_fn scan_overflowed;
  bool young_only;
  waiter *ready; // For the next round.
} tracing;

static void park_or_make_ready(tracing *trace, waiter **list) {
  scav_heap *heap = trace->gc->heap;
  for (waiter *entry; (entry = waiter_pop(list));) {
    trace->gc->event->weak.key_checks++;
    if (object_is_reached(heap, entry->key, trace->young_only)) {
      waiter_push(&trace->ready, entry);
    } else {
      waiters_park(heap, entry);
    }
  }
}

// The worker serves them as it drains its stack.
static void adopt_ready_task(worker *self, void *context, size_t part) {
  (void)part;
  tracing *trace = context;
  self->weak.ready = trace->ready;
  trace->ready = NULL;
}

// Returns whether there is anything for another round.
static bool enqueue_further_work(tracing *trace) {
  collector *gc = trace->gc;
  task_manager_enqueue_roots(&gc->tasks, gc->heap->roots, DEPENDENT_ROOTS, trace->young_only,
                             scan_roots_task);
  park_or_make_ready(trace, &gc->heap->waiters.arrivals);
  for (worker *each = NULL; (each = worker_pool_next(&gc->pool, each));)
    park_or_make_ready(trace, &each->weak.unresolved);
  if (trace->ready)
    task_manager_enqueue(&gc->tasks, (task){adopt_ready_task, trace, 1, EPHEMERON_TASK});
  return gc->tasks.parts > 0;
}

static void trace_to_fixed_point(tracing *trace) {
  collector *gc = trace->gc;
  do {
    task_manager_run(&gc->tasks, trace->plan);
    trace->plan.expected_words = 0;
    scan_overflowed_blocks(gc, trace->plan, trace->scan_overflowed);
    gc->event->weak.rounds++;
  } while (enqueue_further_work(trace));
}

static void resurrect_task(worker *self, void *context, size_t part) {
  root_source *queue = context;
  queue->ops->scan(queue, &self->root_visitor, part);
}

static void resurrect_finalizable(tracing *trace) {
  collector *gc = trace->gc;
  if (!deliveries_queue_finalizable(gc->heap, trace->young_only, &gc->event->weak)) return;
  clear_weak_fields(gc);
  // What was just queued counts as young until the collection ends.
  root_source *queue = deliveries_queue_source(gc->heap);
  task_manager_enqueue(&gc->tasks,
                       (task){resurrect_task, queue, queue->ops->split(queue, true), queue->kind});
  trace_to_fixed_point(trace);
}

void trace_and_settle_weak_objects(collector *gc, round_plan plan, task_fn scan_overflowed) {
  tracing trace = {gc, plan, scan_overflowed, .young_only = gc->event->kind == SCAV_YOUNG};
  gc->pool.clears_soft_fields =
      !trace.young_only && (gc->event->flags & SCAV_CLEAR_SOFT_REFERENCES);
  trace_to_fixed_point(&trace);
  resurrect_finalizable(&trace);
  end_phase(gc, SCAV_PHASE_TRACE);
  waiters_reset(&gc->heap->waiters);
  settle_weak_objects(gc);
  deliveries_queue_destructors(gc->heap, trace.young_only, &gc->event->weak);
}
