#include "roots/rcu_hints.h"

#include "core/os/memory.h"

enum { PREFETCH_DISTANCE = 32 };

static extent array_of(address current) {
  if (!current) return (extent){0};
  address start = current & ~(address)HINT_SHIFT_MASK;
  size_t places = (size_t)1 << (64 - (current & HINT_SHIFT_MASK));
  return (extent){start, start + (places + HINT_PROBES) * WORD_BYTES};
}

static void *entry_in(word hint) { return (void *)(hint & (((word)1 << HINT_TAG_SHIFT) - 1)); }

void rcu_hints_add(rcu_hints *hints, uint64_t hash, const void *entry) {
  word *places = rcu_hints_for(hints, hash);
  for (size_t i = 0; places && i < HINT_PROBES; i++) {
    if (LOAD_RELAXED(&places[i]) != 0) continue;
    // Pairs with rcu_hint_read. Two threads may take one place, which only loses a hint.
    __atomic_store_n(&places[i], hash << HINT_TAG_SHIFT | (address)entry, __ATOMIC_RELEASE);
    return;
  }
}

void rcu_hints_remove(rcu_hints *hints, uint64_t hash, const void *entry) {
  word *places = rcu_hints_for(hints, hash);
  for (size_t i = 0; places && i < HINT_PROBES; i++)
    if (rcu_hint_read(&places[i], hash) == entry) STORE_RELAXED(&places[i], 0);
}

void rcu_hints_resize(rcu_hints *hints, size_t places, uint64_t (*hash_of)(const void *entry)) {
  if (!vector_reserve(&hints->outgrown, hints->outgrown.count + 1)) return;
  address memory = (address)os_map((places + HINT_PROBES) * WORD_BYTES);
  if (!memory) return;
  address resized = memory + 64 - highest_bit(places);
  os_advise_huge_pages(array_of(resized), places * WORD_BYTES >= HUGE_PAGE_BYTES);
  extent old = array_of(hints->current);
  hints->outgrown.items[hints->outgrown.count++] = (void *)hints->current;
  // Pairs with rcu_hints_for.
  __atomic_store_n(&hints->current, resized, __ATOMIC_RELEASE);

  for (const word *place = word_at(old.start); place != word_at(old.end); place++) {
    if (word_at(old.end) - place > PREFETCH_DISTANCE)
      __builtin_prefetch(entry_in(LOAD_RELAXED(place + PREFETCH_DISTANCE)));
    // Pairs with the release in rcu_hints_add.
    const void *entry = entry_in(__atomic_load_n(place, __ATOMIC_ACQUIRE));
    if (entry) rcu_hints_add(hints, hash_of(entry), entry);
  }
  os_discard(old);
}

void rcu_hints_destroy(rcu_hints *hints) {
  os_release(array_of(hints->current));
  for (size_t i = 0; i < hints->outgrown.count; i++)
    os_release(array_of((address)hints->outgrown.items[i]));
  vector_destroy(&hints->outgrown);
}
