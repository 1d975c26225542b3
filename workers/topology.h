// The processors that this process may use, and how near they are to each other.
//
// Each worker has a home processor: one on every core first, then their hyperthreads, wrapping
// around when there are more workers. A loaded topology never changes, so any thread may ask it.
#ifndef WORKERS_TOPOLOGY_H
#define WORKERS_TOPOLOGY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct topology topology;

// Returns NULL on failure. It allocates and takes milliseconds, so load late and outside pauses.
topology *topology_load(void);

// The same, with the cgroup read under `root` (see core/os/limits.h).
topology *topology_load_under(const char *root);

// Accepts NULL.
void topology_destroy(topology *machine);

// At least 1, and within the affinity mask and the cgroup's CPU quota.
size_t topology_processors(const topology *machine);

// As many, or fewer on a large machine.
size_t topology_default_workers(const topology *machine);

// The size of the last-level data cache of the first usable processor, or 0 if it is unknown.
size_t topology_cache_bytes(const topology *machine);

// Fills `victims` with the other worker_count - 1 workers, nearest first.
void topology_steal_order(const topology *machine, size_t worker, size_t worker_count,
                          uint16_t *victims);

// Lets the calling thread run on every usable processor.
bool topology_unbind(const topology *machine);

// Binds the calling thread to the home of `worker`.
bool topology_bind(const topology *machine, size_t worker);

#endif
