#include "workers/worker_pool.h"

#include "core/heap.h"
#include "core/os/clock.h"
#include "core/os/processor.h"
#include "workers/helper_threads.h"

#include <string.h>

enum {
  // In a virtual machine, waking an idle processor can cost the waker a hundred microseconds.
  // This much work takes about as long.
  WORDS_WORTH_WAKING = 128 << 10,
  // One that is awake already costs only the traffic between caches.
  WORDS_WORTH_SHARING = 32 << 10,
  LONGEST_WAKE_INTERVAL = 1 << 20,
  // A steal that led to less work than this cost its victim more than it saved.
  WORDS_WORTH_STEALING = 1024,
  FIRST_BACKOFF_NS = 2000,
  LONGEST_BACKOFF_NS = 512000,
  SPIN_NS = 100000
};

static size_t worker_bytes(size_t count) {
  return count * (sizeof(worker) + BOUNCE_BUFFER_BYTES + count * sizeof(uint16_t));
}

static void init_worker(worker_pool *pool, size_t index, bool exclusive_prefetch) {
  worker *self = &pool->workers[index];
  char *bounce_buffers = (char *)(pool->workers + pool->count);
  uint16_t *victim_lists = (uint16_t *)(bounce_buffers + pool->count * BOUNCE_BUFFER_BYTES);
  self->pool = pool;
  self->heap = pool->heap;
  self->index = index;
  self->bounce_buffer = bounce_buffers + index * BOUNCE_BUFFER_BYTES;
  self->victims = victim_lists + index * pool->count;
  if (pool->machine) {
    topology_steal_order(pool->machine, index, pool->count, self->victims);
  } else {
    for (size_t i = 1; i < pool->count; i++)
      self->victims[i - 1] = (uint16_t)((index + i) % pool->count);
  }
  work_stack_init(&self->stack, &pool->segments);
  self->stack.prefetch.can_be_exclusive = exclusive_prefetch;
  sem_init(&self->alarm, 0, 0);
}

bool worker_pool_init(worker_pool *pool, scav_heap *heap, size_t count, topology *machine) {
  *pool = (worker_pool){.heap = heap,
                        .workers = os_map(worker_bytes(count)),
                        .count = count,
                        .eager = heap->options.wake_all,
                        .oversubscribed = !machine || count > topology_processors(machine),
                        .machine = machine,
                        .start_lock = PTHREAD_MUTEX_INITIALIZER,
                        .started = 1};
  if (!pool->workers || !lease_table_init(&pool->leases, heap->spaces.young.range) ||
      !segment_pool_init(&pool->segments, &heap->spaces, heap->options.limit, count,
                         heap->options.work_stack_entries)) {
    worker_pool_destroy(pool);
    return false;
  }
  bool exclusive_prefetch = has_exclusive_prefetch();
  for (size_t i = 0; i < count; i++) init_worker(pool, i, exclusive_prefetch);
  return true;
}

void worker_pool_destroy(worker_pool *pool) {
  stop_helpers(pool);
  segment_pool_destroy(&pool->segments);
  side_table_destroy(&pool->leases.states);
  os_unmap(pool->workers, worker_bytes(pool->count));
  if (pool->machine) topology_destroy(pool->machine);
}

static bool is_large(const job *round) {
  return round->expected_words > (size_t)2 * WORDS_WORTH_WAKING;
}

// Tracing is left out: in a small graph, stealing and claiming cost more than a helper saves.
static bool suits_idle_helper(const job *round) {
  return round->expected_words > WORDS_WORTH_SHARING && !round->drain;
}

static void join_round(worker *self) {
  worker_pool *pool = self->pool;
  if (self->round == pool->round) return;
  self->round = pool->round;
  if (!self->took_part) {
    self->took_part = true;
    self->figures = (scav_worker_figures){0};
    memset(self->task_figures, 0, sizeof self->task_figures);
    self->dirty_cards = 0;
  }
  self->wake_interval = WORDS_WORTH_WAKING;
  // A helper that came for the end of a small round would only lengthen it.
  size_t expected = pool->current.expected_words;
  self->wake_at = self->words_done + WORDS_WORTH_WAKING + (is_large(&pool->current) ? 0 : expected);
  if (pool->current.join) pool->current.join(self, pool->current.context);
}

// Only worker 0 can find the round closed.
static void open_round(worker *self) {
  worker_pool *pool = self->pool;
  if (pool->opened) return;
  pool->opened = true;
  pool->opened_ns = os_now_ns();
  // Release: pairs with try_enter, and publishes the job and all that was done alone.
  POOL_WRITE(self, __atomic_store_n(&pool->active, 1, __ATOMIC_RELEASE));
}

