#include "core/space/young_space.h"

#include "core/space/spaces.h"

#include <string.h>

enum { LEAST_GAP_BYTES = 256, GAP_TRIES = 4, SPARE_TO_SPACE_BLOCKS = 4 };

// The first block in `state` from `start` up to `end`, or zero.
static address find_block(const young_space *young, address start, address end, block_state state) {
  if (start >= end) return 0;
  const uint8_t *first = young_block_state(young, start);
  const uint8_t *found = memchr(first, (int)state, (end - start) / BLOCK_BYTES);
  return found ? start + (size_t)(found - first) * BLOCK_BYTES : 0;
}

static address find_committed_free_block(const heap_spaces *spaces) {
  address end = spaces->commits.accessible[YOUNG_AREA].end;
  address block = find_block(&spaces->young, spaces->young.range.start, end, BLOCK_FREE);
  while (block && !commit_map_is_committed(&spaces->commits, block))
    block = find_block(&spaces->young, block + BLOCK_BYTES, end, BLOCK_FREE);
  return block;
}

// Memory that changes hands is given back and faulted in again. Rather than take old space's in the
// middle of a pause, survivors beyond those expected are promoted into it.
static bool survivors_overflow(const heap_spaces *spaces) {
  const young_space *young = &spaces->young;
  const commit_map *commits = &spaces->commits;
  return young->scavenging &&
         young->used > young->copy_reserve + SPARE_TO_SPACE_BLOCKS * BLOCK_BYTES &&
         commits->committed + commits->granule > commits->budget;
}

// The lowest free block, which keeps the space dense and its cache lines in use.
static address choose_block(heap_spaces *spaces) {
  young_space *young = &spaces->young;
  address block = find_block(young, young->search_from, young->range.end, BLOCK_FREE);
  if (!block) block = find_block(young, young->range.start, young->range.end, BLOCK_FREE);
  if (!block) return 0;
  // With protection, pass the block, or it would be reopened as soon as it had been shut.
  young->search_from = young->protects_free_blocks ? block + BLOCK_BYTES : block;
  if (commit_map_is_committed(&spaces->commits, block)) return block;
  address committed = find_committed_free_block(spaces);
  if (committed) return committed;
  return !survivors_overflow(spaces) && spaces_commit(spaces, block_around(block)) ? block : 0;
}

static bool start_block(heap_spaces *spaces) {
  young_space *young = &spaces->young;
  address block = choose_block(spaces);
  if (!block || (young->protects_free_blocks && !os_make_accessible(block_around(block))))
    return false;
  commit_map_note_touch(&spaces->commits, block);
  STORE_RELAXED(young_block_state(young, block), young->scavenging ? BLOCK_TO_SPACE : BLOCK_IN_USE);
  young->high_water = max_size(young->high_water, block + BLOCK_BYTES);
  write_filler(young->unassigned);
  young->unassigned = block_around(block);
  return true;
}

extent young_space_take(heap_spaces *spaces, size_t least, size_t most) {
  young_space *young = &spaces->young;
  word *gap = gap_list_find(&young->gaps, least, GAP_TRIES);
  if (!gap && extent_bytes(young->unassigned) < least && !start_block(spaces)) {
    gap = gap_list_find(&young->gaps, least, SIZE_MAX);
    if (!gap) return (extent){0};
  }
  extent buffer = young->unassigned;
  if (gap) {
    buffer = gap_list_take(&young->gaps, gap, most, LEAST_GAP_BYTES);
  } else {
    buffer.end = min_size(buffer.end, buffer.start + most);
    young->unassigned.start = buffer.end;
  }
  young->used += extent_bytes(buffer);
  return buffer;
}

void young_space_retire(young_space *young, extent unused) {
  young->used -= extent_bytes(unused);
  // Unless the two merely meet at the edge of a block, the next buffer can start here instead.
  if (unused.end == young->unassigned.start && unused.end % BLOCK_BYTES != 0) {
    young->unassigned.start = unused.start;
  } else {
    write_filler(unused);
  }
}

void young_space_seal(young_space *young) { write_filler(young->unassigned); }

void young_space_begin_collection(young_space *young, bool scavenging) {
  young->unassigned = (extent){0};
  young->gaps = (gap_list){0};
  young->used = 0;
  young->scavenging = scavenging;
}

void young_space_keep_block(heap_spaces *spaces, address at) {
  uint8_t *state = young_block_state(&spaces->young, at);
  if (LOAD_RELAXED(state) == BLOCK_KEPT) return;
  // The search for a free block reads the states with plain loads.
  spaces_lock(spaces);
  STORE_RELAXED(state, BLOCK_KEPT);
  spaces_unlock(spaces);
}

