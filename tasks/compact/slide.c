// Moving regions to their planned places.
//
// Workers claim regions in address order. One whose destination still holds unread objects of
// earlier regions reads its own into a bounce buffer first. So nobody waits before reading, and a
// short slide does not make each region wait for the one before.
//
// Otherwise a region is read a little at a time, as its objects are updated.
//
// Regions go in batches, each as large as the memory that can be committed for it, so that what
// one batch vacates can pay for the next.
#include "tasks/compact/compaction.h"

#include <string.h>

static void note_read(const compaction *plan, address block) {
  // Pairs with is_vacant, after which another worker overwrites what was read here.
  __atomic_store_n(&region_at(&plan->spaces->breaks, block)->unread, false, __ATOMIC_RELEASE);
}

// Whether every region but `own` has been read out of `place`.
static bool is_vacant(const compaction *plan, extent place, address own) {
  // A region reaches into the next block, and by one word into the one before.
  address first = max_size(block_around(place.start).start - BLOCK_BYTES, plan->old_before.start);
  for (address block = first; block <= place.end && block < min_size(own, plan->old_before.end);
       block += BLOCK_BYTES) {
    extent source = planned_source(plan, block);
    // Pairs with the release in note_read.
    if (source.start < place.end && place.start < source.end &&
        __atomic_load_n(&region_at(&plan->spaces->breaks, block)->unread, __ATOMIC_ACQUIRE))
      return false;
  }
  return true;
}

static extent destination_of(const compaction *plan, address block) {
  address start = planned_destination(plan, block);
  return (extent){start, start ? start + region_live_bytes(&plan->spaces->breaks, block) : 0};
}

// Whether a region that another worker may have in hand is going where this one lies.
static bool is_awaited(const worker *self, extent source, extent place) {
  return self->pool->opened && source.start - place.start < 2 * self->pool->count * BLOCK_BYTES;
}

// A little data is better left in the caches for the program. And after a short slide the place is
// there already, from when it was read.
static bool should_bypass_caches(const compaction *plan, extent source, extent place) {
  return plan->moved_bytes > 8 * MIB && source.start - place.start > 2 * MIB;
}

static void move_region(worker *self, const compaction *plan, address block, extent place) {
  fault_delay(&self->heap->faults);
  extent source = planned_source(plan, block);
  bool bounces = !is_vacant(plan, place, block);
  bool reads_first = bounces || is_awaited(self, source, place);
  packer reader = begin_packing(&plan->spaces->marks, source,
                                bounces ? (address)self->bounce_buffer : place.start);
  if (reads_first) {
    pack_up_to(&reader, UINTPTR_MAX);
    note_read(plan, block);
  }
  if (bounces) {
    for (unsigned step = 0; !is_vacant(plan, place, block); step++) os_spin(step);
    memcpy(word_at(place.start), self->bounce_buffer, extent_bytes(place));
    reader.top = place.end;
  }
  update_moved_objects(self, place, source, &reader, should_bypass_caches(plan, source, place));
  if (!reads_first) note_read(plan, block);
  self->figures.bytes_copied += extent_bytes(place);
}

static extent kept_extent(const compaction *plan, address block) {
  extent source = planned_source(plan, block);
  if (block < plan->old_before.end)
    source.end = source.start + region_at(&plan->spaces->breaks, block)->kept_bytes;
  return source;
}

static void cover_dead(heap_spaces *spaces, extent dead) {
  bool young = dead.start >= spaces->young.range.start;
  if (!young && !old_space_would_list(dead)) {
    old_space_fill(spaces, dead);
    return;
  }
  spaces_lock(spaces);
  if (young) {
    young_space_add_gap(&spaces->young, dead);
  } else {
    old_space_add_gap(spaces, dead);
  }
  spaces_unlock(spaces);
}

// If only young objects move, the cards already say which old ones can refer to them.
static bool needs_update(const compaction *plan, extent kept) {
  if (plan->moves_old || kept.start >= plan->young_before.start) return plan->moved_bytes > 0;
  if (plan->gc->heap->options.full_only) return plan->moved_bytes > 0;
  return card_table_next_dirty_block(&plan->spaces->cards, kept) != 0;
}

