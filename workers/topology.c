#include "workers/topology.h"

#include "core/base.h"
#include "core/os/limits.h"

#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

// Copying is bound by memory bandwidth, which grows more slowly than the number of processors.
enum { UNTAPERED_WORKERS = 8, MOST_DEFAULT_WORKERS = 64 };

struct topology {
  hwloc_topology_t hwloc;
  size_t cpu_quota;
  size_t home_count;
  hwloc_obj_t homes[];
};

// hwloc's variables can name plugins to load, and it obeys them even in a set-uid process.
static bool environment_is_unsafe(void) {
  if (!getauxval(AT_SECURE)) return false;
  for (char **variable = environ; variable && *variable; variable++)
    if (strncmp(*variable, "HWLOC_", strlen("HWLOC_")) == 0) return true;
  return false;
}

// The mask is the union over all threads, so it does not matter which of them loads. hwloc's own
// flag for this gives up when their masks differ.
static bool restrict_to_affinity_mask(hwloc_topology_t hwloc) {
  hwloc_cpuset_t mask = hwloc_bitmap_alloc();
  bool restricted = mask && hwloc_get_cpubind(hwloc, mask, HWLOC_CPUBIND_PROCESS) == 0 &&
                    hwloc_topology_restrict(hwloc, mask, 0) == 0;
  hwloc_bitmap_free(mask);
  return restricted;
}

static bool discover(hwloc_topology_t hwloc) {
  return hwloc_topology_set_flags(hwloc, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING) == 0 &&
         hwloc_topology_load(hwloc) == 0 && restrict_to_affinity_mask(hwloc);
}

static unsigned rank_in_core(hwloc_obj_t processor) {
  return processor->parent->type == HWLOC_OBJ_CORE ? processor->sibling_rank : 0;
}

static topology *assign_homes(hwloc_topology_t hwloc) {
  size_t count = (size_t)hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_PU);
  topology *machine = malloc(sizeof *machine + count * sizeof(hwloc_obj_t));
  if (!machine) return NULL;
  machine->hwloc = hwloc;
  machine->home_count = 0;
  hwloc_obj_t first = hwloc_get_obj_by_type(hwloc, HWLOC_OBJ_PU, 0);
  for (unsigned rank = 0; machine->home_count < count; rank++)
    for (hwloc_obj_t processor = first; processor; processor = processor->next_cousin)
      if (rank_in_core(processor) == rank) machine->homes[machine->home_count++] = processor;
  return machine;
}

topology *topology_load_under(const char *root) {
  hwloc_topology_t hwloc = NULL;
  if (environment_is_unsafe() || hwloc_topology_init(&hwloc) != 0) return NULL;
  topology *machine = discover(hwloc) ? assign_homes(hwloc) : NULL;
  if (machine)
    machine->cpu_quota = cgroup_cpu_limit(root);
  else
    hwloc_topology_destroy(hwloc);
  return machine;
}

topology *topology_load(void) { return topology_load_under(SYSTEM_ROOT); }

void topology_destroy(topology *machine) {
  if (!machine) return;
  hwloc_topology_destroy(machine->hwloc);
  free(machine);
}

size_t topology_processors(const topology *machine) {
  return min_size(machine->cpu_quota, machine->home_count);
}

size_t topology_default_workers(const topology *machine) {
  size_t usable = topology_processors(machine);
  if (usable <= UNTAPERED_WORKERS) return usable;
  size_t tapered = UNTAPERED_WORKERS + (usable - UNTAPERED_WORKERS) / 2;
  return min_size(tapered, MOST_DEFAULT_WORKERS);
}

static hwloc_obj_t home_of(const topology *machine, size_t worker) {
  return machine->homes[worker % machine->home_count];
}

size_t topology_cache_bytes(const topology *machine) {
  size_t bytes = 0;
  for (hwloc_obj_t level = home_of(machine, 0); level; level = level->parent)
    if (hwloc_obj_type_is_dcache(level->type)) bytes = level->attr->cache.size;
  return bytes;
}

void topology_steal_order(const topology *machine, size_t worker, size_t worker_count,
                          uint16_t *victims) {
  hwloc_obj_t home = home_of(machine, worker);
  for (hwloc_obj_t shared = home; shared; shared = shared->parent) {
    // Each thief starts just past itself, so that equally near ones do not pick the same victim.
    for (size_t step = 1; step < worker_count; step++) {
      size_t victim = (worker + step) % worker_count;
      if (hwloc_get_common_ancestor_obj(machine->hwloc, home, home_of(machine, victim)) == shared)
        *victims++ = (uint16_t)victim;
    }
  }
}

// A helper starts inside a pause, and hwloc's own call for this crashes if malloc fails.
static bool confine_thread(const topology *machine, hwloc_const_cpuset_t processors) {
  if (!hwloc_topology_is_thissystem(machine->hwloc)) return true;
  cpu_set_t mask[8]; // Linux allows 8192 processors.
  hwloc_cpuset_to_glibc_sched_affinity(machine->hwloc, processors, mask, sizeof mask);
  return sched_setaffinity(0, sizeof mask, mask) == 0;
}

bool topology_unbind(const topology *machine) {
  hwloc_const_cpuset_t usable = hwloc_topology_get_topology_cpuset(machine->hwloc);
  return confine_thread(machine, usable);
}

bool topology_bind(const topology *machine, size_t worker) {
  hwloc_const_cpuset_t home = home_of(machine, worker)->cpuset;
  return confine_thread(machine, home);
}
