// Deciding where each region goes. The caller holds the spaces' lock.
#include "tasks/compact/compaction.h"

// Sliding a region costs a copy of it, and forces every reference to it to be updated.
static bool is_dense(size_t live_bytes, extent source) {
  return live_bytes >= extent_bytes(source) - extent_bytes(source) / 32;
}

static void plan_move(compaction *plan, address block, address destination) {
  break_table_set_destination(&plan->spaces->breaks, block, destination);
  plan->targets.start = min_size(plan->targets.start, block);
  plan->moved_bytes += region_live_bytes(&plan->spaces->breaks, block);
}

// Returns the end of old space's objects, and adds to `*kept_bytes` what they will occupy.
static address plan_old_space(compaction *plan, bool maximum, size_t *kept_bytes) {
  const break_table *breaks = &plan->spaces->breaks;
  // Gaps use up addresses, though not memory.
  maximum |= extent_bytes(plan->old_before) > extent_bytes(plan->spaces->old.range) / 2;
  address end = plan->old_before.start;
  for (address block = end; block < plan->old_before.end; block += BLOCK_BYTES) {
    size_t live = region_live_bytes(breaks, block);
    if (live == 0) continue;
    plan->blocks[plan->count++] = block;
    extent source = planned_source(plan, block);
    region_at(breaks, block)->gap_start = end;
    if (end == source.start && region_at(breaks, block)->solid) {
      end += live;
    } else if (region_at(breaks, block)->pinned || (!maximum && is_dense(live, source))) {
      // Of the gap below, only whole granules can be given back.
      *kept_bytes += min_size(source.start - end, 2 * plan->spaces->commits.granule);
      end = source.end;
      live = extent_bytes(source);
    } else {
      plan_move(plan, block, end);
      plan->moves_old = region_at(breaks, block)->unread = true;
      end += live;
    }
    if (!planned_destination(plan, block)) region_at(breaks, block)->kept_bytes = (uint32_t)live;
    *kept_bytes += live;
  }
  plan->old_count = plan->count;
  return end;
}

static bool granule_has_pin(const heap_spaces *spaces, address at) {
  address granule = align_down(at, spaces->commits.granule);
  for (address block = granule; block < granule + spaces->commits.granule; block += BLOCK_BYTES)
    if (region_at(&spaces->breaks, block)->pinned) return true;
  return false;
}

// Lists the live young blocks, frees the others, and returns their live bytes. Adds to
// `*kept_bytes` what they will occupy at the least.
static size_t list_young_blocks(compaction *plan, size_t *kept_bytes) {
  heap_spaces *spaces = plan->spaces;
  size_t total = 0;
  for (address block = plan->young_before.start; block < plan->young_before.end;
       block += BLOCK_BYTES) {
    bool held = granule_has_pin(spaces, block);
    size_t live = region_live_bytes(&spaces->breaks, block);
    *kept_bytes += held ? BLOCK_BYTES : live;
    total += live;
    if (live > 0) {
      plan->blocks[plan->count++] = block;
    } else if (*young_block_state(&spaces->young, block) != BLOCK_FREE) {
      young_space_free_block(spaces, block);
    }
  }
  return total;
}

// Takes `bytes` from a gap below a region that stays, looking from number `*next` up; or returns
// zero. Only memory that is still committed will do: the point is to spare page faults.
static address take_from_gap(const compaction *plan, size_t *next, size_t bytes) {
  for (; *next < plan->old_count; ++*next) {
    address block = plan->blocks[*next];
    region *above = region_at(&plan->spaces->breaks, block);
    extent place = {above->gap_start, above->gap_start + bytes};
    if (planned_destination(plan, block) || place.end > planned_source(plan, block).start ||
        commit_map_cost(&plan->spaces->commits, place) > 0)
      continue;
    above->gap_start = place.end;
    return place.start;
  }
  return 0;
}

// Moving a block costs no memory in the end, since its granule is given back; unless a pin holds
// that granule, and then the block moves only if there is room to spare.
static void plan_young_space(compaction *plan, address end, size_t kept_bytes) {
  heap_spaces *spaces = plan->spaces;
  size_t live_total = list_young_blocks(plan, &kept_bytes);
  size_t spare = subtract_or_zero(spaces->commits.budget, kept_bytes + 2 * spaces->commits.granule);
  extent top = {end, min_size(end + live_total, spaces->old.range.end)};
  if (!extent_is_empty(top) && !commit_map_make_accessible(&spaces->commits, top)) top.end = end;
  for (size_t i = plan->old_count, next_gap = 0; i < plan->count; i++) {
    address block = plan->blocks[i];
    size_t live = region_live_bytes(&spaces->breaks, block);
    size_t cost = granule_has_pin(spaces, block) ? live : 0;
    if (region_at(&spaces->breaks, block)->pinned || cost > spare) continue;
    address destination = take_from_gap(plan, &next_gap, live);
    if (!destination && live <= extent_bytes(top)) {
      destination = top.start;
      top.start += live;
    }
    if (!destination) continue;
    plan_move(plan, block, destination);
    spare -= cost;
  }
}

// What `range`, which starts on a granule, counts against the limit, holes included.
static size_t committed_bytes(const commit_map *commits, extent range) {
  return align_up(extent_bytes(range), commits->granule) - commit_map_cost(commits, range);
}

void plan_compaction(compaction *plan, bool maximum) {
  heap_spaces *spaces = plan->spaces;
  young_space_begin_collection(&spaces->young, false);
  spaces->old.gaps = (gap_list){0};
  plan->targets = spaces->young.range;
  size_t kept_bytes =
      committed_bytes(&spaces->commits, non_moving_used_range(&spaces->non_moving)) +
      committed_bytes(&spaces->commits, (extent){spaces->scratch.start, spaces->scratch_top});
  address end = plan_old_space(plan, maximum, &kept_bytes);
  plan_young_space(plan, end, kept_bytes);
}
