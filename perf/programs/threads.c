#include "programs/threads.h"

#include <stdlib.h>

typedef struct helper {
  pthread_t thread;
  const job *work;
  share_fn share;
  size_t index;
  uint64_t result;
} helper;

static void *run_helper(void *argument) {
  helper *self = argument;
  mutator *m = managed_attach();
  self->result = self->share(m, self->work, self->index);
  managed_detach(m);
  return NULL;
}

uint64_t run_shares(mutator *m, const job *work, share_fn share) {
  helper *helpers = allocate(work->mutators, sizeof *helpers);
  begin_blocking(m);
  for (size_t i = 1; i < work->mutators; i++) {
    helpers[i] = (helper){.work = work, .share = share, .index = i};
    if (pthread_create(&helpers[i].thread, NULL, run_helper, &helpers[i]) != 0)
      fail(STATUS_FAILED, "cannot start %zu threads", work->mutators);
  }
  end_blocking(m);

  uint64_t sum = share(m, work, 0);

  begin_blocking(m);
  for (size_t i = 1; i < work->mutators; i++) {
    pthread_join(helpers[i].thread, NULL);
    sum += helpers[i].result;
  }
  end_blocking(m);
  free(helpers);
  return sum;
}

void lock_mutex(mutator *m, pthread_mutex_t *mutex) {
  if (pthread_mutex_trylock(mutex) == 0) return;
  begin_blocking(m);
  pthread_mutex_lock(mutex);
  end_blocking(m);
}

void wait_for(mutator *m, pthread_cond_t *condition, pthread_mutex_t *mutex) {
  begin_blocking(m);
  pthread_cond_wait(condition, mutex);
  end_blocking(m);
}
