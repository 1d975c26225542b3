// Leases over a range of addresses that is never touched. Each worker belongs to one thread.
#ifndef TESTS_SHIM_LEASE_SHIM_H
#define TESTS_SHIM_LEASE_SHIM_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

enum { SHIM_LEASE_WORKERS = 4, SHIM_LEASE_BLOCKS = 512 };

typedef struct shim_leases shim_leases;
shim_leases *shim_leases_create(void);
void shim_leases_destroy(shim_leases *leases);

// Starts claiming, as after a poll.
void shim_lease_resume(shim_leases *leases, size_t worker);
void shim_lease_pause(shim_leases *leases, size_t worker);
void shim_lease_end(shim_leases *leases, size_t worker);

// Returns once the worker may claim in the block: true if with plain stores.
bool shim_lease_enter(shim_leases *leases, size_t worker, size_t block);

// Whether any worker has asked to share the block.
bool shim_lease_is_wanted(const shim_leases *leases, size_t block);

SCAV_END_DECLS

#endif
