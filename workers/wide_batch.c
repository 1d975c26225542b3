#include "workers/wide_batch.h"

#include "core/heap.h"
#include "workers/worker.h"

ALWAYS_INLINE work_entry *advance_if(work_entry *entry, address mask) {
  return (work_entry *)((address)entry + (sizeof *entry & mask));
}

// Empties the batch, and lists the slots that the filter accepts above the stack's top. Returns the
// list's end.
ALWAYS_INLINE work_entry *list_slots(scav_encoding_kind kind, worker *self, bool copies) {
  wide_batch *batch = &self->wide;
  const scav_filter filter = self->field_visitor.head.filter;
  const wide_struct *last = &batch->structs[batch->count - 1];
  work_entry *end = self->stack.top;
  size_t words = 0;
  for (const wide_struct *each = batch->structs; each <= last; each++) {
    wide_struct from = *each;
    const wide_struct *later = last - each > WIDE_LOOKAHEAD ? each + WIDE_LOOKAHEAD : last;
    prefetch_struct(later->object, later->packed);
    words += shape_form(from.packed);
    if (copies) copy_long(from.copy, from.object, (size_t)shape_form(from.packed) * WORD_BYTES);
    for (uint64_t fields = struct_references(from.packed); fields; fields &= fields - 1) {
      size_t offset = (size_t)WORD_BYTES * lowest_bit(fields);
      scav_value value = *word_at(from.object + offset);
      address accepted = mask_if(scav_filter_accepts_as(&filter, kind, value));
      address target = scav_decode_as(&filter, kind, value);
      if (copies) __builtin_prefetch(header_of(from.object + ((target - from.object) & accepted)));
      *end = (work_entry){from.copy + offset, target};
      end = advance_if(end, accepted);
    }
  }
  batch->count = 0;
  self->stack.prefetch.batched_words += words;
  return end;
}

// Updates the listed slots whose targets are forwarded, and closes the list up over them.
ALWAYS_INLINE void scavenge_as(scav_encoding_kind kind, worker *self) {
  const work_entry *end = list_slots(kind, self, true);
  const scav_filter filter = self->promotion.filter;
  address young_start = self->promotion.young_start;
  work_entry *kept = self->stack.top;
  for (const work_entry *listed = kept; listed < end; listed++) {
    work_entry entry = *listed;
    word header = load_header(entry.object);
    word forwarded = header & HEADER_FORWARDED;
    address target = entry.object + ((forwardee(header) - entry.object) & -forwarded);
    redirect_slot(&filter, kind, entry.slot, target);
    if (entry.slot < young_start && (forwarded & (target >= young_start)))
      card_table_mark(&self->heap->spaces.cards, entry.slot);
    *kept = entry;
    kept += forwarded ^ 1;
  }
  self->stack.top = kept;
}

ALWAYS_INLINE void mark_as(scav_encoding_kind kind, worker *self) {
  const work_entry *end = list_slots(kind, self, false);
  const mark_bitmap marks = self->heap->spaces.marks;
  work_entry *kept = self->stack.top;
  for (const work_entry *listed = kept; listed < end; listed++) {
    address target = listed->object;
    kept->object = target;
    kept = advance_if(kept, mask_if(!is_marked(&marks, target - WORD_BYTES)));
  }
  self->stack.top = kept;
}

void scavenge_wide_batch(worker *self) {
  WITH_CONSTANT_ENCODING(self->heap->options.encoding.kind, scavenge_as, self);
}

void mark_wide_batch(worker *self) {
  WITH_CONSTANT_ENCODING(self->heap->options.encoding.kind, mark_as, self);
}
