#include "workers/helper_threads.h"

#include "core/heap.h"
#include "core/os/cancellation.h"
#include "core/os/threads.h"

#include <stdio.h>

// Whoever turns `asleep` off owes the sleeper exactly one post, unless it is the sleeper itself.
static bool claim_sleeper(worker *self, worker *sleeper) {
  // Sequentially consistent, like announce_sleep: of a worker that announces and then reads
  // `active`, and one that zeroes `active` and then reads this, one sees the other.
  if (!__atomic_load_n(&sleeper->asleep, __ATOMIC_SEQ_CST) ||
      !POOL_WRITE(self, __atomic_exchange_n(&sleeper->asleep, false, __ATOMIC_SEQ_CST)))
    return false;
  POOL_WRITE(self, __atomic_sub_fetch(&sleeper->pool->sleepers, 1, __ATOMIC_RELAXED));
  return true;
}

void announce_sleep(worker *self) {
  POOL_WRITE(self, __atomic_add_fetch(&self->pool->sleepers, 1, __ATOMIC_RELAXED));
  // Pairs with claim_sleeper.
  POOL_WRITE(self, __atomic_store_n(&self->asleep, true, __ATOMIC_SEQ_CST));
}

void sleep_until_woken(worker *self) {
  // Worker 0 is the VM's thread: a signal may interrupt it, and it must not be cancelled here.
  int cancel_state = os_defer_cancellation();
  while (POOL_WRITE(self, sem_wait(&self->alarm)) != 0) continue;
  os_restore_cancellation(cancel_state);
}

void cancel_sleep(worker *self) {
  if (!claim_sleeper(self, self)) sleep_until_woken(self);
}

bool wake_worker(worker *self, worker *sleeper) {
  if (!claim_sleeper(self, sleeper)) return false;
  POOL_WRITE(self, sem_post(&sleeper->alarm));
  return true;
}

static void *helper_main(void *argument) {
  worker *self = argument;
  worker_pool *pool = self->pool;
  char name[32];
  (void)snprintf(name, sizeof name, "scav-worker-%u", (unsigned)(uint8_t)self->index);
  pthread_setname_np(pthread_self(), name);
  // A new thread inherits its starter's mask, and the VM may have bound that one to a processor.
  if (pool->machine)
    (void)(self->heap->options.bind_workers ? topology_bind(pool->machine, self->index)
                                            : topology_unbind(pool->machine));
  // The semaphore orders the flag: stop_helpers sets it and then posts.
  while (!LOAD_RELAXED(&pool->shutting_down)) {
    help_while_needed(self);
    announce_sleep(self);
    sleep_until_woken(self);
  }
  return NULL;
}

static bool start_helper(worker_pool *pool) {
  pthread_mutex_lock(&pool->start_lock);
  bool started = false;
  if (pool->started < pool->count) {
    worker *helper = &pool->workers[pool->started];
    sigset_t signals = os_defer_signals();
    started = pthread_create(&helper->thread, NULL, helper_main, helper) == 0;
    os_restore_signals(&signals);
    // Without a thread the work goes on with fewer, and the next collection tries again.
    STORE_RELAXED(&pool->cannot_start, !started);
    STORE_RELAXED(&pool->started, pool->started + started);
  }
  pthread_mutex_unlock(&pool->start_lock);
  return started;
}

static bool can_start_helper(const worker_pool *pool) {
  return LOAD_RELAXED(&pool->started) < pool->count && !LOAD_RELAXED(&pool->cannot_start);
}

bool can_wake_worker(const worker_pool *pool) {
  return LOAD_RELAXED(&pool->sleepers) > 0 || can_start_helper(pool);
}

bool wake_one_worker(worker *self) {
  worker_pool *pool = self->pool;
  bool woke = false;
  for (size_t i = 0; i + 1 < pool->count && !woke && LOAD_RELAXED(&pool->sleepers) > 0; i++)
    woke = wake_worker(self, &pool->workers[self->victims[i]]);
  woke = woke || (can_start_helper(pool) && start_helper(pool));
  if (woke) POOL_WRITE(self, __atomic_add_fetch(&pool->woken, 1, __ATOMIC_RELAXED));
  return woke;
}

bool helpers_are_asleep(const worker_pool *pool) {
  return !LOAD_RELAXED(&pool->collecting) && all_helpers_sleep(pool);
}

void forget_helpers(worker_pool *pool) {
  for (size_t i = 0; i < pool->started; i++) {
    pool->workers[i].asleep = false;
    sem_init(&pool->workers[i].alarm, 0, 0);
  }
  pool->started = 1;
  pool->sleepers = 0;
}

void stop_helpers(worker_pool *pool) {
  STORE_RELAXED(&pool->shutting_down, true);
  for (size_t i = 1; i < pool->started; i++) sem_post(&pool->workers[i].alarm);
  for (size_t i = 1; i < pool->started; i++) pthread_join(pool->workers[i].thread, NULL);
}
