// For a lock whose holder may never let go.
#ifndef CORE_THREAD_TIMED_LOCK_H
#define CORE_THREAD_TIMED_LOCK_H

#include "core/os/threads.h"

#include <time.h>

// By the wall clock, since ThreadSanitizer does not know pthread_mutex_clocklock.
static inline bool lock_within(pthread_mutex_t *lock, uint64_t ns) {
  struct timespec now;
  (void)clock_gettime(CLOCK_REALTIME, &now);
  struct timespec deadline = os_timespec((uint64_t)now.tv_nsec + ns);
  deadline.tv_sec += now.tv_sec;
  return pthread_mutex_timedlock(lock, &deadline) == 0;
}

#endif
