// Leases let parallel workers claim most objects with plain stores.
//
// A compare-and-swap costs more than copying a small object. But a worker that walks a structure
// in the order that it was allocated has each block of from-space to itself for a while. It leases
// the block, and its hot loop claims there as if it were alone. Any other claim is a
// compare-and-swap, in the worker's own block or in one that is shared. A block stays shared until
// the scavenge ends:
//
//   unused <-> leased -> leased and shared -> shared <- unused
//
// Whoever wants a leased block sets its shared bit, ends its own lease, and waits. The holder looks
// each time that it resumes claiming. But it may be in a callback that needs a lock of the VM's,
// which the waiter holds; so a lease that is paused for long is broken.
#ifndef WORKERS_BLOCK_LEASE_H
#define WORKERS_BLOCK_LEASE_H

#include "core/space/side_table.h"

// A block's state is the address of its holder's block_lease, or zero, and this bit.
enum { BLOCK_SHARED = 1 };

typedef struct lease_table {
  side_table states; // Zero outside a scavenge.
  unsigned per_poll; // How many leases a worker may take between polls.
} lease_table;

bool lease_table_init(lease_table *table, extent young);

// One worker's view of the leases.
typedef struct block_lease {
  lease_table table;
  address block; // That this worker holds, or zero.
  word *state;   // Of that block; `own_state` if there is none.
  word own_state;
  uint64_t shared_writes;
  unsigned taken;  // Leases since the last poll.
  bool claiming;   // With plain stores, if it has a block.
  bool has_shared; // Some state is no longer zero.
} block_lease;

void lease_init(block_lease *lease, lease_table table);

ALWAYS_INLINE word *lease_state(const block_lease *lease, address at) {
  return SIDE_ENTRY(word, lease->table.states, BLOCK_SHIFT, at);
}

ALWAYS_INLINE bool lease_covers(const block_lease *lease, address object) {
  return object - lease->block < BLOCK_BYTES;
}

ALWAYS_INLINE bool block_is_shared(const block_lease *lease, address object) {
  // Acquire: pairs with the end of a lease, so that its holder's claims are seen.
  return __atomic_load_n(lease_state(lease, object), __ATOMIC_ACQUIRE) == BLOCK_SHARED;
}

// Returns once the block of `object` is leased by this worker, or shared.
void lease_enter_block(block_lease *lease, address object);

// Returns once a compare-and-swap may claim `object`.
void lease_share_block(block_lease *lease, address object);

void lease_end(block_lease *lease);

// Plain claims go between these two.
ALWAYS_INLINE void lease_resume(block_lease *lease) {
  STORE_RELAXED(&lease->claiming, true);
  // The fence that orders these two is paid for by break_if_paused.
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (UNLIKELY(LOAD_RELAXED(lease->state) & BLOCK_SHARED)) lease_end(lease);
}

ALWAYS_INLINE void lease_pause(block_lease *lease) {
  __atomic_store_n(&lease->claiming, false, __ATOMIC_RELEASE); // Pairs with break_if_paused.
}

// After a scavenge, whose from-space lay in `range`.
void lease_forget_shared(const block_lease *lease, extent range);

#endif
