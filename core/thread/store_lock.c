#include "core/thread/store_lock.h"

#include "core/error.h"
#include "core/os/fence.h"
#include "core/os/lock.h"
#include "core/thread/timed_lock.h"

#define DISTRUSTFUL_WAIT_NS 1000000000U

// Under this model a thread's first use, which may be in a pause, needs no malloc.
static _Thread_local unsigned held __attribute__((tls_model("initial-exec")));

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static bool gate_is_closed; // Atomic.
static bool distrusts;

bool store_gate_is_closed(void) { return LOAD_RELAXED(&gate_is_closed); }

static NOINLINE void wait_at_gate(void) {
  __atomic_store_n(&held, 0, __ATOMIC_RELEASE); // As in store_change_end.
  pthread_mutex_lock(&gate);
  STORE_RELAXED(&held, 1);
  pthread_mutex_unlock(&gate);
}

void store_change_begin(void) {
  STORE_RELAXED(&held, held + 1);
  // The fence that orders these two is paid for by store_gate_close.
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (UNLIKELY(store_gate_is_closed()) && held == 1) wait_at_gate();
}

// Pairs with the fork's acquire, after which the stores are whole.
void store_change_end(void) { __atomic_store_n(&held, held - 1, __ATOMIC_RELEASE); }

static NOINLINE void lock_or_abort(pthread_mutex_t *lock) {
  if (!lock_within(lock, DISTRUSTFUL_WAIT_NS))
    fatal("a root store is locked by a thread that this process lacks: when it was forked, that "
          "thread was stuck in a callback");
}

void store_lock(pthread_mutex_t *lock) {
  store_change_begin();
  if (UNLIKELY(distrusts)) {
    lock_or_abort(lock);
  } else {
    os_lock_briefly(lock);
  }
}

bool store_try_lock(pthread_mutex_t *lock) {
  store_change_begin();
  if (pthread_mutex_trylock(lock) == 0) return true;
  store_change_end();
  return false;
}

void store_unlock(pthread_mutex_t *lock) {
  pthread_mutex_unlock(lock);
  store_change_end();
}

const unsigned *store_lock_count(void) { return &held; }

void store_gate_close(void) {
  store_change_begin(); // So that the VM's own fork handlers pass the gate.
  pthread_mutex_lock(&gate);
  STORE_RELAXED(&gate_is_closed, true);
  (void)os_fence_all_threads(); // Where it is forbidden, the fork's naps must do.
}

void store_gate_open(void) {
  STORE_RELAXED(&gate_is_closed, false);
  pthread_mutex_unlock(&gate);
  store_change_end();
}

void store_locks_distrust(void) { distrusts = true; }
