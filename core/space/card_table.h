// The card table remembers where old and non-moving space may refer to young objects.
//
// Outside a pause, every slot of an old object that refers to a young one lies in a dirty card,
// and every dirty card lies in a block whose summary byte is set. For a custom object any one of
// its cards stands for all of its slots.
//
// There are two tables. A collection swaps them, reads and cleans the one that mutators marked,
// and marks the other. So a worker that cleans a card never races with one that dirties it, and
// never scans a card for an object that another worker is still copying.
#ifndef CORE_SPACE_CARD_TABLE_H
#define CORE_SPACE_CARD_TABLE_H

#include "core/space/side_table.h"

#define CARD_BYTES ((size_t)1 << SCAV_CARD_SHIFT)
enum { CARDS_PER_BLOCK = 1 << (BLOCK_SHIFT - SCAV_CARD_SHIFT) };

typedef struct card_marks {
  side_table cards;
  side_table summary;
} card_marks;

typedef struct card_table {
  card_marks current;
  card_marks previous; // All clean outside a pause.
  side_table custom_claims;
} card_table;

bool card_table_init(card_table *table, extent covered);
void card_table_destroy(card_table *table);

void card_table_swap(card_table *table);

static inline void card_table_mark(const card_table *table, address at) {
  scav_mark_card(table->current.cards.biased, table->current.summary.biased, at);
}

static inline bool card_table_is_dirty(const card_table *table, address at) {
  return *SIDE_ENTRY(uint8_t, table->current.cards, SCAV_CARD_SHIFT, at) &&
         *SIDE_ENTRY(uint8_t, table->current.summary, BLOCK_SHIFT, at);
}

// The start of the first dirty card that overlaps `range`, or zero. Safe beside workers that mark.
address card_table_next_dirty_card(const card_table *table, extent range);

// For each block, the last collection to scan the custom object that starts in it and leaves it.
static inline uint64_t *card_table_custom_claim(const card_table *table, address at) {
  return SIDE_ENTRY(uint64_t, table->custom_claims, BLOCK_SHIFT, at);
}

// The calls below are about the marks from before the swap.

// The first block that overlaps `range` and has dirty cards, or zero.
address card_table_next_dirty_block(const card_table *table, extent range);

// Cleans a block, and lists its cards that were dirty, as indices in it. Returns how many.
size_t card_table_take_block(card_table *table, address block, uint16_t dirty[CARDS_PER_BLOCK]);

void card_table_clean(card_table *table, extent range);

#endif
