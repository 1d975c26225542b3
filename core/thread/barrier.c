// The write barriers that are not inline.
#include "core/heap.h"

#include <scav/barrier.h>

void scav_barrier_range(scav_thread *thread, const void *first_slot, size_t count) {
  if (!scav_has_card(thread, (address)first_slot)) return;
  const scav_slot *slots = first_slot;
  // Reading the slots, which are still in the cache, keeps old-to-old copies out of the next pause.
  for (size_t i = 0; i < count; i++) scav_barrier(thread, &slots[i], LOAD_RELAXED(&slots[i]));
}

void scav_barrier_object(scav_thread *thread, const void *pointer) {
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
