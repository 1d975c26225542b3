// A lock that exit takes in order to complete the outputs.
//
// A signal handler may call exit, and its thread then never lets go of what it holds: this lock, or
// one that the holder of this one needs. So exit does not wait for its own thread, and waits for
// others only while they run, or for two seconds in all of their sleeping.
#ifndef CORE_TELEMETRY_EXIT_LOCK_H
#define CORE_TELEMETRY_EXIT_LOCK_H

#include "core/base.h"

#include <pthread.h>
#include <sys/types.h>

typedef struct exit_lock {
  pthread_mutex_t mutex;
  pid_t holder; // Or zero. Atomic, and relaxed: it only guides the wait.
} exit_lock;

#define EXIT_LOCK_INITIALIZER                                                                      \
  { .mutex = PTHREAD_MUTEX_INITIALIZER }

// Fails only on the thread that is in exit.
bool exit_lock_take(exit_lock *lock);
void exit_lock_release(exit_lock *lock);

// Meanwhile the thread must not call malloc either, which the signal may have interrupted.
void set_thread_in_exit(bool in_exit);
bool thread_is_in_exit(void);

#endif
