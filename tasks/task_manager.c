#include "tasks/task_manager.h"

#include "core/os/clock.h"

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
  scav_task_figures *figures = &self->task_figures[owner->figures];
  self->root_visitor.head.slots_seen = 0;
  uint64_t start_ns = os_now_ns();
  owner->run(self, owner->context, part);
  figures->ns += os_now_ns() - start_ns;
  figures->slots += self->root_visitor.head.slots_seen;
  figures->parts++;
  worker_poll(self, self->root_visitor.head.slots_seen);
}

static void run_part(worker *self, void *context, size_t part) {
  const task *owner = ((const task_manager *)context)->queue;
  while (part >= owner->parts) part -= owner++->parts;
  if (owner->figures == NO_FIGURES) {
    owner->run(self, owner->context, part);
  } else {
    run_counted(self, owner, part);
  }
}

static void join(worker *self, void *context) {
  const round_plan *plan = &((const task_manager *)context)->plan;
  if (plan->join) plan->join(self, plan->context);
}

void task_manager_run(task_manager *tasks, round_plan plan) {
  tasks->plan = plan;
  worker_pool_run(tasks->pool, &(job){.parts = tasks->parts,
                                      .expected_words = plan.expected_words,
                                      .context = tasks,
                                      .join = join,
                                      .run_part = run_part,
                                      .drain = plan.drain});
  tasks->count = tasks->parts = 0;
}