void young_space_free_block(heap_spaces *spaces, address block) {
  young_space *young = &spaces->young;
  *young_block_state(young, block) = BLOCK_FREE;
  if (young->protects_free_blocks) {
    // The search goes on round the space, so that a stale reference finds its block still shut.
    commit_map_decommit(&spaces->commits, block_around(block), SIZE_MAX);
    os_make_inaccessible(block_around(block));
  } else {
    young->search_from = min_size(young->search_from, block);
  }
}

void young_space_add_gap(young_space *young, extent gap) {
  if (extent_bytes(gap) >= LEAST_GAP_BYTES) {
    gap_list_add(&young->gaps, gap);
  } else {
    write_filler(gap);
  }
}

// The objects that stayed are marked. Nothing else in the block can be read any more.
static void sweep_kept_block(heap_spaces *spaces, address block) {
  extent rest = block_around(block);
  for (address header; (header = next_marked(&spaces->marks, rest)) != rest.end;) {
    *word_at(header) &= ~(word)HEADER_STAYED;
    extent stayed = object_extent(spaces->types, header + WORD_BYTES, *word_at(header));
    young_space_add_gap(&spaces->young, (extent){rest.start, stayed.start});
    spaces->young.used += extent_bytes(stayed);
    rest.start = stayed.end;
  }
  young_space_add_gap(&spaces->young, rest);
  mark_bitmap_clear(&spaces->marks, block_around(block));
}

void young_space_end_scavenge(heap_spaces *spaces) {
  young_space *young = &spaces->young;
  address start = young->range.start;
  for (address block = start; (block = find_block(young, block, young->high_water, BLOCK_KEPT));
       block += BLOCK_BYTES)
    sweep_kept_block(spaces, block);

  if (young->protects_free_blocks) {
    for (address block = start;
         (block = find_block(young, block, young->high_water, BLOCK_IN_USE));)
      young_space_free_block(spaces, block);
  } else {
    young->search_from = start;
  }

  // Halve eight states at a time.
  word *states = (word *)young_block_state(young, start);
  size_t words = divide_up(young->high_water - start, BLOCK_BYTES * WORD_BYTES);
  size_t words_in_use = 0;
  for (size_t i = 0; i < words; i++) {
    states[i] = (states[i] >> 1) & 0x0101010101010101U;
    if (states[i]) words_in_use = i + 1;
  }
  young->high_water = min_size(young->high_water, start + words_in_use * WORD_BYTES * BLOCK_BYTES);
  young->scavenging = false;
}

void young_space_end_full_collection(young_space *young) {
  while (young->high_water > young->range.start &&
         *young_block_state(young, young->high_water - BLOCK_BYTES) == BLOCK_FREE)
    young->high_water -= BLOCK_BYTES;
}

address young_space_peek_free(const young_space *young, size_t count) {
  address block = young->search_from;
  for (; block < young->high_water; block += BLOCK_BYTES)
    if (*young_block_state(young, block) == BLOCK_FREE && count-- == 0) return block;
  block += count * BLOCK_BYTES;
  return block < young->range.end ? block : 0;
}

size_t young_space_release(heap_spaces *spaces, size_t enough) {
  const young_space *young = &spaces->young;
  size_t freed = 0;
  address run_end = spaces->commits.accessible[YOUNG_AREA].end;
  for (address at = min_size(run_end, young->high_water); at > young->range.start && freed < enough;
       at -= BLOCK_BYTES) {
    if (LOAD_RELAXED(young_block_state(young, at - BLOCK_BYTES)) == BLOCK_FREE) continue;
    if (at < run_end)
      freed += commit_map_decommit(&spaces->commits, (extent){at, run_end}, enough - freed);
    run_end = at - BLOCK_BYTES;
  }
  if (freed >= enough) return freed;
  return freed + commit_map_decommit(&spaces->commits, (extent){young->range.start, run_end},
                                     enough - freed);
}

size_t young_space_surplus(const heap_spaces *spaces) {
  const commit_map *commits = &spaces->commits;
  size_t kept = spaces->young.share + SPARE_TO_SPACE_BLOCKS * BLOCK_BYTES + commits->granule;
  return align_down(subtract_or_zero(commit_map_bytes_in(commits, YOUNG_AREA), kept),
                    commits->granule);
}

size_t young_space_release_surplus(heap_spaces *spaces, size_t enough) {
  size_t surplus = young_space_surplus(spaces);
  return surplus ? young_space_release(spaces, min_size(surplus, enough)) : 0;
}
