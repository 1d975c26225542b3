// Taking a mutex that is held only for moments.
#ifndef CORE_OS_LOCK_H
#define CORE_OS_LOCK_H

#include "core/os/clock.h"

#include <pthread.h>

enum { FIRST_LOCK_WAIT_NS = 1000, LAST_LOCK_WAIT_NS = 16000 };

// Going to sleep on such a mutex costs both threads a system call, and trying again at once moves
// its line to and fro. So a thread that finds it taken keeps away for a while, and sleeps only if
// that does not help.
static inline void os_lock_briefly(pthread_mutex_t *lock) {
  for (uint64_t wait_ns = FIRST_LOCK_WAIT_NS; wait_ns <= LAST_LOCK_WAIT_NS; wait_ns *= 2) {
    if (LIKELY(pthread_mutex_trylock(lock) == 0)) return;
    for (uint64_t end_ns = os_now_ns() + wait_ns; os_now_ns() < end_ns;) os_relax();
  }
  pthread_mutex_lock(lock);
}

#endif