static void tidy_region(worker *self, const compaction *plan, address block) {
  extent rest = kept_extent(plan, block);
  bool update = needs_update(plan, rest);
  size_t live = region_live_bytes(&plan->spaces->breaks, block);
  while (!extent_is_empty(rest)) {
    extent run = {next_marked(&plan->spaces->marks, rest), rest.end};
    if (extent_bytes(rest) > live) run.end = next_unmarked(&plan->spaces->marks, run);
    live -= extent_bytes(run);
    if (run.start > rest.start) cover_dead(plan->spaces, (extent){rest.start, run.start});
    if (update) update_objects(self, run);
    rest.start = run.end;
  }
}

// Roughly. Of a region that stays among others that do, little but the marks is read.
static size_t words_of_work(const compaction *plan, address block) {
  size_t words = region_at(&plan->spaces->breaks, block)->marked_words;
  return plan->moves_old || planned_destination(plan, block) ? words : words / CELL_WORDS;
}

static void compact_task(worker *self, void *context, size_t part) {
  const compaction *plan = context;
  address block = plan->blocks[plan->batch_start + part];
  extent place = destination_of(plan, block);
  if (place.start) {
    move_region(self, plan, block, place);
  } else {
    tidy_region(self, plan, block);
  }
  worker_poll(self, words_of_work(plan, block));
}

// Commits for as many regions as fit, but at least one. Returns the index after the last.
static size_t commit_batch(compaction *plan, size_t end_index) {
  heap_spaces *spaces = plan->spaces;
  size_t index = plan->batch_start;
  for (; index < end_index; index++) {
    extent place = destination_of(plan, plan->blocks[index]);
    if (extent_is_empty(place)) continue;
    if (!spaces_commit(spaces, place)) {
      if (index > plan->batch_start) break;
      commit_map_commit(&spaces->commits, place); // The budget leaves room for this much.
    }
    spaces->old.top = max_size(spaces->old.top, place.end);
  }
  return index;
}

// Accounts for a region that is done. `*end` is where the objects of old space end so far.
static void finish_region(const compaction *plan, address block, address *end) {
  heap_spaces *spaces = plan->spaces;
  extent place = destination_of(plan, block);
  size_t live = region_live_bytes(&spaces->breaks, block);
  bool young = block >= plan->young_before.start;
  if (!extent_is_empty(place)) {
    *end = max_size(*end, place.end);
    if (!young) return;
    young_space_free_block(spaces, block);
    plan->gc->event->promoted_bytes += live;
  } else if (young) {
    spaces->young.used += live;
    plan->gc->event->stayed_bytes += live;
  } else {
    extent kept = kept_extent(plan, block);
    extent gap = {region_at(&spaces->breaks, block)->gap_start, kept.start};
    if (!extent_is_empty(gap)) old_space_add_gap(spaces, gap);
    *end = kept.end;
  }
}

// The caller holds the spaces' lock, which is let go while workers run.
static void compact_space(compaction *plan, size_t end_index, address *end) {
  heap_spaces *spaces = plan->spaces;
  while (plan->batch_start < end_index) {
    size_t batch_end = commit_batch(plan, end_index);
    size_t parts = batch_end - plan->batch_start;
    round_plan round = {.join = join_update, .context = plan};
    for (size_t i = plan->batch_start; i < batch_end; i++)
      round.expected_words += words_of_work(plan, plan->blocks[i]);
    spaces_unlock(spaces);
    task_manager_enqueue(&plan->gc->tasks, (task){compact_task, plan, parts, COMPACTION_TASK});
    task_manager_run(&plan->gc->tasks, round);
    spaces_lock(spaces);
    for (; plan->batch_start < batch_end; plan->batch_start++)
      finish_region(plan, plan->blocks[plan->batch_start], end);
    // No list knows of the room between what has slid and what has yet to.
    if (batch_end < plan->old_count)
      commit_map_decommit(&spaces->commits,
                          (extent){*end, planned_source(plan, plan->blocks[batch_end]).start},
                          SIZE_MAX);
  }
}

void compact_regions(compaction *plan) {
  heap_spaces *spaces = plan->spaces;
  address end = plan->old_before.start;
  spaces_lock(spaces);
  compact_space(plan, plan->old_count, &end);
  spaces->old.top = end;
  compact_space(plan, plan->count, &end);
  old_space_set_end(spaces, end);
  // The last batch may have overdrawn the budget, and eden would keep the block that it freed.
  spaces_shrink_to(spaces, spaces->commits.budget);
  spaces_unlock(spaces);
}
