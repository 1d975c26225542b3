#include "workers/block_lease.h"

#include "core/os/clock.h"
#include "core/os/fence.h"

#include <string.h>

enum {
  // A walk that changes blocks more often than this is no stream, and gains nothing by leases.
  LEASES_PER_POLL = 2,
  MOST_CREDIT = 2 * LEASES_HELD,
  SPINS_BEFORE_BREAKING = 4096
};

bool lease_table_init(lease_table *table, extent young) {
  // A lease that could not be broken could deadlock.
  table->most_credit = os_can_fence_all_threads() ? MOST_CREDIT : 0;
  return side_table_init(&table->states, young, BLOCK_SHIFT, sizeof(word));
}

void lease_init(block_lease *lease, lease_table table) {
  *lease = (block_lease){.table = table, .credit = table.most_credit};
}

static void remove_holder(word *state) {
  __atomic_fetch_and(state, BLOCK_SHARED, __ATOMIC_RELEASE); // Pairs with lease_access.
}

static void give_up(block_lease *lease, word **held) {
  if (!*held) return;
  lease->shared_writes++;
  remove_holder(*held);
  *held = NULL;
}

static void give_up_wanted(block_lease *lease) {
  for (word **held = lease->held; held < lease->held + LEASES_HELD; held++)
    if (*held && (LOAD_RELAXED(*held) & BLOCK_SHARED)) give_up(lease, held);
}

void lease_poll(block_lease *lease) {
  give_up_wanted(lease);
  lease->credit = (unsigned)min_size(lease->credit + LEASES_PER_POLL, lease->table.most_credit);
}

void lease_end(block_lease *lease) {
  if (lease->taken == 0) return;
  for (size_t i = 0; i < LEASES_HELD; i++) give_up(lease, &lease->held[i]);
  lease->taken = 0;
}

static bool try_lease(block_lease *lease, word *state) {
  if (lease->credit == 0) return false;
  lease->credit--;
  lease->shared_writes++;
  word unused = 0;
  // Acquire: as in lease_access. Release: a waiter will read `claiming` through the state.
  if (!__atomic_compare_exchange_n(state, &unused, (address)lease, false, __ATOMIC_ACQ_REL,
                                   __ATOMIC_RELAXED))
    return false;
  word **held = &lease->held[lease->taken++ % LEASES_HELD];
  give_up(lease, held);
  *held = state;
  return true;
}

// After the fence, either the holder is seen to be claiming, or it will see the shared bit first.
static void break_if_paused(word *state, const block_lease *holder) {
  if (!LOAD_RELAXED(&holder->claiming) && os_fence_all_threads() &&
      !__atomic_load_n(&holder->claiming, __ATOMIC_ACQUIRE))
    remove_holder(state);
}

void lease_share_block(block_lease *lease, address object) {
  if (lease_access(lease, object) != NO_ACCESS) return;
  lease->has_shared = true;
  lease->shared_writes++;
  word *state = lease_state(lease, object);
  // Acquire: as in lease_access, and pairs with try_lease.
  address holder = __atomic_fetch_or(state, BLOCK_SHARED, __ATOMIC_ACQUIRE) & ~(word)BLOCK_SHARED;
  for (unsigned step = 1; holder && lease_access(lease, object) != SHARED_ACCESS; step++) {
    give_up_wanted(lease);
    os_spin(step);
    if (step % SPINS_BEFORE_BREAKING == 0) break_if_paused(state, (const block_lease *)holder);
  }
}

void lease_enter_block(block_lease *lease, address object) {
  if (!try_lease(lease, lease_state(lease, object))) lease_share_block(lease, object);
}

void lease_forget_shared(const block_lease *lease, extent range) {
  if (!lease->has_shared) return;
  extent states = side_table_slice(&lease->table.states, range);
  memset(word_at(states.start), 0, extent_bytes(states));
}
