// A table with one fixed-size entry for each aligned stretch of a range of addresses.
#ifndef CORE_SPACE_SIDE_TABLE_H
#define CORE_SPACE_SIDE_TABLE_H

#include "core/os/memory.h"

#include <scav/barrier.h>

// The unit of young space, of card tasks and of compaction.
enum { BLOCK_SHIFT = SCAV_CARD_SUMMARY_SHIFT };
#define BLOCK_BYTES ((size_t)1 << BLOCK_SHIFT)

typedef struct side_table {
  uintptr_t biased; // Where the entry for address zero would be, so a lookup needs no subtraction.
  void *memory;
  size_t bytes;
  unsigned shift;
  unsigned entry_bytes;
} side_table;

// Entries start as zero, and take no memory until they are written.
static inline bool side_table_init(side_table *table, extent covered, unsigned shift,
                                   unsigned entry_bytes) {
  // One spare block's worth, for readers that look at the entry after their own.
  size_t bytes = ((extent_bytes(covered) + BLOCK_BYTES) >> shift) * entry_bytes;
  void *memory = os_map(bytes);
  *table = (side_table){(uintptr_t)memory - (covered.start >> shift) * entry_bytes, memory, bytes,
                        shift, entry_bytes};
  return memory != NULL;
}

static inline void side_table_destroy(side_table *table) { os_unmap(table->memory, table->bytes); }

// The memory of the entries for `range`, whose ends are aligned to the table's stretches.
static inline extent side_table_slice(const side_table *table, extent range) {
  return (extent){table->biased + (range.start >> table->shift) * table->entry_bytes,
                  table->biased + (range.end >> table->shift) * table->entry_bytes};
}

// The entry for `at`. Hot loops use this, with the table's own type and shift as constants.
#define SIDE_ENTRY(type, table, shift, at)                                                         \
  ((type *)((table).biased + ((at) >> (shift)) * sizeof(type)))

static inline extent block_around(address at) {
  return (extent){align_down(at, BLOCK_BYTES), align_down(at, BLOCK_BYTES) + BLOCK_BYTES};
}

#endif
