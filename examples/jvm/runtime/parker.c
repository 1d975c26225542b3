#include "runtime/parker.h"

#include <time.h>

void parker_create(parker *p) {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&p->woken, &attributes);
  pthread_condattr_destroy(&attributes);
  pthread_mutex_init(&p->lock, NULL);
}

void parker_destroy(parker *p) {
  pthread_cond_destroy(&p->woken);
  pthread_mutex_destroy(&p->lock);
}

static struct timespec time_after(int64_t millis) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  int64_t nanos = now.tv_nsec + millis % 1000 * 1000000;
  return (struct timespec){now.tv_sec + millis / 1000 + nanos / 1000000000, nanos % 1000000000};
}

void parker_wait(parker *p, int64_t millis) {
  struct timespec deadline = time_after(millis);
  pthread_mutex_lock(&p->lock);
  for (int timed_out = 0; !p->signalled && !p->interrupted && !timed_out;)
    timed_out = millis != 0 ? pthread_cond_timedwait(&p->woken, &p->lock, &deadline)
                            : pthread_cond_wait(&p->woken, &p->lock);
  pthread_mutex_unlock(&p->lock);
}

static void raise_flag(parker *p, atomic_bool *flag) {
  pthread_mutex_lock(&p->lock);
  *flag = true;
  pthread_mutex_unlock(&p->lock);
  pthread_cond_signal(&p->woken);
}

void parker_signal(parker *p) { raise_flag(p, &p->signalled); }
void parker_interrupt(parker *p) { raise_flag(p, &p->interrupted); }
