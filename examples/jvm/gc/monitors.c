#include "gc/monitors.h"

#include "runtime/exceptions.h"
#include "runtime/thread.h"

#include <sys/queue.h>

typedef struct waiter {
  TAILQ_ENTRY(waiter) link;
  java_thread *thread;
} waiter;

// The owner holds `lock`, which guards the rest. Each enter acquires the record once.
typedef struct monitor {
  pthread_mutex_t lock;
  // Others read it without the lock, only to learn that it is not they. So relaxed is enough.
  _Atomic(java_thread *) owner;
  size_t entries;
  TAILQ_HEAD(, waiter) waiters;
} monitor;

static void create_monitor(void *record, void *data) {
  (void)data;
  monitor *m = record;
  pthread_mutex_init(&m->lock, NULL);
  TAILQ_INIT(&m->waiters);
}

static void destroy_monitor(void *record, void *data) {
  (void)data;
  pthread_mutex_destroy(&((monitor *)record)->lock);
}

void set_up_monitors(java_thread *thread) {
  scav_error error;
  scav_monitor_spec spec = {
      .record_bytes = sizeof(monitor), .init = create_monitor, .destroy = destroy_monitor};
  if (!scav_monitors_configure(thread->gc, &spec, &error)) fatal("%s", error.message);
}

static bool owns(const java_thread *thread, monitor *m) {
  return m && atomic_load_explicit(&m->owner, memory_order_relaxed) == thread;
}

static void lock(java_thread *thread, monitor *m) {
  if (pthread_mutex_trylock(&m->lock) != 0) {
    thread->state = THREAD_BLOCKED;
    scav_blocking_enter(thread->gc);
    pthread_mutex_lock(&m->lock);
    scav_blocking_leave(thread->gc);
    thread->state = THREAD_RUNNABLE;
  }
  atomic_store_explicit(&m->owner, thread, memory_order_relaxed);
}

static void unlock(monitor *m) {
  atomic_store_explicit(&m->owner, NULL, memory_order_relaxed);
  pthread_mutex_unlock(&m->lock);
}

bool monitor_enter(java_thread *thread, object *locked) {
  monitor *m = scav_monitor_acquire(thread->gc, locked);
  if (!m) return throw_out_of_memory(thread);
  if (!owns(thread, m)) lock(thread, m);
  m->entries++;
  return true;
}

bool monitor_is_held(java_thread *thread, const object *locked) {
  return owns(thread, scav_monitor_find(thread->gc, locked));
}

static monitor *owned_monitor(java_thread *thread, const object *locked) {
  monitor *m = scav_monitor_find(thread->gc, locked);
  if (owns(thread, m)) return m;
  throw_new(thread, "IllegalMonitorStateException", "current thread is not owner");
  return NULL;
}

bool monitor_exit(java_thread *thread, object *locked) {
  monitor *m = owned_monitor(thread, locked);
  if (!m) return false;
  if (--m->entries == 0) unlock(m);
  scav_monitor_release(thread->gc, m);
  return true;
}

bool monitor_wait(java_thread *thread, object *locked, int64_t millis) {
  monitor *m = owned_monitor(thread, locked);
  if (!m) return false;
  waiter self = {.thread = thread};
  TAILQ_INSERT_TAIL(&m->waiters, &self, link);
  size_t entries = m->entries;
  m->entries = 0;
  unlock(m);
  park_thread(thread, millis);
  lock(thread, m);
  m->entries = entries;
  // A notifier signals and unlinks under the lock, so the two agree.
  bool notified = atomic_exchange(&thread->parker.signalled, false);
  if (!notified) TAILQ_REMOVE(&m->waiters, &self, link);
  return notified;
}

bool monitor_notify(java_thread *thread, object *locked, size_t most_waiters) {
  monitor *m = owned_monitor(thread, locked);
  if (!m) return false;
  for (waiter *first; most_waiters > 0 && (first = TAILQ_FIRST(&m->waiters)); most_waiters--) {
    TAILQ_REMOVE(&m->waiters, first, link);
    parker_signal(&first->thread->parker);
  }
  return true;
}
