#include "tasks/compact/full_collection.h"

#include "roots/loaders/loader.h"
#include "tasks/compact/compaction.h"
#include "tasks/weak/fixed_point.h"
#include "workers/marker.h"

enum { BLOCKS_PER_PART = 16 };

static void join_marking(worker *self, void *context) {
  (void)context;
  marker_join(self);
}

static void scan_pending_task(worker *self, void *gc, size_t part) {
  marker_scan_pending(self, ((const collector *)gc)->blocks[part]);
}

// Nothing is known of what has been allocated since the last time. But if that is much, even its
// side tables are work enough for a helper.
static size_t expected_live_bytes(const collector *gc) {
  return max_size(gc->heap->sizing.live_after_full, gc->event->before.used / 16);
}

static void mark_reachable_objects(collector *gc) {
  loaders_begin_marking(gc->heap);
  task_manager_enqueue_roots(&gc->tasks, gc->heap->roots, EXACT_ROOTS, false, scan_roots_task);
  task_manager_enqueue_roots(&gc->tasks, gc->heap->roots, PLAIN_ROOTS, false, scan_roots_task);
  end_phase(gc, SCAV_PHASE_PREPARE);
  round_plan plan = {.join = join_marking,
                     .drain = marker_drain,
                     .expected_words = expected_live_bytes(gc) / WORD_BYTES};
  trace_and_settle_weak_objects(gc, plan, scan_pending_task);
  loaders_end_marking(gc->heap);
}

// A task that does the same to every block of a range.
typedef struct block_task {
  extent range;
  void (*visit)(const break_table *table, const mark_bitmap *bitmap, address block);
} block_task;

static void run_block_task(worker *self, void *context, size_t part) {
  const block_task *work = context;
  const heap_spaces *spaces = &self->heap->spaces;
  address start = work->range.start + part * BLOCKS_PER_PART * BLOCK_BYTES;
  address end = min_size(work->range.end, start + BLOCKS_PER_PART * BLOCK_BYTES);
  for (address block = start; block < end; block += BLOCK_BYTES)
    work->visit(&spaces->breaks, &spaces->marks, block);
  worker_poll(self, (end - start) / CELL_BYTES);
}

static void for_each_movable_block(const compaction *plan,
                                   void (*visit)(const break_table *, const mark_bitmap *,
                                                 address)) {
  block_task work[] = {{plan->old_before, visit}, {plan->young_before, visit}};
  size_t cells = (extent_bytes(plan->old_before) + extent_bytes(plan->young_before)) / CELL_BYTES;
  for (size_t i = 0; i < sizeof work / sizeof *work; i++) {
    size_t parts = divide_up(extent_bytes(work[i].range), BLOCKS_PER_PART * BLOCK_BYTES);
    task_manager_enqueue(&plan->gc->tasks, (task){run_block_task, &work[i], parts, PLANNING_TASK});
  }
  task_manager_run(&plan->gc->tasks, (round_plan){.expected_words = cells});
}

static void sweep_and_plan(compaction *plan) {
  heap_spaces *spaces = plan->spaces;
  for_each_movable_block(plan, break_table_count);
  spaces_lock(spaces);
  commit_map_hold_shadows(&spaces->commits);
  card_table_swap(&spaces->cards);
  plan->had_young_non_moving = spaces->non_moving.young_objects.count > 0;
  non_moving_sweep_all(spaces);
  plan_compaction(plan, (plan->gc->event->flags & SCAV_MAXIMUM_COMPACTION) ||
                            sizing_is_tight(&plan->gc->heap->sizing));
  spaces_unlock(spaces);
}

static void forget_marks_and_resize(const compaction *plan, extent non_moving_before) {
  heap_spaces *spaces = plan->spaces;
  for_each_movable_block(plan, break_table_reset);
  spaces_lock(spaces);
  non_moving_clear_marks(spaces);
  card_table_clean(&spaces->cards, plan->old_before);
  card_table_clean(&spaces->cards, non_moving_before);
  commit_map_release_shadows(&spaces->commits);
  young_space_end_full_collection(&spaces->young);
  const scav_event *event = plan->gc->event;
  sizing_after_full(&plan->gc->heap->sizing, event->promoted_bytes,
                    event->cause == SCAV_CAUSE_EXPLICIT);
  spaces_unlock(spaces);
}

void collect_fully(collector *gc) {
  heap_spaces *spaces = &gc->heap->spaces;
  extent non_moving_before = non_moving_used_range(&spaces->non_moving);
  compaction plan = {.gc = gc,
                     .spaces = spaces,
                     .old_before = old_space_used_range(&spaces->old),
                     .young_before = young_space_used_range(&spaces->young),
                     .blocks = gc->blocks};
  mark_reachable_objects(gc);
  end_phase(gc, SCAV_PHASE_WEAK);
  sweep_and_plan(&plan);
  end_phase(gc, SCAV_PHASE_PLAN);
  update_roots(&plan);
  compact_regions(&plan);
  settle_plain_roots(&plan);
  end_phase(gc, SCAV_PHASE_COMPACT);
  forget_marks_and_resize(&plan, non_moving_before);
}
