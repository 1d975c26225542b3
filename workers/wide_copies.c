#include "workers/wide_copies.h"

#include "core/heap.h"
#include "workers/worker.h"

#include <string.h>

// Lists the copy's slots that may refer to young objects from `list` up. Returns the list's end.
ALWAYS_INLINE work_entry *list_young_slots(scav_encoding_kind kind, const scav_filter *filter,
                                           unfilled_copy from, work_entry *list) {
  for (uint64_t fields = struct_references(from.packed); fields; fields &= fields - 1) {
    size_t offset = (size_t)WORD_BYTES * lowest_bit(fields);
    scav_value value = *word_at(from.object + offset);
    address young = mask_if(scav_filter_accepts_as(filter, kind, value));
    address target = scav_decode_as(filter, kind, value);
    __builtin_prefetch(header_of(from.object + ((target - from.object) & young)));
    *list = (work_entry){from.copy + offset, target};
    list = (work_entry *)((address)list + (sizeof *list & young));
  }
  return list;
}

// Updates the listed slots whose targets are forwarded, and closes the list up over them.
ALWAYS_INLINE work_entry *drop_forwarded(scav_encoding_kind kind, const scav_filter *filter,
                                         const heap_spaces *spaces, work_entry *list,
                                         const work_entry *end) {
  address young_start = spaces->young.range.start;
  work_entry *kept = list;
  for (; list < end; list++) {
    work_entry entry = *list;
    word header = load_header(entry.object);
    word forwarded = header & HEADER_FORWARDED;
    address target = entry.object + ((forwardee(header) - entry.object) & -forwarded);
    redirect_slot(filter, kind, entry.slot, target);
    if (entry.slot < young_start && (forwarded & (target >= young_start)))
      card_table_mark(&spaces->cards, entry.slot);
    *kept = entry;
    kept += forwarded ^ 1;
  }
  return kept;
}

ALWAYS_INLINE void fill_as(scav_encoding_kind kind, worker *self) {
  wide_copies *batch = &self->promotion.wide;
  const scav_filter filter = self->promotion.filter;
  work_entry *end = self->stack.top;
  for (size_t i = 0; i < batch->count; i++) {
    unfilled_copy from = batch->queue[i];
    size_t bytes = (size_t)shape_form(from.packed) * WORD_BYTES;
    // Knowing a bound on the size, gcc would use a string instruction that is slow to start.
    __asm__("" : "+r"(bytes));
    memcpy(word_at(from.copy), word_at(from.object), bytes);
    end = list_young_slots(kind, &filter, from, end);
  }
  batch->count = 0;
  self->stack.top = drop_forwarded(kind, &filter, &self->heap->spaces, self->stack.top, end);
}

void fill_wide_copies(worker *self) {
  WITH_CONSTANT_ENCODING(self->heap->options.encoding.kind, fill_as, self);
}
