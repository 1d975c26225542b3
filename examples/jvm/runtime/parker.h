// Where one thread sleeps until another signals or interrupts it.
#ifndef JVM_RUNTIME_PARKER_H
#define JVM_RUNTIME_PARKER_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// The flags are set under the lock, so no wake-up is lost. The owner reads and clears them without.
typedef struct parker {
  pthread_mutex_t lock;
  pthread_cond_t woken;
  atomic_bool signalled;
  atomic_bool interrupted;
} parker;

void parker_create(parker *p);
void parker_destroy(parker *p);

// Waits for either flag, or for `millis` if that is not zero. It clears neither.
void parker_wait(parker *p, int64_t millis);
void parker_signal(parker *p);
void parker_interrupt(parker *p);

#endif
