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

void mark_extent(const mark_bitmap *bitmap, extent range) {
  for (address at = range.start; at < range.end; at = align_down(at, CELL_BYTES) + CELL_BYTES) {
    uint64_t bits = mark_bits(at, min_size((range.end - at) / WORD_BYTES, CELL_WORDS));
    if (bits == UINT64_MAX) {
      STORE_RELAXED(mark_cell(bitmap, at), bits); // No other object has a bit here.
    } else {
      __atomic_fetch_or(mark_cell(bitmap, at), bits, __ATOMIC_RELAXED);
    }
  }
}

static address next_differing(const mark_bitmap *bitmap, extent range, uint64_t background) {
  for (address at = range.start; at < range.end; at = align_down(at, CELL_BYTES) + CELL_BYTES) {
    uint64_t bits = (LOAD_RELAXED(mark_cell(bitmap, at)) ^ background) >> mark_index(at);
    if (bits) return min_size(at + (size_t)WORD_BYTES * lowest_bit(bits), range.end);
  }
  return range.end;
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
