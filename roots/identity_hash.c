// An identity hash lies in the object's header, or in its monitor while it has one.
#include "core/error.h"
#include "roots/identity_table.h"

static uint32_t draw_hash(mutator *thread) {
  uint64_t random = next_random(&thread->hash_state) >> 32;
  return 1 + (uint32_t)(random * (FIRST_MONITOR_FIELD - 1) >> 32);
}

NOINLINE static uint32_t hash_in_monitor(mutator *thread, void *object, uint32_t field) {
  if (is_outside_heap(&thread->head, object))
    fatal("scav_identity_hash was given %p, an object of another heap", object);
  uint32_t *place = displaced_hash(thread->head.heap, field);
  uint32_t hash = LOAD_RELAXED(place);
  if (hash) return hash;
  uint32_t drawn = draw_hash(thread);
  return __atomic_compare_exchange_n(place, &hash, drawn, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
             ? drawn
             : hash;
}

uint32_t scav_identity_hash(scav_thread *thread, void *object) {
  mutator_check_running(mutator_from(thread), __func__);
  word header = acquire_header((address)object);
  while (hash_field(header) == 0) {
    word hashed = header | (word)draw_hash(mutator_from(thread)) << HASH_SHIFT;
    // As acquire_header, if it fails.
    if (__atomic_compare_exchange_n(header_of((address)object), &header, hashed, false,
                                    __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE))
      return hash_field(hashed);
  }
  uint32_t field = hash_field(header);
  if (LIKELY(field < FIRST_MONITOR_FIELD)) return field;
  return hash_in_monitor(mutator_from(thread), object, field);
}
