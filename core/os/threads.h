// Threads as the system sees them.
#ifndef CORE_OS_THREADS_H
#define CORE_OS_THREADS_H

#include "core/base.h"

#include <pthread.h>
#include <signal.h>

// Blocks the signals that are meant for the VM's threads, so that a thread started now never takes
// one. Faults stay open, for the VM's crash handler. Returns the mask to restore.
sigset_t os_defer_signals(void);
void os_restore_signals(const sigset_t *mask);

// The calling thread's machine stack, or nothing if that cannot be learnt.
extent os_thread_stack(void);

uint64_t os_thread_processor_ns(pthread_t thread);

// Whether the thread with this id is running, or lacks only a processor or the disk.
bool os_thread_is_ready(pid_t id);

// Lasts that long whatever signals arrive. A cancellation point.
void os_sleep(uint64_t ns);

static inline struct timespec os_timespec(uint64_t ns) {
  return (struct timespec){(time_t)(ns / 1000000000U), (long)(ns % 1000000000U)};
}

#endif
