// The break table says where each live object will be after a full collection.
//
// A region is the live objects whose headers lie in one block. They move together and keep their
// order, so an object's new place is the region's base plus the live words before it in the block.
// The table holds that count for each cell of the mark bitmap, and a population count gives the
// rest: no forwarding pass, and no search. Where a block's live words are one run from its start,
// an addition does. Relocation is not idempotent.
#ifndef CORE_SPACE_BREAK_TABLE_H
#define CORE_SPACE_BREAK_TABLE_H

#include "core/space/mark_bitmap.h"

// All zero outside a full collection.
typedef struct region {
  // How many bytes into the block the region starts: positive after a live object that reaches in
  // from the block before, and -8 if the first object's size word lies there.
  int32_t lead;
  uint32_t marked_words; // In the block, whichever region they belong to.
  // If the region stays in old space: how far it then reaches, and where the gap below it starts.
  uint32_t kept_bytes;
  address gap_start;
  address destination; // Zero if the region stays.
  bool solid;          // The block's marks are one run, from its first word.
  bool pinned;
  bool unread; // It will move, and its objects have yet to be read from their old place.
} region;

enum { COUNTED_BASE = 1 };

typedef struct break_table {
  side_table words_before; // For each cell.
  // For each block. Its objects either all move by this many bytes, which is zero if they stay; or
  // it has COUNTED_BASE, and is where a header would go that had no live word before it.
  side_table bases;
  side_table regions;
} break_table;

bool break_table_init(break_table *table, extent covered);
void break_table_destroy(break_table *table);

static inline region *region_at(const break_table *table, address at) {
  return SIDE_ENTRY(region, table->regions, BLOCK_SHIFT, at);
}

// Notes a live object that crosses from one block into the next.
void break_table_note_crossing(const break_table *table, address object, extent whole);

// Counts the marks of a block. Blocks may be counted in parallel.
void break_table_count(const break_table *table, const mark_bitmap *bitmap, address block);

// Where a block's region lies, and how much of that is live, once marks are counted.
extent region_extent(const break_table *table, address block);
size_t region_live_bytes(const break_table *table, address block);

void break_table_set_destination(const break_table *table, address block, address destination);

// Zero if the block's region stays.
static inline address break_table_destination(const break_table *table, address block) {
  return region_at(table, block)->destination;
}

// Forgets a block, and clears its marks.
void break_table_reset(const break_table *table, const mark_bitmap *bitmap, address block);

ALWAYS_INLINE void break_table_prefetch(const break_table *table, const mark_bitmap *bitmap,
                                        address object) {
  __builtin_prefetch(mark_cell(bitmap, object - WORD_BYTES));
  __builtin_prefetch(SIDE_ENTRY(uint16_t, table->words_before, CELL_SHIFT, object - WORD_BYTES));
}

ALWAYS_INLINE address break_table_relocate(const break_table *table, const mark_bitmap *bitmap,
                                           address object) {
  address header = object - WORD_BYTES;
  address base = *SIDE_ENTRY(address, table->bases, BLOCK_SHIFT, header);
  if (!(base & COUNTED_BASE)) return object + base;
  uint64_t before_in_cell = *mark_cell(bitmap, header) & (mark_bit(header) - 1);
  size_t words = *SIDE_ENTRY(uint16_t, table->words_before, CELL_SHIFT, header) +
                 (size_t)__builtin_popcountll(before_in_cell);
  return base - COUNTED_BASE + (words + 1) * WORD_BYTES;
}

#endif
