// The task manager queues the tasks of one round and dispatches their parts to workers.
#ifndef TASKS_TASK_MANAGER_H
#define TASKS_TASK_MANAGER_H

#include "roots/root_set.h"
#include "workers/worker_pool.h"

typedef void (*task_fn)(worker *self, void *context, size_t part);

// The kinds of task that follow the root kinds and CARD_FIGURES, and have no figures.
enum {
  OVERFLOW_TASK = TASK_FIGURE_COUNT,
  EPHEMERON_TASK,
  CLEARING_TASK,
  PLANNING_TASK,
  NON_MOVING_TASK,
  COMPACTION_TASK,
  TASK_KIND_COUNT
};

enum { MAX_TASKS = ROOT_CLASS_COUNT * SCAV_ROOT_KIND_COUNT + 8 };

typedef struct task {
  task_fn run;
  void *context;
  size_t parts;
  size_t kind; // The slots in its figures, if it has any, are those of the root visitor.
} task;

// How workers go about a round.
typedef struct round_plan {
  void (*join)(worker *self, void *context); // Optional: sets up the worker's visitors.
  void (*drain)(worker *self);               // Optional: empties its stack after each part.
  void *context;
  size_t expected_words;
} round_plan;

typedef struct task_manager {
  worker_pool *pool;
  round_plan plan;
  size_t count;
  size_t parts;
  task queue[MAX_TASKS];
} task_manager;

// Parts are claimed in the order that they were queued. A task without parts is dropped.
void task_manager_enqueue(task_manager *tasks, task added);

// Queues one task for each root kind that has sources of this class.
void task_manager_enqueue_roots(task_manager *tasks, root_set *roots, root_class strength,
                                bool young_only, task_fn run);

// Such a task's work: it hands a part of a root_group to the worker's root visitor.
void scan_roots_task(worker *self, void *group, size_t part);

// Runs what is queued, and returns when all of it is done.
void task_manager_run(task_manager *tasks, round_plan plan);

#endif
