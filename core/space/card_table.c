#include "core/space/card_table.h"

#include <string.h>

static bool init_marks(card_marks *marks, extent covered) {
  return side_table_init(&marks->cards, covered, SCAV_CARD_SHIFT, 1) &&
         side_table_init(&marks->summary, covered, BLOCK_SHIFT, 1);
}

static void destroy_marks(card_marks *marks) {
  side_table_destroy(&marks->cards);
  side_table_destroy(&marks->summary);
}

bool card_table_init(card_table *table, extent covered) {
  return init_marks(&table->current, covered) && init_marks(&table->previous, covered) &&
         side_table_init(&table->custom_claims, covered, BLOCK_SHIFT, sizeof(uint64_t));
}

void card_table_destroy(card_table *table) {
  destroy_marks(&table->current);
  destroy_marks(&table->previous);
  side_table_destroy(&table->custom_claims);
}

void card_table_swap(card_table *table) {
  card_marks marked = table->current;
  table->current = table->previous;
  table->previous = marked;
}

address card_table_next_dirty_card(const card_table *table, extent range) {
  if (extent_is_empty(range)) return 0;
  for (address at = align_down(range.start, CARD_BYTES); at < range.end;) {
    if (!LOAD_RELAXED(SIDE_ENTRY(uint8_t, table->current.summary, BLOCK_SHIFT, at))) {
      at = block_around(at).end;
      continue;
    }
    for (address end = min_size(block_around(at).end, range.end); at < end; at += CARD_BYTES)
      if (LOAD_RELAXED(SIDE_ENTRY(uint8_t, table->current.cards, SCAV_CARD_SHIFT, at))) return at;
  }
  return 0;
}

static uint8_t *summary_of(const card_table *table, address at) {
  return SIDE_ENTRY(uint8_t, table->previous.summary, BLOCK_SHIFT, at);
}

static uint8_t *cards_of(const card_table *table, address block) {
  return SIDE_ENTRY(uint8_t, table->previous.cards, SCAV_CARD_SHIFT, block);
}

address card_table_next_dirty_block(const card_table *table, extent range) {
  if (extent_is_empty(range)) return 0;
  const uint8_t *first = summary_of(table, range.start);
  const uint8_t *found = memchr(first, 1, (size_t)(summary_of(table, range.end - 1) - first) + 1);
  return found ? block_around(range.start).start + (size_t)(found - first) * BLOCK_BYTES : 0;
}

size_t card_table_take_block(card_table *table, address block, uint16_t dirty[CARDS_PER_BLOCK]) {
  enum { GROUP = 64 };
  word *cards = (word *)cards_of(table, block);
  size_t count = 0;
  for (unsigned first = 0; first < CARDS_PER_BLOCK; first += GROUP, cards += GROUP / WORD_BYTES) {
    // A card is 0 or 1, so one multiplication gathers eight of them into a byte.
    uint64_t bits = 0;
    for (unsigned i = 0; i < GROUP / WORD_BYTES; i++)
      bits |= (cards[i] * 0x0102040810204080U >> 56) << (8 * i);
    if (bits) memset(cards, 0, GROUP);
    for (; bits; bits &= bits - 1) dirty[count++] = (uint16_t)(first + lowest_bit(bits));
  }
  *summary_of(table, block) = 0;
  return count;
}

void card_table_clean(card_table *table, extent range) {
  for (address block; (block = card_table_next_dirty_block(table, range)) != 0;
       range.start = block + BLOCK_BYTES) {
    memset(cards_of(table, block), 0, CARDS_PER_BLOCK);
    *summary_of(table, block) = 0;
  }
}
