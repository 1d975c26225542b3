#include "tests/stress/compiled.h"

static uintptr_t *word_of(scav_thread *thread, uint32_t offset) {
  return (uintptr_t *)((char *)thread + offset);
}

void *compiled_try_alloc(scav_thread *thread, scav_type type, size_t length) {
  scav_jit_descriptor jit = scav_jit_describe(thread);
  scav_jit_allocation plan = scav_jit_describe_allocation(type, length);
  uintptr_t start = *word_of(thread, jit.top_offset);
  if (plan.bytes == 0 || start + plan.bytes > *word_of(thread, jit.end_offset)) return NULL;
  *word_of(thread, jit.top_offset) = start + plan.bytes;
  uint64_t *object = (uint64_t *)(start + plan.object_offset);
  if (plan.object_offset > jit.header_bytes) object[-2] = plan.size_word;
  object[-1] = plan.header;
  return object;
}

// Relaxed, as in scav_mark_card.
static void mark(uintptr_t table, uintptr_t index, uint32_t dirty) {
  __atomic_store_n((uint8_t *)(table + index), (uint8_t)dirty, __ATOMIC_RELAXED);
}

void compiled_barrier(scav_thread *thread, const scav_value *slot) {
  scav_jit_descriptor jit = scav_jit_describe(thread);
  uintptr_t at = (uintptr_t)slot;
  if (at - jit.carded_start >= jit.carded_size ||
      (*slot & jit.address_mask) - jit.target_start >= jit.target_size)
    return;
  mark(*word_of(thread, jit.cards_offset), at >> jit.card_shift, jit.dirty_card);
  mark(*word_of(thread, jit.card_summary_offset), at >> jit.card_summary_shift, jit.dirty_card);
}

void compiled_poll(scav_thread *thread) {
  const uint32_t *flag = (const uint32_t *)((char *)thread + scav_jit_describe(thread).poll_offset);
  // Relaxed, as in scav_stop_pending.
  if (__atomic_load_n(flag, __ATOMIC_RELAXED) != 0) scav_safepoint(thread);
}
