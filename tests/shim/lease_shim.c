#include "tests/shim/lease_shim.h"

#include "workers/block_lease.h"

#include <stdlib.h>

struct shim_leases {
  lease_table table;
  block_lease workers[SHIM_LEASE_WORKERS];
};

static address block_at(size_t index) { return (index + 1) * BLOCK_BYTES; }

shim_leases *shim_leases_create(void) {
  shim_leases *leases = malloc(sizeof *leases);
  if (!leases ||
      !lease_table_init(&leases->table, (extent){block_at(0), block_at(SHIM_LEASE_BLOCKS)}))
    abort();
  for (size_t i = 0; i < SHIM_LEASE_WORKERS; i++) lease_init(&leases->workers[i], leases->table);
  return leases;
}

void shim_leases_destroy(shim_leases *leases) {
  side_table_destroy(&leases->table.states);
  free(leases);
}

void shim_lease_resume(shim_leases *leases, size_t worker) {
  lease_poll(&leases->workers[worker]);
  lease_resume(&leases->workers[worker]);
}

void shim_lease_pause(shim_leases *leases, size_t worker) { lease_pause(&leases->workers[worker]); }

void shim_lease_end(shim_leases *leases, size_t worker) { lease_end(&leases->workers[worker]); }

bool shim_lease_enter(shim_leases *leases, size_t worker, size_t block) {
  block_lease *lease = &leases->workers[worker];
  block_access access = NO_ACCESS;
  while ((access = lease_access(lease, block_at(block))) == NO_ACCESS)
    lease_enter_block(lease, block_at(block));
  return access == LEASED_ACCESS;
}

bool shim_lease_is_wanted(const shim_leases *leases, size_t block) {
  return (LOAD_RELAXED(lease_state(&leases->workers[0], block_at(block))) & BLOCK_SHARED) != 0;
}
