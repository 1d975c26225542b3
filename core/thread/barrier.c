// The write barriers that are not inline.
#include "core/heap.h"

#include <scav/barrier.h>

// Reading the slots, which are still in the cache, keeps old-to-old copies out of the next pause.
static bool may_hold_young(const scav_thread *thread, address first, address last) {
  for (address slot = first; slot <= last; slot += WORD_BYTES)
    if (scav_may_be_young(thread, LOAD_RELAXED(word_at(slot)))) return true;
  return false;
}

static bool is_dirty(const scav_thread *thread, address slot) {
  return LOAD_RELAXED((const uint8_t *)(thread->cards + (slot >> SCAV_CARD_SHIFT))) != 0;
}

NOINLINE static void mark_range(const scav_thread *thread, address slot, address end) {
  while (slot < end) {
    address last = align_down(slot, CARD_BYTES) + CARD_BYTES - WORD_BYTES;
    if (UNLIKELY(!is_dirty(thread, slot)) &&
        may_hold_young(thread, slot, min_size(last, end - WORD_BYTES)))
      scav_mark_card(thread->cards, thread->card_summary, slot);
    slot = last + WORD_BYTES;
  }
}

ALWAYS_INLINE void barrier_range(const scav_thread *thread, address slot, size_t count) {
  if (slot >= thread->young_start || UNLIKELY(slot < thread->heap_start)) return;
  address end = slot + count * WORD_BYTES;
  // A short range lies in the cards of its ends.
  if (LIKELY(count - 1 < CARD_BYTES / WORD_BYTES && is_dirty(thread, slot) &&
             is_dirty(thread, end - WORD_BYTES)))
    return;
  mark_range(thread, slot, end);
}

void scav_barrier_range(scav_thread *thread, const void *first_slot, size_t count) {
  mutator_check_running(mutator_from(thread), __func__);
  barrier_range(thread, (address)first_slot, count);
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
  for (size_t i = 0; i < type->reference_count; i++) {
    const word *slot = word_at(object + type->reference_offsets[i]);
    scav_barrier(thread, slot, LOAD_RELAXED(slot));
  }
  if (type->layout == SCAV_REFERENCE_ARRAY)
    barrier_range(thread, object + type->fixed_bytes, object_length(object));
}
