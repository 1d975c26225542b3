#include "roots/jvmti.h"

#include "core/error.h"
#include "core/thread/store_lock.h"
#include "roots/identity_table.h"

#include <scav/tools.h>

typedef struct pending_event {
  word object;
  uint64_t data;
  struct pending_event *next;
} pending_event;

// A tag that is taken away leaves its entry, with a zero, for a pause to drop.
typedef struct tagged {
  rcu_entry entry;
  uint64_t tag; // Relaxed throughout: it guards nothing.
} tagged;

typedef struct jvmti {
  rcu_table tags;
  slot_store events;

  pthread_mutex_t queue_lock;
  pending_event *oldest;
  pending_event **queue_end;

  pthread_mutex_t freed_lock; // Held during the call too, so that a replaced function is done with.
  void (*freed)(uint64_t tag, void *data);
  void *freed_data;
} jvmti;

// Pairs with set_tag. Whoever sees a tag also sees the entry's object, and what the tag points to.
static uint64_t tag_of(const void *entry) {
  return __atomic_load_n(&((const tagged *)entry)->tag, __ATOMIC_ACQUIRE);
}

static void set_tag(tagged *entry, uint64_t tag) {
  __atomic_store_n(&entry->tag, tag, __ATOMIC_RELEASE);
}

static bool is_untagged(const void *entry) { return tag_of(entry) == 0; }

static void report_freed(rcu_entry *entry, void *data) {
  jvmti *store = data;
  if (is_untagged(entry)) return;
  store_lock(&store->freed_lock);
  if (store->freed) store->freed(tag_of(entry), store->freed_data);
  store_unlock(&store->freed_lock);
}

void *jvmti_create(scav_heap *heap) {
  jvmti *store = allocate_store(sizeof *store);
  if (!store) return NULL;
  rcu_table_init(&store->tags, heap,
                 (slot_store_spec){.name = "tags",
                                   .kind = SCAV_ROOTS_JVMTI,
                                   .weak = true,
                                   .entry_bytes = sizeof(tagged),
                                   .is_idle = is_untagged},
                 report_freed, store);
  slot_store_init(&store->events, heap,
                  (slot_store_spec){.name = "allocation events",
                                    .kind = SCAV_ROOTS_JVMTI,
                                    .entry_bytes = sizeof(pending_event),
                                    .holds_objects = true});
  pthread_mutex_init(&store->queue_lock, NULL);
  pthread_mutex_init(&store->freed_lock, NULL);
  store->queue_end = &store->oldest;
  return store;
}

void jvmti_destroy(void *opaque) {
  jvmti *store = opaque;
  store->freed = NULL;
  rcu_table_destroy(&store->tags);
  slot_store_destroy(&store->events);
  free(store);
}

static inline jvmti *jvmti_for(scav_thread *thread, const char *call) {
  return store_for_call(thread, SCAV_ROOTS_JVMTI, call);
}

bool scav_allocation_event_post(scav_thread *thread, scav_allocation_event event) {
  jvmti *store = jvmti_for(thread, __func__);
  pending_event *posted =
      slot_store_add(&store->events, mutator_from(thread), (address)event.object);
  if (!posted) return false;
  posted->data = event.data;
  posted->next = NULL;
  store_lock(&store->queue_lock);
  *store->queue_end = posted;
  store->queue_end = &posted->next;
  store_unlock(&store->queue_lock);
  return true;
}

bool scav_allocation_event_take(scav_thread *thread, scav_allocation_event *event) {
  jvmti *store = jvmti_for(thread, __func__);
  store_lock(&store->queue_lock);
  pending_event *taken = store->oldest;
  if (taken) store->oldest = taken->next;
  if (!store->oldest) store->queue_end = &store->oldest;
  store_unlock(&store->queue_lock);
  if (!taken) return false;
  *event = (scav_allocation_event){(void *)slot_store_get(taken), taken->data};
  slot_store_free(mutator_from(thread), taken);
  return true;
}

bool scav_tag_set(scav_thread *thread, void *object, uint64_t tag) {
  rcu_table *tags = &jvmti_for(thread, __func__)->tags;
  if (!object) fatal("scav_tag_set was given NULL");
  tagged *found = (tagged *)identity_table_find(tags, thread, object);
  if (found) set_tag(found, tag);
  if (found || tag == 0) return true;
  tagged *fresh = (tagged *)rcu_table_reserve(tags, mutator_from(thread));
  if (!fresh) return false;
  thread_stores_charge_eden(mutator_from(thread), sizeof *fresh + BUCKET_BYTES_PER_ENTRY);
  STORE_RELAXED(&fresh->tag, 0); // So that it is never reported if another thread's entry wins.
  found = (tagged *)identity_table_add(tags, thread, &fresh->entry, object);
  set_tag(found, tag);
  rcu_table_maintain(tags, mutator_from(thread), NULL);
  return true;
}

uint64_t scav_tag_get(scav_thread *thread, const void *object) {
  const rcu_entry *found = identity_table_find(&jvmti_for(thread, __func__)->tags, thread, object);
  return found ? tag_of(found) : 0;
}

typedef struct tag_walk {
  void (*each)(void *object, uint64_t tag, void *data);
  void *data;
} tag_walk;

static void report_tagged(void *entry, address object, void *data) {
  const tag_walk *walk = data;
  uint64_t tag = tag_of(entry);
  // The entry may have lost a race to be added, and have been used again since `object` was read.
  if (tag != 0 && slot_store_get(entry) == object) walk->each((void *)object, tag, walk->data);
}

void scav_tags_for_each(scav_thread *thread, void (*each)(void *object, uint64_t tag, void *data),
                        void *data) {
  slot_store_for_each(&jvmti_for(thread, __func__)->tags.entries, report_tagged,
                      &(tag_walk){each, data});
}

void scav_tags_on_freed(scav_thread *thread, void (*freed)(uint64_t tag, void *data), void *data) {
  jvmti *store = jvmti_for(thread, __func__);
  store_lock(&store->freed_lock);
  store->freed = freed;
  store->freed_data = data;
  store_unlock(&store->freed_lock);
}

void scav_tags_flush(scav_thread *thread) {
  rcu_table_purge(&jvmti_for(thread, __func__)->tags, mutator_from(thread));
}
