// What the machine and the container allow this process.
//
// `root` is put before every path under /proc and /sys: SYSTEM_ROOT, or a test's mock tree.
#ifndef CORE_OS_LIMITS_H
#define CORE_OS_LIMITS_H

#include <stddef.h>
#include <stdint.h>

#define SYSTEM_ROOT ""
#define NO_LIMIT SIZE_MAX

size_t physical_memory(void);

// The lowest memory limit, in bytes, of this process's cgroup and its ancestors, or NO_LIMIT.
size_t cgroup_memory_limit(const char *root);

// Their lowest CPU quota, rounded up to whole processors, or NO_LIMIT.
size_t cgroup_cpu_limit(const char *root);

// How many more bytes `ulimit -v` lets this process map, or NO_LIMIT.
size_t address_space_left(void);

#endif
