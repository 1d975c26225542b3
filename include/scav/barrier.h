// Write barriers. Every store of a reference into a heap object needs one, with no safepoint
// between the two, unless the object is new or the heap is full_only. All are harmless on a slot
// outside the heap.
//
// A barrier orders nothing. If another thread may read the slot with no lock between, as in a
// language that allows races, store with __ATOMIC_RELEASE, call scav_barrier, and load with
// __ATOMIC_ACQUIRE. Or on AArch64 that thread could see a new object before its header.
#ifndef SCAV_BARRIER_H
#define SCAV_BARRIER_H

#include <scav/macros.h>
#include <scav/thread.h>

SCAV_BEGIN_DECLS

enum { SCAV_CARD_SHIFT = 7, SCAV_CARD_SUMMARY_SHIFT = 18 };

// Whether `at` lies in a space that has cards.
SCAV_INLINE bool scav_has_card(const scav_thread *thread, uintptr_t at) {
  return SCAV_UNLIKELY(at < thread->young_start) && at >= thread->heap_start;
}

// False only if `value` cannot refer to a young object.
SCAV_INLINE bool scav_may_be_young(const scav_thread *thread, scav_value value) {
  return (value & thread->address_mask) - thread->target_start < thread->target_size;
}

// Dirties the card of `at`, given the two biased tables.
SCAV_INLINE void scav_mark_card(uintptr_t cards, uintptr_t card_summary, uintptr_t at) {
  uint8_t *summary = (uint8_t *)(card_summary + (at >> SCAV_CARD_SUMMARY_SHIFT));
  // Relaxed: marks are read only after the writer has stopped, which orders them.
  __atomic_store_n((uint8_t *)(cards + (at >> SCAV_CARD_SHIFT)), 1, __ATOMIC_RELAXED);
  // Threads share summary lines, so write one only to change it.
  if (__atomic_load_n(summary, __ATOMIC_RELAXED) == 0)
    __atomic_store_n(summary, 1, __ATOMIC_RELAXED);
}

// The barrier alone, for `value` stored into `slot` by other means.
SCAV_INLINE void scav_barrier(scav_thread *thread, const void *slot, scav_value value) {
  uintptr_t at = (uintptr_t)slot;
  // One comparison each settles a young slot, and a value that is old or null.
  if (at >= thread->young_start || value < thread->target_start) return;
  if (SCAV_UNLIKELY(at < thread->heap_start)) return;
  // Whoever dirtied the card sees to its summary. Not writing it again lets threads share its line.
  const uint8_t *card = (const uint8_t *)(thread->cards + (at >> SCAV_CARD_SHIFT));
  if (SCAV_UNLIKELY(__atomic_load_n(card, __ATOMIC_RELAXED) == 0) &&
      scav_may_be_young(thread, value))
    scav_mark_card(thread->cards, thread->card_summary, at);
}

// A relaxed atomic store, with its barrier. If computing `value` can collect, do that before
// taking the slot's address; SCAV_SET does.
SCAV_INLINE void scav_store(scav_thread *thread, void *slot, scav_value value) {
  __atomic_store_n((scav_slot *)slot, value, __ATOMIC_RELAXED);
  scav_barrier(thread, slot, value);
}

// Sequentially consistent. On failure `*expected` receives the value that was found.
SCAV_INLINE bool scav_compare_exchange(scav_thread *thread, void *slot, scav_value *expected,
                                       scav_value value) {
  if (!__atomic_compare_exchange_n((scav_slot *)slot, expected, value, false, __ATOMIC_SEQ_CST,
                                   __ATOMIC_SEQ_CST))
    return false;
  scav_barrier(thread, slot, value);
  return true;
}

// Sequentially consistent. Returns the old value.
SCAV_INLINE scav_value scav_exchange(scav_thread *thread, void *slot, scav_value value) {
  scav_value old = __atomic_exchange_n((scav_slot *)slot, value, __ATOMIC_SEQ_CST);
  scav_barrier(thread, slot, value);
  return old;
}

// The barrier for `count` adjacent slots of one object, after memmove or the like.
SCAV_API void scav_barrier_range(scav_thread *thread, const void *first_slot, size_t count);

// The barrier for every slot of `object`, including a custom object's slots outside the heap.
SCAV_API void scav_barrier_object(scav_thread *thread, const void *object);

// object->field = value, type-checked. `value` is evaluated first, so it may allocate as long as
// `object` is a rooted variable.
#define SCAV_SET(thread, object, field, value) SCAV_ASSIGN(thread, (object)->field, value)

// The same for any lvalue, such as an array element.
#define SCAV_ASSIGN(thread, lvalue, value)                                                         \
  do {                                                                                             \
    __typeof__(lvalue) scav_stored_ = (value);                                                     \
    (void)SCAV_CHECK_SLOT_(scav_stored_);                                                          \
    scav_store(thread, (void *)&(lvalue), (scav_value)scav_stored_);                               \
  } while (0)

SCAV_END_DECLS

#endif
