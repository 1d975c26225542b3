#include "roots/deliveries.h"

#include "core/heap.h"
#include "core/object/weak_layout.h"
#include "core/thread/store_lock.h"
#include "roots/mortal_list.h"
#include "roots/remains.h"

#include <scav/object.h>
#include <scav/weak.h>

enum { ENTRIES_PER_PART = 4096, DESTRUCTORS_PER_TURN = 32 };

// A source of the entries in two runs of a list, or in a scavenge only the young one.
typedef struct mortal_source {
  root_source source;
  mortal_list *list;
  size_t first; // Of the current scan.
  size_t end;
} mortal_source;

typedef struct registry {
  mortal_list list;
  mortal_source live;
  bool in_use;
} registry;

// Mutators hold the lock only between safepoints, so a pause needs it only for the waiting threads.
typedef struct deliveries {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  // Both are written under the lock; a relaxed read without it is only a hint.
  bool pending;
  bool destructors_pending;
  bool closed;
  registry finalizers;
  registry destructors;
  // Objects with cleared fields, linked through their queue slots. The last refers to itself.
  scav_slot cleared;
  mortal_source queue;
} deliveries;

static mortal_source *mortal_source_of(root_source *source) {
  return CONTAINER_OF(source, mortal_source, source);
}

static size_t split_runs(root_source *source, mortal_run first, mortal_run last) {
  mortal_source *self = mortal_source_of(source);
  self->first = self->list->starts[first];
  self->end = self->list->starts[last + 1];
  return divide_up(self->end - self->first, ENTRIES_PER_PART);
}

static void scan_runs(root_source *source, visitor *visit, size_t part) {
  const mortal_source *self = mortal_source_of(source);
  size_t first = self->first + part * ENTRIES_PER_PART;
  for (size_t i = first; i < min_size(self->end, first + ENTRIES_PER_PART); i++)
    visit_pointer_slot(visit, &self->list->entries[i].object);
}

static size_t split_live(root_source *source, bool young_only) {
  return split_runs(source, young_only ? LIVE_YOUNG : LIVE_OLD, LIVE_YOUNG);
}

static deliveries *owner_of_queue(root_source *source) {
  return CONTAINER_OF(source, deliveries, queue.source);
}

static size_t split_queue(root_source *source, bool young_only) {
  return max_size(split_runs(source, DEAD_YOUNG, young_only ? DEAD_YOUNG : DEAD_OLD),
                  owner_of_queue(source)->cleared != 0);
}

static void scan_queue(root_source *source, visitor *visit, size_t part) {
  deliveries *store = owner_of_queue(source);
  if (part == 0 && store->cleared) visit_pointer_slot(visit, &store->cleared);
  scan_runs(source, visit, part);
}

static void init_registry(registry *self, const char *name) {
  static const root_source_ops ops = {.split = split_live, .scan = scan_runs};
  self->live = (mortal_source){
      .source = {.ops = &ops, .name = name, .kind = SCAV_ROOTS_UNIVERSE, .strength = WEAK_ROOTS},
      .list = &self->list};
}

bool deliveries_create(scav_heap *heap) {
  static const root_source_ops ops = {.split = split_queue, .scan = scan_queue};
  deliveries *store = heap->deliveries = malloc(sizeof *store);
  if (!store) return false;
  *store = (deliveries){
      .lock = PTHREAD_MUTEX_INITIALIZER,
      .changed = PTHREAD_COND_INITIALIZER,
      .queue = {.source = {.ops = &ops, .name = "delivery queue", .kind = SCAV_ROOTS_UNIVERSE},
                .list = &store->finalizers.list}};
  init_registry(&store->finalizers, "objects with finalizers");
  init_registry(&store->destructors, "objects with destructors");
  // A pause may be the queue's first user, and could not add it then.
  return root_set_add(heap->roots, &store->queue.source);
}

