#include "workers/block_lease.h"

#include "core/os/clock.h"
#include "core/os/fence.h"

#include <string.h>

enum {
  // A walk that changes blocks more often than this is no stream, and gains nothing by leases.
  LEASES_PER_POLL = 2,
  SPINS_BEFORE_BREAKING = 4096
};

bool lease_table_init(lease_table *table, extent young) {
  // A lease that could not be broken could deadlock.
  table->per_poll = os_can_fence_all_threads() ? LEASES_PER_POLL : 0;
  return side_table_init(&table->states, young, BLOCK_SHIFT, sizeof(word));
}

void lease_init(block_lease *lease, lease_table table) {
  *lease = (block_lease){.table = table, .state = &lease->own_state};
}

static bool try_lease(block_lease *lease, address object) {
  lease_end(lease);
  word *state = lease_state(lease, object);
  word unused = 0;
  lease->shared_writes++;
  // Acquire: as in block_is_shared. Release: a waiter will read `claiming` through the state.
  if (!__atomic_compare_exchange_n(state, &unused, (address)lease, false, __ATOMIC_ACQ_REL,
                                   __ATOMIC_RELAXED))
    return false;
  lease->block = block_around(object).start;
  lease->state = state;
  return true;
}

static void remove_holder(word *state) {
  __atomic_fetch_and(state, BLOCK_SHARED, __ATOMIC_RELEASE); // Pairs with block_is_shared.
}

void lease_end(block_lease *lease) {
  if (!lease->block) return;
  lease->shared_writes++;
  remove_holder(lease->state);
  lease->block = 0;
  lease->state = &lease->own_state;
}

// After the fence, either the holder is seen to be claiming, or it will see the shared bit first.
static void break_if_paused(word *state, const block_lease *holder) {
  if (!LOAD_RELAXED(&holder->claiming) && os_fence_all_threads() &&
      !__atomic_load_n(&holder->claiming, __ATOMIC_ACQUIRE))
    remove_holder(state);
}

void lease_share_block(block_lease *lease, address object) {
  if (lease_covers(lease, object) || block_is_shared(lease, object)) return;
  lease->has_shared = true;
  lease->shared_writes++;
  word *state = lease_state(lease, object);
  // Acquire: as in block_is_shared, and pairs with try_lease.
  address holder = __atomic_fetch_or(state, BLOCK_SHARED, __ATOMIC_ACQUIRE) & ~(word)BLOCK_SHARED;
  if (!holder) return;
  lease_end(lease);
  for (unsigned step = 1; !block_is_shared(lease, object); step++) {
    os_spin(step);
    if (step % SPINS_BEFORE_BREAKING == 0) break_if_paused(state, (const block_lease *)holder);
  }
}

void lease_enter_block(block_lease *lease, address object) {
  if (lease->taken++ >= lease->table.per_poll || !try_lease(lease, object))
    lease_share_block(lease, object);
}

void lease_forget_shared(const block_lease *lease, extent range) {
  if (!lease->has_shared) return;
  extent states = side_table_slice(&lease->table.states, range);
  memset(word_at(states.start), 0, extent_bytes(states));
}
