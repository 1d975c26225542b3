// A VM may cancel its threads, and one that ended in the middle of Scav's work would take a lock
// with it. So these go around each call of a cancellation point, direct or through a library.
#ifndef CORE_OS_CANCELLATION_H
#define CORE_OS_CANCELLATION_H

#include <pthread.h>
#include <stddef.h>

// Returns the state to restore.
static inline int os_defer_cancellation(void) {
  int state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  return state;
}

static inline void os_restore_cancellation(int state) { pthread_setcancelstate(state, NULL); }

#endif
