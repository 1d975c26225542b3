// One bit for each word of the heap, all clear outside a pause.
//
// A full collection sets the bit of every word of each live object that can move, and the header's
// bit of each one in non-moving space. A scavenge sets the header's bit of objects that stay.
#ifndef CORE_SPACE_MARK_BITMAP_H
#define CORE_SPACE_MARK_BITMAP_H

#include "core/space/side_table.h"

// A cell is one 64-bit word of the bitmap, or the 64 words that it covers.
enum { CELL_SHIFT = 9, CELL_WORDS = 64 };
#define CELL_BYTES ((size_t)1 << CELL_SHIFT)

typedef struct mark_bitmap {
  side_table cells;
  // A byte for each block: it holds objects that were reached but did not fit a work stack.
  side_table unscanned;
  bool any_unscanned;
} mark_bitmap;

bool mark_bitmap_init(mark_bitmap *bitmap, extent covered);
void mark_bitmap_destroy(mark_bitmap *bitmap);

static inline uint64_t *mark_cell(const mark_bitmap *bitmap, address at) {
  return SIDE_ENTRY(uint64_t, bitmap->cells, CELL_SHIFT, at);
}
static inline unsigned mark_index(address at) { return (at / WORD_BYTES) % CELL_WORDS; }
static inline uint64_t mark_bit(address at) { return (uint64_t)1 << mark_index(at); }

// The bits of `words` words, from 1 to 64, starting at `at`, as far as they lie in its cell.
static inline uint64_t mark_bits(address at, size_t words) {
  return (UINT64_MAX >> (CELL_WORDS - words)) << mark_index(at);
}

static inline bool is_marked(const mark_bitmap *bitmap, address at) {
  return (LOAD_RELAXED(mark_cell(bitmap, at)) & mark_bit(at)) != 0;
}

// Returns whether this call set the bit. Relaxed: a mark publishes nothing.
static inline bool try_mark(const mark_bitmap *bitmap, address at) {
  uint64_t bit = mark_bit(at);
  return !(__atomic_fetch_or(mark_cell(bitmap, at), bit, __ATOMIC_RELAXED) & bit);
}

// Safe beside other workers, like try_mark.
void mark_extent(const mark_bitmap *bitmap, extent range);

// The first marked, or unmarked, word of `range`; or its end.
address next_marked(const mark_bitmap *bitmap, extent range);
address next_unmarked(const mark_bitmap *bitmap, extent range);

// Clears the cells that overlap `range`.
void mark_bitmap_clear(const mark_bitmap *bitmap, extent range);

void mark_bitmap_flag_unscanned(mark_bitmap *bitmap, address at);

// Between rounds: the first flagged block that overlaps `range`, whose flag it clears; or zero.
address mark_bitmap_take_unscanned(mark_bitmap *bitmap, extent range);

#endif
