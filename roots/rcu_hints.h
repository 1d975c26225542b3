// Hints in front of an RCU table: a flat array that leads from a hash straight to its entry.
//
// liburcu reaches an entry through three calls, a bucket and a chain, each a cache miss in a large
// table. A hint costs one load. Hints may be lost, since the table is asked when they fail, but
// never outlast their entry's time in the table. Look-ups do not write, so threads share them well.
#ifndef ROOTS_RCU_HINTS_H
#define ROOTS_RCU_HINTS_H

#include "core/vector.h"

// A hint is an entry's address below the low bits of its hash. It lies in one of HINT_PROBES
// places, from the one that the high bits name.
enum { HINT_PROBES = 4, HINT_TAG_SHIFT = 48, HINT_SHIFT_MASK = 63 };

// Zeroed, it has no array.
typedef struct rcu_hints {
  address current; // The array, plus the shift that makes an index of a hash, to be read as one.
  vector outgrown; // Likewise. A reader may linger in one, so only their pages are given back.
} rcu_hints;

// The first place for `hash`, or NULL if there is no array.
static inline word *rcu_hints_for(const rcu_hints *hints, uint64_t hash) {
  // Pairs with the release in rcu_hints_resize.
  address current = __atomic_load_n(&hints->current, __ATOMIC_ACQUIRE);
  if (UNLIKELY(!current)) return NULL;
  return word_at(current & ~(address)HINT_SHIFT_MASK) + (hash >> (current & HINT_SHIFT_MASK));
}

// The entry that the hint at `place` suggests for `hash`, or NULL.
static inline void *rcu_hint_read(const word *place, uint64_t hash) {
  // Pairs with the release in rcu_hints_add.
  word hint = __atomic_load_n(place, __ATOMIC_ACQUIRE) ^ (hash << HINT_TAG_SHIFT);
  return hint >> HINT_TAG_SHIFT ? NULL : (void *)hint;
}

// Any number of threads may add while one calls the others.
void rcu_hints_add(rcu_hints *hints, uint64_t hash, const void *entry);
void rcu_hints_remove(rcu_hints *hints, uint64_t hash, const void *entry);

// `places` is a power of two. Without memory the hints stay as they are.
void rcu_hints_resize(rcu_hints *hints, size_t places, uint64_t (*hash_of)(const void *entry));

void rcu_hints_destroy(rcu_hints *hints);

#endif