static bool try_enter(worker *self) {
  worker_pool *pool = self->pool;
  size_t active = LOAD_RELAXED(&pool->active);
  // Acquire: pairs with open_round, and with each `leave` since.
  while (active > 0)
    if (POOL_WRITE(self, __atomic_compare_exchange_n(&pool->active, &active, active + 1, true,
                                                     __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)))
      return true;
  return false;
}

// Publishes the worker's writes to whoever next finds itself alone, or the round over.
static void leave(worker *self) {
  worker_pool *pool = self->pool;
  fault_delay(&self->heap->faults);
  // Pairs with round_is_over, is_alone and try_enter; claim_sleeper says why it is this strong.
  if (POOL_WRITE(self, __atomic_sub_fetch(&pool->active, 1, __ATOMIC_SEQ_CST)) == 0 &&
      self->index != 0)
    wake_worker(self, &pool->workers[0]);
}

static bool round_is_over(const worker_pool *pool) {
  // Pairs with `leave`.
  return __atomic_load_n(&pool->active, __ATOMIC_SEQ_CST) == 0;
}

static bool claim_part(worker *self, size_t *part) {
  worker_pool *pool = self->pool;
  size_t unclaimed = LOAD_RELAXED(&pool->unclaimed);
  // Release: a worker that sees every part claimed then also sees the claimers counted as active.
  while (unclaimed > 0 && !__atomic_compare_exchange_n(&pool->unclaimed, &unclaimed, unclaimed - 1,
                                                       true, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
    self->figures.shared_writes++;
  self->figures.shared_writes += unclaimed > 0;
  *part = pool->current.parts - unclaimed;
  return unclaimed > 0;
}

static bool steal(worker *self) {
  worker_pool *pool = self->pool;
  for (size_t i = 0; i + 1 < pool->count && LOAD_RELAXED(&pool->segments.published) > 0; i++) {
    if (!work_stack_steal(&self->stack, &pool->workers[self->victims[i]].stack)) continue;
    self->figures.steals++;
    return true;
  }
  return false;
}

// Works until there is nothing left to take. Returns how much it did.
static size_t work(worker *self) {
  const job *current = &self->pool->current;
  size_t words_before = self->words_done;
  join_round(self);
  for (size_t part = 0;;) {
    if (claim_part(self, &part)) {
      self->figures.tasks++;
      current->run_part(self, current->context, part);
    } else if (!steal(self)) {
      return self->words_done - words_before;
    }
    if (current->drain) current->drain(self);
  }
}

static bool work_is_on_offer(const worker_pool *pool) {
  return LOAD_RELAXED(&pool->unclaimed) > 0 || LOAD_RELAXED(&pool->segments.published) > 0;
}

static bool should_stop_waiting(const worker *self) {
  return self->index == 0 ? round_is_over(self->pool) : !LOAD_RELAXED(&self->pool->collecting);
}

static void idle(const worker_pool *pool) {
  if (pool->oversubscribed) {
    os_yield();
  } else {
    os_relax();
  }
}

// Spins for at most `patience_ns`. Returns true once it has entered a round that has work.
static bool watch_for_work(worker *self, uint64_t patience_ns) {
  for (uint64_t deadline = os_now_ns() + patience_ns; !should_stop_waiting(self);
       idle(self->pool)) {
    if (work_is_on_offer(self->pool) && try_enter(self)) return true;
    if (os_now_ns() >= deadline) break;
  }
  return false;
}

// The same, at first without asking anybody to share. It still takes what is on offer: a segment
// that stays published makes its owner use atomic instructions, and a new round has parts.
static bool await_work(worker *self, uint64_t backoff_ns) {
  if (backoff_ns && watch_for_work(self, backoff_ns)) return true;
  // Relaxed: a request that is missed only delays sharing.
  POOL_WRITE(self, __atomic_add_fetch(&self->pool->hungry, 1, __ATOMIC_RELAXED));
  bool entered = watch_for_work(self, SPIN_NS);
  POOL_WRITE(self, __atomic_sub_fetch(&self->pool->hungry, 1, __ATOMIC_RELAXED));
  return entered;
}

void help_while_needed(worker *self) {
  for (uint64_t backoff_ns = 0; await_work(self, backoff_ns);) {
    bool worthwhile = work(self) >= WORDS_WORTH_STEALING || self->pool->eager;
    leave(self);
    backoff_ns = worthwhile ? 0 : clamp_size(4 * backoff_ns, FIRST_BACKOFF_NS, LONGEST_BACKOFF_NS);
  }
}

static void await_end_of_round(worker *self) {
  for (;;) {
    help_while_needed(self);
    if (round_is_over(self->pool)) return;
    announce_sleep(self);
    fault_delay(&self->heap->faults);
    if (round_is_over(self->pool)) {
      cancel_sleep(self);
      return;
    }
    sleep_until_woken(self);
  }
}

static void recruit(worker *self) {
  worker_pool *pool = self->pool;
  open_round(self);
  if (LOAD_RELAXED(&pool->hungry) > 0 || !can_wake_worker(pool) || !wake_one_worker(self)) return;
  // If helpers keep falling asleep, the work does not divide; so try ever less often.
  self->wake_at = self->words_done + self->wake_interval;
  self->wake_interval = min_size(2 * self->wake_interval, LONGEST_WAKE_INTERVAL);
}

void worker_pool_run(worker_pool *pool, const job *round) {
  if (round->parts == 0) return;
  worker *self = &pool->workers[0];
  pool->current = *round;
  pool->round++;
  pool->opened = false;
  STORE_RELAXED(&pool->unclaimed, round->parts);
  join_round(self);
  if (pool->count > 1 && pool->eager) {
    open_round(self);
    for (size_t i = 1; i < pool->count && wake_one_worker(self); i++) continue;
  } else if (pool->count > 1 && is_large(round)) {
    recruit(self);
  } else if (suits_idle_helper(round) && !all_helpers_sleep(pool)) {
    open_round(self);
  }
  work(self);
  if (!pool->opened) return;
  leave(self);
  await_end_of_round(self);
  pool->parallel_ns += os_now_ns() - pool->opened_ns;
}

static bool is_alone(const worker *self) {
  const worker_pool *pool = self->pool;
  // In this order: whoever took a part or a segment was counted as active before it did.
  return __atomic_load_n(&pool->unclaimed, __ATOMIC_ACQUIRE) == 0 &&
         __atomic_load_n(&self->stack.published, __ATOMIC_ACQUIRE) == 0 &&
         __atomic_load_n(&pool->active, __ATOMIC_ACQUIRE) == 1;
}

bool worker_poll(worker *self, size_t words) {
  worker_pool *pool = self->pool;
  self->words_done += words;
  if (pool->count == 1) return true;
  bool published = work_stack_has_published(&self->stack);
  if (self->words_done >= self->wake_at &&
      (published || work_stack_has_surplus(&self->stack) || LOAD_RELAXED(&pool->unclaimed) > 0))
    recruit(self);
  if (!pool->opened) return true;
  if (!published && (pool->eager || LOAD_RELAXED(&pool->hungry) > 0) &&
      work_stack_share(&self->stack))
    fault_delay(&self->heap->faults);
  return is_alone(self);
}

void worker_pool_begin_collection(worker_pool *pool) {
  pool->parallel_ns = 0;
  STORE_RELAXED(&pool->woken, 0);
  STORE_RELAXED(&pool->cannot_start, false);
  STORE_RELAXED(&pool->collecting, true);
}

worker *worker_pool_next(worker_pool *pool, const worker *previous) {
  for (size_t i = previous ? previous->index + 1 : 0; i < LOAD_RELAXED(&pool->started); i++)
    if (pool->workers[i].took_part) return &pool->workers[i];
  return NULL;
}

static void add_task_figures(scav_task_figures *total, scav_task_figures more) {
  *total = (scav_task_figures){total->parts + more.parts, total->slots + more.slots,
                               total->ns + more.ns};
}

void worker_pool_end_collection(worker_pool *pool, scav_event *event,
                                scav_worker_figures *figures) {
  STORE_RELAXED(&pool->collecting, false);
  memset(figures, 0, pool->count * sizeof *figures);
  for (worker *each = NULL; (each = worker_pool_next(pool, each));) {
    each->took_part = false;
    each->figures.shared_writes += each->stack.shared_writes;
    each->stack.shared_writes = 0;
    if (LOAD_RELAXED(&each->pool_writes))
      each->figures.shared_writes += __atomic_exchange_n(&each->pool_writes, 0, __ATOMIC_RELAXED);
    figures[each->index] = each->figures;
    for (size_t kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++)
      add_task_figures(&event->roots[kind], each->task_figures[kind]);
    add_task_figures(&event->cards, each->task_figures[CARD_FIGURES]);
    event->dirty_cards += each->dirty_cards;
  }
  event->parallel_ns = pool->parallel_ns;
  event->helpers_woken = LOAD_RELAXED(&pool->woken);
  event->worker_count = pool->count;
  event->workers = figures;
  segment_pool_reset(&pool->segments);
}
