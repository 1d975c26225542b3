// A fence that the rare side of a race pays for, so that the common side needs none.
#ifndef CORE_OS_FENCE_H
#define CORE_OS_FENCE_H

#include <linux/membarrier.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

// A sandbox may forbid the call.
static inline bool os_can_fence_all_threads(void) {
  long commands = syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0);
  return commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED);
}

// Returns true once every thread of the process has passed a full fence. The first call in a
// process takes some milliseconds.
static inline bool os_fence_all_threads(void) {
  return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
         syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0;
}

#endif
