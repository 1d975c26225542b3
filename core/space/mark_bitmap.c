#include "core/space/mark_bitmap.h"

#include <string.h>

bool mark_bitmap_init(mark_bitmap *bitmap, extent covered) {
  return side_table_init(&bitmap->cells, covered, CELL_SHIFT, sizeof(uint64_t)) &&
         side_table_init(&bitmap->unscanned, covered, BLOCK_SHIFT, 1);
}

void mark_bitmap_destroy(mark_bitmap *bitmap) {
  side_table_destroy(&bitmap->cells);
  side_table_destroy(&bitmap->unscanned);
}

static void mark_within_cell(const mark_bitmap *bitmap, extent range) {
  if (extent_is_empty(range)) return;
  __atomic_fetch_or(mark_cell(bitmap, range.start),
                    mark_bits(range.start, extent_bytes(range) / WORD_BYTES), __ATOMIC_RELAXED);
}

void mark_extent(const mark_bitmap *bitmap, extent range) {
  address first_whole = min_size(align_up(range.start, CELL_BYTES), range.end);
  address past_whole = max_size(align_down(range.end, CELL_BYTES), first_whole);
  // The atomic instructions go first, or they would wait for the stores.
  mark_within_cell(bitmap, (extent){range.start, first_whole});
  mark_within_cell(bitmap, (extent){past_whole, range.end});
  const uint64_t *end = mark_cell(bitmap, past_whole);
  for (uint64_t *cell = mark_cell(bitmap, first_whole); cell < end; cell++)
    STORE_RELAXED(cell, UINT64_MAX); // No other object has a bit here.
}

ALWAYS_INLINE address next_differing(const mark_bitmap *bitmap, extent range, uint64_t background) {
  if (extent_is_empty(range)) return range.end;
  const uint64_t *first = mark_cell(bitmap, range.start);
  const uint64_t *last = mark_cell(bitmap, range.end - 1);
  const uint64_t *cell = first;
  uint64_t bits = (LOAD_RELAXED(cell) ^ background) & mark_bits(range.start, CELL_WORDS);
  while (!bits && cell < last) bits = LOAD_RELAXED(++cell) ^ background;
  if (!bits) return range.end;
  address found = align_down(range.start, CELL_BYTES) + (size_t)(cell - first) * CELL_BYTES;
  return min_size(found + (size_t)WORD_BYTES * lowest_bit(bits), range.end);
}

address next_marked(const mark_bitmap *bitmap, extent range) {
  return next_differing(bitmap, range, 0);
}

address next_unmarked(const mark_bitmap *bitmap, extent range) {
  return next_differing(bitmap, range, UINT64_MAX);
}

void mark_bitmap_clear(const mark_bitmap *bitmap, extent range) {
  if (extent_is_empty(range)) return;
  uint64_t *first = mark_cell(bitmap, range.start);
  memset(first, 0, (size_t)(mark_cell(bitmap, range.end - 1) - first + 1) * sizeof *first);
}

void mark_bitmap_flag_unscanned(mark_bitmap *bitmap, address at) {
  STORE_RELAXED(SIDE_ENTRY(uint8_t, bitmap->unscanned, BLOCK_SHIFT, at), 1);
  STORE_RELAXED(&bitmap->any_unscanned, true);
}

address mark_bitmap_take_unscanned(mark_bitmap *bitmap, extent range) {
  for (address block = block_around(range.start).start; block < range.end; block += BLOCK_BYTES) {
    uint8_t *flag = SIDE_ENTRY(uint8_t, bitmap->unscanned, BLOCK_SHIFT, block);
    if (!*flag) continue;
    *flag = 0;
    return block;
  }
  return 0;
}
