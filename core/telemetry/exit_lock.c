#include "core/telemetry/exit_lock.h"

#include "core/thread/timed_lock.h"

#include <unistd.h>

enum { LOOK_NS = 10000000, LOOKS_AT_SLEEPERS = 200 };

static pid_t exiting_thread; // Atomic, and relaxed: no other thread can find its own id here.
static unsigned looks_at_sleepers;

void set_thread_in_exit(bool in_exit) { STORE_RELAXED(&exiting_thread, in_exit ? gettid() : 0); }

bool thread_is_in_exit(void) {
  pid_t exiting = LOAD_RELAXED(&exiting_thread);
  return exiting && exiting == gettid();
}

// Time spent waiting for a processor is not held against the holder.
static bool take_in_exit(exit_lock *lock) {
  while (!lock_within(&lock->mutex, LOOK_NS)) {
    pid_t holder = LOAD_RELAXED(&lock->holder);
    if (holder == gettid()) return false;
    if (!os_thread_is_ready(holder) && ++looks_at_sleepers >= LOOKS_AT_SLEEPERS) return false;
  }
  return true;
}

bool exit_lock_take(exit_lock *lock) {
  if (!thread_is_in_exit()) {
    pthread_mutex_lock(&lock->mutex);
  } else if (!take_in_exit(lock)) {
    return false;
  }
  STORE_RELAXED(&lock->holder, gettid());
  return true;
}

void exit_lock_release(exit_lock *lock) {
  STORE_RELAXED(&lock->holder, 0);
  pthread_mutex_unlock(&lock->mutex);
}
