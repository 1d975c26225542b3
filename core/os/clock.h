// Time, and waiting for short stretches of it.
#ifndef CORE_OS_CLOCK_H
#define CORE_OS_CLOCK_H

#include "core/base.h"

#include <sched.h>
#include <time.h>

static inline uint64_t os_now_ns(void) {
  struct timespec now;
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static inline void os_yield(void) { (void)sched_yield(); }

// One step of a wait for another thread. After the first few it offers the processor, since with
// more threads than cores the other may be waiting for this very one.
static inline void os_spin(unsigned step) {
  if (step >= 128) {
    os_yield();
    return;
  }
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

#endif