static void copy_newly_dead(scav_heap *heap, size_t count) {
  const mortal_list *list = &heap->deliveries->destructors.list;
  for (size_t i = 0; i < count; i++) {
    mortal *entry = &list->entries[list->starts[DEAD_YOUNG] + i];
    remains_fill(entry->data, heap, entry->object);
    entry->object = 0;
  }
}

void deliveries_run_all_destructors(scav_heap *heap) {
  if (!heap->deliveries) return;
  mortal_list *list = &heap->deliveries->destructors.list;
  // A destructor may allocate, and so add to the list.
  while (list->starts[MORTAL_RUNS] > 0) {
    copy_newly_dead(heap, mortal_list_condemn_all(list));
    for (mortal entry; mortal_list_take_dead(list, &entry);) remains_destroy(entry.data);
  }
}

void deliveries_destroy(scav_heap *heap) {
  deliveries *store = heap->deliveries;
  if (!store) return;
  free(store->finalizers.list.entries);
  free(store->destructors.list.entries);
  free(store);
}

void deliveries_reset_after_fork(scav_heap *heap) {
  pthread_mutex_init(&heap->deliveries->lock, NULL);
  pthread_cond_init(&heap->deliveries->changed, NULL);
}

static bool add(scav_heap *heap, registry *to, mortal entry) {
  store_lock(&heap->deliveries->lock);
  to->in_use = to->in_use || root_set_add(heap->roots, &to->live.source);
  bool added =
      to->in_use && mortal_list_add(&to->list, entry, spaces_is_young(&heap->spaces, entry.object));
  store_unlock(&heap->deliveries->lock);
  return added;
}

bool scav_finalizer_add(scav_thread *thread, void *object, void *data) {
  mutator_check_running(mutator_from(thread), __func__);
  scav_heap *heap = thread->heap;
  return scav_space_of(heap, object) == SCAV_OUTSIDE_HEAP ||
         add(heap, &heap->deliveries->finalizers, (mortal){(address)object, data});
}

bool deliveries_add_destructor(scav_heap *heap, address object) {
  remains *reserved = remains_reserve(heap, object);
  if (reserved && add(heap, &heap->deliveries->destructors, (mortal){object, reserved}))
    return true;
  free(reserved);
  return false;
}

root_source *deliveries_queue_source(const scav_heap *heap) {
  return &heap->deliveries->queue.source;
}

root_source *deliveries_finalizer_source(const scav_heap *heap) {
  return &heap->deliveries->finalizers.live.source;
}

bool deliveries_queue_finalizable(scav_heap *heap, bool young_only, scav_weak_figures *figures) {
  registry *finalizers = &heap->deliveries->finalizers;
  if (!finalizers->in_use) return false;
  figures->finalizable =
      mortal_list_find_dead(&finalizers->list, heap, young_only, &figures->registrations);
  return figures->finalizable > 0;
}

static address queue_slot_of(const scav_heap *heap, address object) {
  return object + type_of(&heap->types, object)->weak->queue_offset;
}

void deliveries_queue_cleared(scav_heap *heap, address object) {
  address slot = queue_slot_of(heap, object);
  if (*word_at(slot)) return;
  // Relaxed: the links are followed only after the round.
  address next = __atomic_exchange_n(&heap->deliveries->cleared, object, __ATOMIC_RELAXED);
  if (!next) next = object;
  *word_at(slot) = encode(&heap->options.encoding, next);
  if (next >= heap->spaces.non_moving.range.start) spaces_remember(&heap->spaces, slot);
}

void deliveries_queue_destructors(scav_heap *heap, bool young_only, scav_weak_figures *figures) {
  if (!heap->deliveries->destructors.in_use) return;
  mortal_list *list = &heap->deliveries->destructors.list;
  figures->destroyed = mortal_list_find_dead(list, heap, young_only, &figures->registrations);
  copy_newly_dead(heap, figures->destroyed);
}

static bool has_entries(const deliveries *store) {
  return store->cleared || mortal_list_dead(&store->finalizers.list) > 0 ||
         mortal_list_dead(&store->destructors.list) > 0;
}

