// What the files of the slot store share. Clients need only roots/slot_store.h.
#ifndef ROOTS_SLOT_BLOCKS_H
#define ROOTS_SLOT_BLOCKS_H

#include "roots/slot_store.h"

extern const root_source_ops slot_store_ops;

static inline extent slot_block_entries(const slot_block *block) {
  size_t entry_bytes = block->store->spec.entry_bytes;
  size_t count = (SLOT_BLOCK_BYTES - sizeof *block) / entry_bytes;
  return (extent){(address)block->entries, (address)block->entries + count * entry_bytes};
}

// The entry of the lowest of `bits`, which come from that cell of one of the block's bitmaps.
static inline word *slot_block_entry(slot_block *block, size_t cell, uint64_t bits) {
  return (word *)block + cell * 64 + lowest_bit(bits);
}

// Puts a block on a list, unless it is there. The caller holds the lock, or is the worker that
// scans the block.
void slot_block_enlist(slot_block *block, slot_set set);

// Adds an entry to a set that is not the young one, under the same rule.
static inline void slot_set_add(void *entry, slot_set set) {
  *slot_cell(entry, set) |= slot_bit(entry);
  slot_block_enlist(slot_block_of(entry), set);
}

// Returns one or more free entries of one store to their blocks. Takes the lock.
void slot_blocks_give_back(void *const *entries, size_t count);

#endif
