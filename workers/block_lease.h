// Leases let parallel workers claim most objects with plain stores.
//
// A compare-and-swap costs more than copying a small object. But a worker that walks a structure
// in one or a few streams has their blocks of from-space to itself for a while. It leases those
// blocks, and its hot loop claims there as if it were alone. Any other claim is a compare-and-swap,
// in one of the worker's own blocks or in one that is shared. A block stays shared until the
// scavenge ends:
//
//   unused <-> leased -> leased and shared -> shared <- unused
//
// Whoever wants a leased block sets its shared bit, and waits. The holder gives such blocks up at
// each poll, and while it waits itself. But it may be in a callback that needs a lock of the VM's,
// which the waiter holds; so a lease that is paused for long is broken.
#ifndef WORKERS_BLOCK_LEASE_H
#define WORKERS_BLOCK_LEASE_H

#include "core/space/side_table.h"

// A block's state is the address of its holder's block_lease, or zero, and this bit.
enum { BLOCK_SHARED = 1 };

enum { LEASES_HELD = 8 };

typedef struct lease_table {
  side_table states;    // Zero outside a scavenge.
  unsigned most_credit; // How many leases a worker may take in a row.
} lease_table;

bool lease_table_init(lease_table *table, extent young);

// One worker's view of the leases.
typedef struct block_lease {
  lease_table table;
  word *held[LEASES_HELD]; // The states of its blocks, or NULL.
  size_t taken;            // Since it last held none. A new lease replaces the oldest.
  unsigned credit;         // How many more it may take; polls add to this.
  uint64_t shared_writes;
  bool claiming;   // With plain stores, in the blocks that it holds.
  bool has_shared; // Some state is no longer zero.
} block_lease;

void lease_init(block_lease *lease, lease_table table);

ALWAYS_INLINE word *lease_state(const block_lease *lease, address at) {
  return SIDE_ENTRY(word, lease->table.states, BLOCK_SHIFT, at);
}

// How a worker may claim an object.
typedef enum block_access { LEASED_ACCESS, SHARED_ACCESS, NO_ACCESS } block_access;

ALWAYS_INLINE block_access lease_access(const block_lease *lease, address object) {
  // Acquire: pairs with the end of a lease, so that its holder's claims are seen.
  word state = __atomic_load_n(lease_state(lease, object), __ATOMIC_ACQUIRE);
  if (state == (address)lease) return LEASED_ACCESS;
  return LIKELY(state == BLOCK_SHARED) ? SHARED_ACCESS : NO_ACCESS;
}

// Given no access to the block of `object`, returns once it is leased by this worker, or shared.
void lease_enter_block(block_lease *lease, address object);

// Returns once a compare-and-swap may claim `object`.
void lease_share_block(block_lease *lease, address object);

// Gives up the blocks that others wait for, and earns credit.
void lease_poll(block_lease *lease);

// Gives up every block.
void lease_end(block_lease *lease);

// Plain claims go between these two.
ALWAYS_INLINE void lease_resume(block_lease *lease) {
  STORE_RELAXED(&lease->claiming, true);
  // The fence that orders this before lease_access is paid for by break_if_paused.
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

ALWAYS_INLINE void lease_pause(block_lease *lease) {
  __atomic_store_n(&lease->claiming, false, __ATOMIC_RELEASE); // Pairs with break_if_paused.
}

// After a scavenge, whose from-space lay in `range`.
void lease_forget_shared(const block_lease *lease, extent range);

#endif
