#include "tasks/task_manager.h"

#include "core/heap.h"
#include "core/os/clock.h"
#include "core/telemetry/probes.h"
#include "core/telemetry/timeline.h"
#include "roots/root_kinds.h"

void task_manager_enqueue(task_manager *tasks, task added) {
  if (added.parts == 0) return;
  tasks->queue[tasks->count++] = added;
  tasks->parts += added.parts;
}

void task_manager_enqueue_roots(task_manager *tasks, root_set *roots, root_class strength,
                                bool young_only, task_fn run) {
  for (uint32_t kinds = roots->kinds_in_use[strength]; kinds; kinds &= kinds - 1) {
    root_group *group = &roots->groups[strength][lowest_bit(kinds)];
    task_manager_enqueue(
        tasks, (task){run, group, root_group_split(group, young_only), lowest_bit(kinds)});
  }
}

void scan_roots_task(worker *self, void *group, size_t part) {
  root_group_scan(group, &self->root_visitor, part);
}

static void run_counted(worker *self, const task *owner, size_t part) {
  scav_task_figures *figures = &self->task_figures[owner->kind];
  self->root_visitor.head.slots_seen = 0;
  uint64_t start_ns = os_now_ns();
  owner->run(self, owner->context, part);
  figures->ns += os_now_ns() - start_ns;
  figures->slots += self->root_visitor.head.slots_seen;
  figures->parts++;
  worker_poll(self, self->root_visitor.head.slots_seen);
}

ALWAYS_INLINE const char *task_name(const task *named) {
  static const char *const names[TASK_KIND_COUNT] = {
      [CARD_FIGURES] = "cards",        [OVERFLOW_TASK] = "overflowed objects",
      [EPHEMERON_TASK] = "ephemerons", [CLEARING_TASK] = "weak fields",
      [PLANNING_TASK] = "break table", [NON_MOVING_TASK] = "non-moving objects",
      [COMPACTION_TASK] = "slide"};
  return named->kind < SCAV_ROOT_KIND_COUNT ? root_kinds[named->kind].name : names[named->kind];
}

// Turns `*part` from a part of the round into one of the task that it returns.
ALWAYS_INLINE const task *find_task(const task_manager *tasks, size_t *part) {
  const task *owner = tasks->queue;
  while (*part >= owner->parts) *part -= owner++->parts;
  return owner;
}

static void run_part(worker *self, void *context, size_t part) {
  const task *owner = find_task(context, &part);
  PROBE(task_begin, self->index, task_name(owner), part);
  if (owner->kind < TASK_FIGURE_COUNT) {
    run_counted(self, owner, part);
  } else {
    owner->run(self, owner->context, part);
  }
  PROBE(task_end, self->index, task_name(owner), part);
}

// NULL unless the task scans a group of roots.
static const char *source_name(const root_set *roots, const task *owner, size_t part) {
  for (size_t strength = 0; owner->kind < SCAV_ROOT_KIND_COUNT && strength < ROOT_CLASS_COUNT;
       strength++)
    if (owner->context == &roots->groups[strength][owner->kind])
      return root_group_source(owner->context, part)->name;
  return NULL;
}

static void run_traced_part(worker *self, void *context, size_t part_of_round) {
  size_t part = part_of_round;
  const task *owner = find_task(context, &part);
  uint64_t start_ns = os_now_ns();
  run_part(self, context, part_of_round);
  timeline_add_part(self->heap->timeline, self->index, task_name(owner),
                    source_name(self->heap->roots, owner, part), start_ns,
                    owner->kind < TASK_FIGURE_COUNT ? self->root_visitor.head.slots_seen : 0);
}

static void traced_drain(worker *self) {
  const task_manager *tasks = self->pool->current.context;
  uint64_t start_ns = os_now_ns();
  tasks->plan.drain(self);
  timeline_add_drain(self->heap->timeline, self->index, start_ns);
}

static void join(worker *self, void *context) {
  const round_plan *plan = &((const task_manager *)context)->plan;
  if (plan->join) plan->join(self, plan->context);
}

static NOINLINE void run_traced(worker_pool *pool, job *round) {
  if (round->parts == 0) return;
  round->run_part = run_traced_part;
  if (round->drain) round->drain = traced_drain;
  pool->heap->timeline->round_start_ns = os_now_ns();
  worker_pool_run(pool, round);
  timeline_end_round(pool->heap->timeline, pool->count, pool->opened);
}

void task_manager_run(task_manager *tasks, round_plan plan) {
  tasks->plan = plan;
  job round = {.parts = tasks->parts,
               .expected_words = plan.expected_words,
               .context = tasks,
               .join = join,
               .run_part = run_part,
               .drain = plan.drain};
  if (UNLIKELY(tasks->pool->heap->timeline)) {
    run_traced(tasks->pool, &round);
  } else {
    worker_pool_run(tasks->pool, &round);
  }
  tasks->count = tasks->parts = 0;
}
