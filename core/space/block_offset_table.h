// The block offset table finds the chunk that covers an address of old or non-moving space.
//
// It has a byte for each 512-byte step. A value below 64 says how many words before the step's
// first address the chunk that covers that address starts. The value 64 + N says to look 2^N
// entries further back, so a lookup inside a huge array takes a logarithmic number of hops.
//
// One array serves both spaces. Old space keeps it in the contiguous form, as buffers fill from
// left to right; non-moving space in the non-contiguous form, as chunks split and merge.
#ifndef CORE_SPACE_BLOCK_OFFSET_TABLE_H
#define CORE_SPACE_BLOCK_OFFSET_TABLE_H

#include "core/object/object.h"
#include "core/space/side_table.h"

enum { OFFSET_STEP_SHIFT = 9, OFFSET_STEP_WORDS = 64 };
#define OFFSET_STEP_BYTES ((size_t)1 << OFFSET_STEP_SHIFT)

typedef struct block_offset_table {
  side_table entries;
} block_offset_table;

static inline uint8_t *block_offset_entry(const block_offset_table *table, address at) {
  return SIDE_ENTRY(uint8_t, table->entries, OFFSET_STEP_SHIFT, at);
}

// The non-contiguous form: the chunk `whole` already had right entries below `from`, and has grown.
// A chunk that loses its tail needs no call.
void block_offset_table_extend(const block_offset_table *table, extent whole, address from);

// The non-contiguous form: a new chunk anywhere.
static inline void block_offset_table_record(const block_offset_table *table, extent added) {
  block_offset_table_extend(table, added, added.start);
}

// The same for a small chunk that is cut from the end of another while threads look addresses up.
// Until an entry changes it leads to the other chunk, from which a walk also reaches this one.
static inline void block_offset_table_publish(const block_offset_table *table, extent added) {
  for (address step = align_up(added.start, OFFSET_STEP_BYTES); step < added.end;
       step += OFFSET_STEP_BYTES) {
    size_t entry = min_size((step - added.start) / WORD_BYTES, OFFSET_STEP_WORDS);
    // Pairs with block_offset_table_step_start.
    __atomic_store_n(block_offset_entry(table, step), (uint8_t)entry, __ATOMIC_RELEASE);
  }
}

// The contiguous form: the next chunk of a buffer. Rather than test whether a small chunk reaches
// the next step, it writes that step's entry regardless; the chunk that does reach it comes later
// and has the last word. So that step must belong to the same buffer.
ALWAYS_INLINE void block_offset_table_append(const block_offset_table *table, extent added) {
  *block_offset_entry(table, added.start + OFFSET_STEP_BYTES - 1) =
      (uint8_t)((-added.start % OFFSET_STEP_BYTES) / WORD_BYTES);
  if (UNLIKELY(extent_bytes(added) > OFFSET_STEP_BYTES)) block_offset_table_record(table, added);
}

// The start of the chunk that covers the first address of the step around `at`.
static inline address block_offset_table_step_start(const block_offset_table *table, address at) {
  address step = align_down(at, OFFSET_STEP_BYTES);
  unsigned entry = 0;
  // Pairs with block_offset_table_publish.
  while ((entry = __atomic_load_n(block_offset_entry(table, step), __ATOMIC_ACQUIRE)) >=
         OFFSET_STEP_WORDS)
    step -= OFFSET_STEP_BYTES << (entry - OFFSET_STEP_WORDS);
  return step - (size_t)entry * WORD_BYTES;
}

// The start of the chunk that covers `at`.
address block_offset_table_find(const block_offset_table *table, const type_table *types,
                                address at);

#endif
