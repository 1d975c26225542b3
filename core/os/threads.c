#include "core/os/threads.h"

#include "core/os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

sigset_t os_defer_signals(void) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  return previous;
}

void os_restore_signals(const sigset_t *mask) { pthread_sigmask(SIG_SETMASK, mask, NULL); }

extent os_thread_stack(void) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return (extent){0};
  void *start = NULL;
  size_t bytes = 0;
  pthread_attr_getstack(&attributes, &start, &bytes);
  pthread_attr_destroy(&attributes);
  return (extent){(address)start, (address)start + bytes};
}

uint64_t os_thread_processor_ns(pthread_t thread) {
  clockid_t clock = 0;
  struct timespec used = {0};
  if (pthread_getcpuclockid(thread, &clock) == 0) (void)clock_gettime(clock, &used);
  return (uint64_t)used.tv_sec * 1000000000U + (uint64_t)used.tv_nsec;
}

bool os_thread_is_ready(pid_t id) {
  char path[48];
  (void)snprintf(path, sizeof path, "/proc/self/task/%d/stat", (int)id);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  char line[64] = {0}; // "id (name) state ...", where the name may hold brackets.
  const char *name_end = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
  close(file);
  return name_end && (name_end[2] == 'R' || name_end[2] == 'D');
}

void os_sleep(uint64_t ns) {
  struct timespec end = os_timespec(os_now_ns() + ns);
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL) == EINTR) continue;
}
