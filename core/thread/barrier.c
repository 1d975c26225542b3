// The write barriers that are not inline.
#include "core/heap.h"

#include <scav/barrier.h>

// Reading the slots, which are still in the cache, keeps old-to-old copies out of the next pause.
static bool may_hold_young(const scav_thread *thread, address first, address last) {
  for (address slot = first; slot <= last; slot += WORD_BYTES)
    if (scav_may_be_young(thread, LOAD_RELAXED(word_at(slot)))) return true;
  return false;
}

void scav_barrier_range(scav_thread *thread, const void *first_slot, size_t count) {
  mutator_check_running(mutator_from(thread), __func__);
  address slot = (address)first_slot;
  if (!scav_has_card(thread, slot)) return;
  for (address end = slot + count * WORD_BYTES; slot < end;) {
    address last = align_down(slot, CARD_BYTES) + CARD_BYTES - WORD_BYTES;
    const uint8_t *card = (const uint8_t *)(thread->cards + (slot >> SCAV_CARD_SHIFT));
    if (UNLIKELY(LOAD_RELAXED(card) == 0) &&
        may_hold_young(thread, slot, min_size(last, end - WORD_BYTES)))
      scav_mark_card(thread->cards, thread->card_summary, slot);
    slot = last + WORD_BYTES;
  }
}

void scav_barrier_object(scav_thread *thread, const void *pointer) {
  mutator_check_running(mutator_from(thread), __func__);
  address object = (address)pointer;
  if (!scav_has_card(thread, object)) return;
  const type_info *type = type_of(&thread->heap->types, object);
  if (type->layout == SCAV_CUSTOM) {
    scav_mark_card(thread->cards, thread->card_summary, object);
    return;
  }
  for (size_t i = 0; i < type->reference_count; i++)
    scav_barrier_range(thread, word_at(object + type->reference_offsets[i]), 1);
  if (type->layout == SCAV_REFERENCE_ARRAY)
    scav_barrier_range(thread, word_at(object + type->fixed_bytes), object_length(object));
}
