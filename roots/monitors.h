// The synchronizer kind: from objects to the VM's monitor records.
//
// While an object of the heap has a monitor, the hash field of its header holds the number of that
// entry, and the entry holds the hash. So a look-up costs one load beyond the header, and making a
// monitor one compare-and-swap. The pause that drops a monitor puts the hash back.
#ifndef ROOTS_MONITORS_H
#define ROOTS_MONITORS_H

#include "roots/slot_store.h"

// A hash field from here up is this plus an entry's number. No hash is so large.
enum { FIRST_MONITOR_FIELD = HASH_MASK - (SLOT_NUMBERS - 1) };

void *monitors_create(scav_heap *heap);
void monitors_destroy(void *opaque);

// Pairs with the release that gives the object a monitor.
static inline word acquire_header(address object) {
  return __atomic_load_n(header_of(object), __ATOMIC_ACQUIRE);
}

static inline uint32_t hash_field(word header) { return (header >> HASH_SHIFT) & HASH_MASK; }

// Where the hash is kept of an object with this hash field, which names a monitor. Zero means none
// yet. Access is relaxed: a hash guards nothing.
uint32_t *displaced_hash(const scav_heap *heap, uint32_t field);

#endif
