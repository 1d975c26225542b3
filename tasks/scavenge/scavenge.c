#include "tasks/scavenge/scavenge.h"

#include "tasks/scavenge/card_task.h"
#include "tasks/scavenge/scavenge_roots_task.h"
#include "tasks/weak/fixed_point.h"

// Scanning this many threads' stacks, which are cold, is worth a helper however little survives.
enum { MANY_THREADS = 512 };

static void begin_scavenge(collector *gc) {
  heap_spaces *spaces = &gc->heap->spaces;
  spaces_lock(spaces);
  young_space_begin_collection(&spaces->young, true);
  card_table_swap(&spaces->cards);
  spaces_unlock(spaces);
  gc->event->tenuring_threshold = gc->heap->sizing.tenuring_threshold;
}

static void scan_pending_task(worker *self, void *gc, size_t part) {
  promotion_manager_scan_pending(self, ((const collector *)gc)->blocks[part]);
}

static size_t expected_words(const collector *gc) {
  const mutator_registry *threads = &gc->heap->mutators;
  if (min_size(threads->all.count, threads->stacks.lists[WATCHED_STACKS].count) >= MANY_THREADS)
    return SIZE_MAX;
  return min_size(gc->last_copied_bytes, gc->event->before.young) / WORD_BYTES;
}

static void copy_reachable_objects(collector *gc) {
  round_plan plan = {.join = join_scavenge,
                     .drain = promotion_manager_drain,
                     .expected_words = expected_words(gc)};
  trace_and_settle_weak_objects(gc, plan, scan_pending_task);
}

static void retire_promotion_managers(collector *gc, age_table *copied) {
  scav_event *event = gc->event;
  for (worker *each = NULL; (each = worker_pool_next(&gc->pool, each));) {
    promotion_manager *manager = &each->promotion;
    if (!manager->active) continue;
    promotion_manager_retire(manager, &gc->heap->spaces);
    for (size_t age = 0; age <= MAX_AGE; age++) copied->bytes[age] += manager->copied.bytes[age];
    each->figures.bytes_copied = manager->survivor.copied_bytes + manager->old.copied_bytes;
    event->survived_bytes += manager->survivor.copied_bytes;
    event->promoted_bytes += manager->old.copied_bytes;
    event->stayed_bytes += manager->stayed_bytes;
    event->promotion_failed |= manager->failed;
  }
  gc->last_copied_bytes = event->survived_bytes + event->promoted_bytes;
}

static size_t count_dirty_cards(collector *gc) {
  size_t cards = 0;
  for (worker *each = NULL; (each = worker_pool_next(&gc->pool, each));) cards += each->dirty_cards;
  return cards;
}

static void free_dead_and_resize(collector *gc) {
  heap_spaces *spaces = &gc->heap->spaces;
  const scav_event *event = gc->event;
  age_table copied = {0};
  spaces_lock(spaces);
  retire_promotion_managers(gc, &copied);
  young_space_end_scavenge(spaces);
  non_moving_sweep_young(spaces, event->tenuring_threshold);
  sizing_after_scavenge(&gc->heap->sizing, &copied, event->survived_bytes, event->promoted_bytes,
                        count_dirty_cards(gc));
  spaces_unlock(spaces);
}

void scavenge(collector *gc) {
  begin_scavenge(gc);
  enqueue_scavenge_roots_tasks(gc);
  enqueue_card_task(gc);
  end_phase(gc, SCAV_PHASE_PREPARE);
  copy_reachable_objects(gc);
  scavenge_weak_roots(gc);
  end_phase(gc, SCAV_PHASE_WEAK);
  stack_registry_prune(&gc->heap->mutators.stacks);
  free_dead_and_resize(gc);
}
