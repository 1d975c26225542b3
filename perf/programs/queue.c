// Producers and consumers around one linked queue. Consumers leave a backlog, so every message
// lives for a while and the oldest dies first. Even mutators produce, odd ones consume, and a
// single one does both.
#include "programs/threads.h"

typedef struct message {
  struct message *next;
  uint8_t *body;
  uint64_t id;
} message;

enum { BATCH = 256, SLACK_BATCHES = 64, BATCHES_PER_BACKLOG = 40 };
enum {
  OBJECTS_PER_MESSAGE = 2,
  SHORTEST_BODY = 16,
  BODY_LENGTHS = 96,
  BYTES_PER_MESSAGE = 32 + 84
};

static managed_type message_type;

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
// For room and for a surplus alike, as with a Java monitor.
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

// Under the lock. The numbers count batches.
static message *head, *tail;
static size_t queued, unproduced;

static size_t backlog_of(const job *work) { return work->size / OBJECTS_PER_MESSAGE / BATCH + 1; }

static message *new_message(mutator *m, uint64_t id) {
  uint8_t *body = new_bytes(m, SHORTEST_BODY + id * 7 % BODY_LENGTHS);
  body[0] = (uint8_t)(id & 127);
  managed_scope scope = ROOTS(m, body);
  message *made = new_struct(m, message_type);
  leave_roots(m, scope);
  made->body = body;
  made->id = id;
  return made;
}

static void produce(mutator *m, const job *work, size_t batch) {
  message *first = new_message(m, batch * BATCH);
  message *last = first;
  managed_scope scope = ROOTS(m, first, last);
  for (size_t i = 1; i < BATCH; i++) {
    STORE(m, last->next, new_message(m, batch * BATCH + i));
    last = last->next;
  }
  lock_mutex(m, &queue_lock);
  while (queued >= backlog_of(work) + SLACK_BATCHES) wait_for(m, &changed, &queue_lock);
  if (queued++ == 0)
    head = first;
  else
    STORE(m, tail->next, first);
  tail = last;
  if (--unproduced == 0 || queued == backlog_of(work) + 1) pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&queue_lock);
  leave_roots(m, scope);
}

// Returns NULL once the last batch has gone.
static message *take_batch(mutator *m, const job *work) {
  lock_mutex(m, &queue_lock);
  while (queued <= backlog_of(work) && unproduced > 0) wait_for(m, &changed, &queue_lock);
  message *first = head;
  if (first != NULL) {
    message *last = first;
    for (size_t i = 1; i < BATCH; i++) last = last->next;
    head = last->next;
    last->next = NULL;
    if (queued-- == backlog_of(work) + SLACK_BATCHES) pthread_cond_broadcast(&changed);
    if (queued == 0) tail = NULL;
  }
  pthread_mutex_unlock(&queue_lock);
  return first;
}

static bool consume(mutator *m, const job *work, uint64_t *sum) {
  poll_collector(m);
  const message *batch = take_batch(m, work);
  for (const message *next = batch; next != NULL; next = next->next)
    *sum += mix(next->id, length_of(next->body) + next->body[0]);
  return batch != NULL;
}

static uint64_t queue_share(mutator *m, const job *work, size_t index) {
  size_t producers = (work->mutators + 1) / 2;
  bool alone = work->mutators == 1;
  uint64_t sum = 0;
  if (index % 2 == 0) {
    for (size_t batch = index / 2; batch < backlog_of(work) * BATCHES_PER_BACKLOG;
         batch += producers) {
      produce(m, work, batch);
      if (alone && batch >= backlog_of(work)) consume(m, work, &sum);
    }
  }
  for (bool more = index % 2 == 1 || alone; more;) more = consume(m, work, &sum);
  return sum;
}

static uint64_t run_queue(mutator *m, const job *work) {
  unproduced = backlog_of(work) * BATCHES_PER_BACKLOG;
  return run_shares(m, work, queue_share);
}

static size_t queue_live_bytes(const job *work) {
  return (backlog_of(work) + SLACK_BATCHES + work->mutators) * BATCH * BYTES_PER_MESSAGE;
}

static void prepare_queue(mutator *m) {
  message_type = MANAGED_STRUCT(m, message, next, body);
  add_static_roots(m, (void *)&head, 1);
  add_static_roots(m, (void *)&tail, 1);
}

const program queue_program = {.name = "queue",
                               .description = "producers and consumers, with a backlog",
                               .default_size = 1 << 18,
                               .live_bytes = queue_live_bytes,
                               .prepare = prepare_queue,
                               .run = run_queue};
