#include "core/space/break_table.h"

#include "core/os/processor.h"

_Static_assert(BLOCK_BYTES / WORD_BYTES <= UINT16_MAX, "a block's words are counted in 16 bits");

bool break_table_init(break_table *table, extent covered) {
  return side_table_init(&table->words_before, covered, CELL_SHIFT, sizeof(uint16_t)) &&
         side_table_init(&table->bases, covered, BLOCK_SHIFT, sizeof(address)) &&
         side_table_init(&table->regions, covered, BLOCK_SHIFT, sizeof(region));
}

void break_table_destroy(break_table *table) {
  side_table_destroy(&table->words_before);
  side_table_destroy(&table->bases);
  side_table_destroy(&table->regions);
}

void break_table_note_crossing(const break_table *table, address object, extent whole) {
  address block = block_around(whole.end - 1).start;
  address region_start = object - WORD_BYTES >= block ? whole.start : whole.end;
  // Atomic only because two markers may both reach the object, and write the same.
  STORE_RELAXED(&region_at(table, block)->lead, (int32_t)(region_start - block));
}

ALWAYS_INLINE uint32_t count_cells(const uint64_t *cells, uint16_t *words_before) {
  uint32_t words = 0;
  for (size_t i = 0; i < BLOCK_BYTES / CELL_BYTES; i++) {
    words_before[i] = (uint16_t)words;
    words += (uint32_t)__builtin_popcountll(cells[i]);
  }
  return words;
}

WITH_BIT_INSTRUCTIONS static uint32_t count_cells_fast(const uint64_t *cells,
                                                       uint16_t *words_before) {
  return count_cells(cells, words_before);
}

void break_table_count(const break_table *table, const mark_bitmap *bitmap, address block) {
  const uint64_t *cells = mark_cell(bitmap, block);
  uint16_t *words_before = SIDE_ENTRY(uint16_t, table->words_before, CELL_SHIFT, block);
  region *counted = region_at(table, block);
  extent rest = block_around(block);
  rest.start = next_unmarked(bitmap, rest);
  // A solid block needs no entries, so its part of the table need not become resident.
  counted->solid = next_marked(bitmap, rest) == rest.end;
  counted->marked_words = counted->solid           ? (uint32_t)((rest.start - block) / WORD_BYTES)
                          : has_bit_instructions() ? count_cells_fast(cells, words_before)
                                                   : count_cells(cells, words_before);
}

// Wraps around when negative, which sums undo.
static size_t lead_of(const break_table *table, address block) {
  return (size_t)(ptrdiff_t)region_at(table, block)->lead;
}

extent region_extent(const break_table *table, address block) {
  address next = block + BLOCK_BYTES;
  return (extent){block + lead_of(table, block), next + lead_of(table, next)};
}

size_t region_live_bytes(const break_table *table, address block) {
  return (size_t)WORD_BYTES * region_at(table, block)->marked_words - lead_of(table, block) +
         lead_of(table, block + BLOCK_BYTES);
}

void break_table_set_destination(const break_table *table, address block, address destination) {
  region *moved = region_at(table, block);
  address base = destination - lead_of(table, block);
  moved->destination = destination;
  *SIDE_ENTRY(address, table->bases, BLOCK_SHIFT, block) =
      moved->solid ? base - block : base + COUNTED_BASE;
}

void break_table_reset(const break_table *table, const mark_bitmap *bitmap, address block) {
  if (region_at(table, block)->marked_words) mark_bitmap_clear(bitmap, block_around(block));
  *region_at(table, block) = (region){0};
  *SIDE_ENTRY(address, table->bases, BLOCK_SHIFT, block) = 0;
}
