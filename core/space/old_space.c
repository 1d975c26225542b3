#include "core/space/old_space.h"

#include "core/space/spaces.h"

enum { LEAST_GAP_BYTES = 2048, GAP_TRIES = 4 };

size_t old_space_spare_bytes(const heap_spaces *spaces) {
  const commit_map *commits = &spaces->commits;
  size_t at_hand = commit_map_bytes_in(commits, OLD_AREA) + young_space_surplus(spaces) +
                   subtract_or_zero(commits->budget, commits->committed);
  return subtract_or_zero(at_hand, old_space_used(&spaces->old));
}

static extent above_top(const old_space *old, size_t bytes) {
  return (extent){old->top, align_up(old->top + bytes, OFFSET_STEP_BYTES)};
}

static extent take_from_top(heap_spaces *spaces, size_t bytes) {
  extent buffer = above_top(&spaces->old, bytes);
  if (buffer.end > spaces->old.range.end || !spaces_commit(spaces, buffer)) return (extent){0};
  spaces->old.top = buffer.end;
  return buffer;
}

static bool top_is_committed(const heap_spaces *spaces, size_t bytes) {
  extent buffer = above_top(&spaces->old, bytes);
  return buffer.end <= spaces->old.range.end && commit_map_cost(&spaces->commits, buffer) == 0;
}

// Buffers are cut from the end of a gap, and so is the memory that is given back. An end that has
// gone becomes the next gap in the list, so that the committed part is used first.
static void split_off_uncommitted_end(heap_spaces *spaces, address gap, size_t bytes) {
  extent whole = gap_extent(gap);
  address committed_end = whole.end;
  while (!commit_map_is_committed(&spaces->commits, committed_end - 1))
    committed_end = align_down(committed_end - 1, spaces->commits.granule);
  extent end = {committed_end - OFFSET_STEP_BYTES, whole.end}; // Its head must be committed.
  if (committed_end == whole.end || end.start < gap + bytes + LEAST_GAP_BYTES) return;
  write_filler(end);
  block_offset_table_record(&spaces->offsets, end);
  *gap_link(end.start) = *gap_link(gap);
  *gap_link(gap) = end.start;
  write_filler((extent){gap, end.start});
}

static extent take_from_gap(heap_spaces *spaces, word *link, size_t bytes) {
  bytes = align_up(bytes, OFFSET_STEP_BYTES);
  split_off_uncommitted_end(spaces, *link, bytes);
  extent gap = gap_extent(*link);
  if (extent_bytes(gap) >= bytes + LEAST_GAP_BYTES) gap.start = gap.end - bytes;
  // Memory is touched ahead above the top, but not in a gap that was given back.
  if (commit_map_cost(&spaces->commits, gap) > 0 && top_is_committed(spaces, bytes))
    return (extent){0};
  if (!spaces_commit(spaces, gap)) return (extent){0};
  return gap_list_take(&spaces->old.gaps, link, bytes, LEAST_GAP_BYTES);
}

static extent take(heap_spaces *spaces, size_t least, size_t most, size_t gap_tries) {
  word *link = gap_list_find(&spaces->old.gaps, least, gap_tries);
  extent buffer = link ? take_from_gap(spaces, link, most) : (extent){0};
  return extent_is_empty(buffer) ? take_from_top(spaces, most) : buffer;
}

// Where objects are large, so is what is left of each buffer. Those scraps would hide every gap
// behind them from a short search, so a failed one leaves a few to the next full collection.
static void unlist_scraps(gap_list *gaps, size_t least) {
  for (size_t i = 0; i < GAP_TRIES && gaps->first && !gap_list_find(gaps, least, GAP_TRIES); i++)
    gap_list_take(gaps, &gaps->first, least, 0);
}

extent old_space_take(heap_spaces *spaces, size_t least, size_t most) {
  unlist_scraps(&spaces->old.gaps, least);
  extent buffer = take(spaces, least, most, GAP_TRIES);
  return extent_is_empty(buffer) ? take(spaces, least, least, SIZE_MAX) : buffer;
}

void old_space_fill(const heap_spaces *spaces, extent gap) {
  write_filler(gap);
  block_offset_table_record(&spaces->offsets, gap);
}

void old_space_add_gap(heap_spaces *spaces, extent gap) {
  if (!old_space_would_list(gap)) {
    old_space_fill(spaces, gap);
    return;
  }
  extent listed = {align_up(gap.start, CARD_BYTES), align_down(gap.end, OFFSET_STEP_BYTES)};
  // A gap that ends on the edge of a granule can begin in one that nothing else needs.
  commit_map_commit(&spaces->commits, (extent){gap.start, listed.start + GAP_HEAD_BYTES});
  old_space_fill(spaces, (extent){gap.start, listed.start});
  gap_list_add(&spaces->old.gaps, listed);
  block_offset_table_record(&spaces->offsets, listed);
  old_space_fill(spaces, (extent){listed.end, gap.end});
}

void old_space_set_end(heap_spaces *spaces, address end) {
  spaces->old.top = align_up(end, CARD_BYTES);
  old_space_fill(spaces, (extent){end, spaces->old.top});
}

void old_space_retire(heap_spaces *spaces, extent unused) {
  if (unused.end == spaces->old.top) {
    old_space_set_end(spaces, unused.start);
  } else {
    old_space_add_gap(spaces, unused);
  }
}

void old_space_trim(heap_spaces *spaces, size_t bytes) {
  const old_space *old = &spaces->old;
  extent above = {max_size(old->top, old->range.start + bytes), old->range.end};
  if (!extent_is_empty(above)) commit_map_decommit(&spaces->commits, above, SIZE_MAX);
}

size_t old_space_release(heap_spaces *spaces, size_t enough) {
  const old_space *old = &spaces->old;
  size_t freed = 0;
  if (old->top < old->range.end)
    freed = commit_map_decommit(&spaces->commits, (extent){old->top, old->range.end}, enough);
  for (address gap = old->gaps.first; gap && freed < enough; gap = *gap_link(gap))
    freed += commit_map_decommit(
        &spaces->commits, (extent){gap + GAP_HEAD_BYTES, gap_extent(gap).end}, enough - freed);
  return freed;
}
