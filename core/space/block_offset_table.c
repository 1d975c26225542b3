#include "core/space/block_offset_table.h"

#include <string.h>

void block_offset_table_extend(const block_offset_table *table, extent whole, address from) {
  address first_step = align_up(whole.start, OFFSET_STEP_BYTES);
  if (first_step >= whole.end) return;
  uint8_t *entries = block_offset_entry(table, first_step);
  size_t count = divide_up(whole.end - first_step, OFFSET_STEP_BYTES);
  size_t index = divide_up(subtract_or_zero(from, first_step), OFFSET_STEP_BYTES);
  if (index == 0) entries[index++] = (uint8_t)((first_step - whole.start) / WORD_BYTES);
  while (index < count) {
    unsigned power = highest_bit(index);
    size_t run_end = min_size((size_t)2 << power, count);
    memset(entries + index, (int)(OFFSET_STEP_WORDS + power), run_end - index);
    index = run_end;
  }
}

address block_offset_table_find(const block_offset_table *table, const type_table *types,
                                address at) {
  address start = block_offset_table_step_start(table, at);
  for (address end; (end = chunk_at(types, start).end) <= at;) start = end;
  return start;
}
