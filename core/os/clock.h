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

// Tells the processor that this is a wait.
static inline void os_relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

// One step of a wait that cannot sleep. After the first few it offers the processor, since the
// thread that it waits for may need this very one. A wait that can sleep should do that instead:
// a yield can hand another process a whole time slice, where a wake-up would preempt it.
static inline void os_spin(unsigned step) {
  if (step < 1024) {
    os_relax();
  } else {
    os_yield();
  }
}

#endif
