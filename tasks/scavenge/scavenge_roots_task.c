#include "tasks/scavenge/scavenge_roots_task.h"

void join_scavenge(worker *self, void *context) {
  (void)context;
  promotion_manager_join(self, self->heap->sizing.tenuring_threshold);
}

void enqueue_scavenge_roots_tasks(collector *gc) {
  // Exact roots first: those of compiled code want their targets before anyone keeps them young.
  task_manager_enqueue_roots(&gc->tasks, gc->heap->roots, EXACT_ROOTS, true, scan_roots_task);
  task_manager_enqueue_roots(&gc->tasks, gc->heap->roots, PLAIN_ROOTS, true, scan_roots_task);
}

static traced trace_weakly(visitor *visit, address object) {
  return scavenge_outcome(visit->heap, object);
}

static void join_weak_round(worker *self, void *context) {
  static const visitor_ops ops = {.trace = trace_weakly, .young_only = true};
  (void)context;
  visitor_init(&self->root_visitor, &ops, self->heap,
               spaces_young_target_range(&self->heap->spaces), NULL);
}

void scavenge_weak_roots(collector *gc) {
  task_manager_enqueue_roots(&gc->tasks, gc->heap->roots, WEAK_ROOTS, true, scan_roots_task);
  task_manager_run(&gc->tasks, (round_plan){.join = join_weak_round});
}