// Threads poll these flags, so they are written only to change them.
static void update_flags_and_unlock(deliveries *store) {
  bool destructors = mortal_list_dead(&store->destructors.list) > 0;
  if (store->destructors_pending != destructors)
    STORE_RELAXED(&store->destructors_pending, destructors);
  if (store->pending != has_entries(store)) STORE_RELAXED(&store->pending, !store->pending);
  store_unlock(&store->lock);
}

void deliveries_end_collection(scav_heap *heap) {
  deliveries *store = heap->deliveries;
  if (store->finalizers.in_use) mortal_list_age(&store->finalizers.list, heap);
  if (store->destructors.in_use) mortal_list_age(&store->destructors.list, heap);
  if (!has_entries(store)) return;
  store_lock(&store->lock);
  pthread_cond_broadcast(&store->changed);
  update_flags_and_unlock(store);
}

bool scav_deliveries_pending(const scav_heap *heap) {
  return LOAD_RELAXED(&heap->deliveries->pending);
}

size_t scav_run_destructors(scav_thread *thread) {
  mutator_check_running(mutator_from(thread), __func__);
  deliveries *store = thread->heap->deliveries;
  size_t count = 0;
  while (LOAD_RELAXED(&store->destructors_pending)) {
    mortal due[DESTRUCTORS_PER_TURN];
    size_t taken = 0;
    store_lock(&store->lock);
    while (taken < DESTRUCTORS_PER_TURN &&
           mortal_list_take_dead(&store->destructors.list, &due[taken]))
      taken++;
    update_flags_and_unlock(store);
    for (size_t i = 0; i < taken; i++) {
      remains_destroy(due[i].data);
      scav_poll(thread);
    }
    count += taken;
  }
  return count;
}

static address take_cleared(const scav_thread *thread) {
  deliveries *store = thread->heap->deliveries;
  address object = store->cleared;
  word *slot = word_at(queue_slot_of(thread->heap, object));
  address next = *slot & thread->address_mask;
  store->cleared = next == object ? 0 : next;
  STORE_RELAXED(slot, 0); // Another thread's scav_barrier_object may be reading it.
  return object;
}

bool scav_next_delivery(scav_thread *thread, scav_delivery *delivery) {
  mutator_check_running(mutator_from(thread), __func__);
  scav_run_destructors(thread);
  if (!scav_deliveries_pending(thread->heap)) return false;
  deliveries *store = thread->heap->deliveries;
  mortal entry = {0};
  store_lock(&store->lock);
  bool cleared = store->cleared != 0;
  if (cleared) entry.object = take_cleared(thread);
  bool taken = cleared || mortal_list_take_dead(&store->finalizers.list, &entry);
  update_flags_and_unlock(store);
  if (taken)
    *delivery = (scav_delivery){cleared ? SCAV_CLEARED : SCAV_FINALIZABLE, (void *)entry.object,
                                entry.data};
  return taken;
}

static void end_wait(void *waiting) {
  scav_thread *thread = waiting;
  pthread_mutex_unlock(&thread->heap->deliveries->lock);
  scav_blocking_leave(thread);
}

bool scav_await_delivery(scav_thread *thread) {
  deliveries *store = thread->heap->deliveries;
  bool open = false;
  scav_blocking_enter(thread);
  pthread_mutex_lock(&store->lock);
  // The wait may be for ever, so it stays a cancellation point.
  pthread_cleanup_push(end_wait, thread);
  while (!store->pending && !store->closed) pthread_cond_wait(&store->changed, &store->lock);
  open = !store->closed;
  pthread_cleanup_pop(true);
  return open;
}

void scav_close_deliveries(scav_heap *heap) {
  deliveries *store = heap->deliveries;
  store_lock(&store->lock);
  store->closed = true;
  pthread_cond_broadcast(&store->changed);
  store_unlock(&store->lock);
}
