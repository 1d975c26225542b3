// Handles, monitors, the string table, and the roots of management and tools.
#include "operations/scav/groups.h"

#include <sched.h>
#include <string.h>

enum { TEXT_BYTES = 8 };

static scav_value any_box(void) { return (scav_value)boxes[0]; }

static void add_handle(mutator *m, size_t index) {
  require(scav_handle_new(m, (scav_value)boxes[index]) != NULL);
}

static void add_weak_handle(mutator *m, size_t index) {
  require(scav_handle_new_weak(m, (scav_value)boxes[index]) != NULL);
}

EACH_TURN(handle, scav_handle_free(m, scav_handle_new(m, any_box())))
EACH_TURN(weak_handle, scav_handle_free(m, scav_handle_new_weak(m, any_box())))

static void handle_set(mutator *m, loop *self) {
  scav_handle *own = scav_handle_new(m, 0);
  scav_value young = (scav_value)new_box(m, 0);
  for (size_t turn = 0; turn < self->count; turn++) scav_handle_set(m, own, young);
  require(scav_handle_get(own) == young);
  scav_handle_free(m, own);
}

static void local_handle(mutator *m, loop *self) {
  for (size_t turn = 0; turn < self->count; turn++) {
    scav_local_frame frame = scav_local_frame_enter(m);
    require(scav_local_new(m, any_box()) != NULL);
    scav_local_frame_leave(m, frame);
  }
}

static void configure_monitors(mutator *m) {
  require(scav_monitors_configure(m, &(scav_monitor_spec){.record_bytes = sizeof(uint64_t)}, NULL));
}

// It stays acquired, or a collection would drop it.
static void add_monitor(mutator *m, size_t index) {
  require(scav_monitor_acquire(m, boxes[index]) != NULL);
}

// With the least lock that a VM could keep in the record, as Java's figure includes its own.
static inline void lock_and_unlock(mutator *m, box *object) {
  uint64_t *lock = scav_monitor_acquire(m, object);
  while (__atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE) != 0) sched_yield();
  __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
  scav_monitor_release(m, lock);
}

EACH_TURN(monitor, lock_and_unlock(m, random_box(self)))
EACH_TURN(monitor_new, lock_and_unlock(m, new_box(m, turn)))

// Strings are as in Java: an object that refers to its text, which is hashed at each call.
static box *new_string(mutator *m, size_t id) {
  box *string = new_box(m, id);
  scav_scope scope = SCAV_ROOTS(m, string);
  uint8_t *text = new_bytes(m, TEXT_BYTES);
  for (size_t i = 0; i < TEXT_BYTES; i++) text[i] = (uint8_t)('0' + (id >> (5 * i)) % 32);
  scav_store(m, (void *)&string->next, (scav_value)text);
  scav_scope_leave(m, scope);
  return string;
}

static bool has_text(const void *string, const void *text) {
  return memcmp(((const box *)string)->next, text, TEXT_BYTES) == 0;
}

static box *intern_string(mutator *m, size_t id) {
  box *string = new_string(m, id);
  const uint8_t *text = (const uint8_t *)string->next;
  uint64_t hash = 0;
  for (size_t i = 0; i < TEXT_BYTES; i++) hash = mix(hash, text[i]);
  return scav_intern(m, hash, has_text, text, string);
}

static void add_string(mutator *m, size_t index) {
  SCAV_ASSIGN(m, boxes[index], intern_string(m, index));
}

EACH_TURN(intern_hit, size_t id = random_below(&self->random, self->entries);
          box *found = intern_string(m, id); require(found == boxes[id]))
EACH_TURN(intern_add, require(intern_string(m, self->first_id + turn) != NULL))

static void add_tag(mutator *m, size_t index) { require(scav_tag_set(m, boxes[index], index + 1)); }

EACH_TURN(tag_get, require(scav_tag_get(m, random_box(self)) != 0))
EACH_TURN(tag_set, require(scav_tag_set(m, new_box(m, turn), 1)))

static void allocation_event(mutator *m, loop *self) {
  for (size_t turn = 0; turn < self->count; turn++) {
    scav_allocation_event event = {boxes[0], turn};
    require(scav_allocation_event_post(m, event) && scav_allocation_event_take(m, &event));
  }
}

static void start_sampling(mutator *m) { scav_sampling_set(m, &(scav_sampling){0}); }

EACH_TURN(alloc_sampled, USE(new_box(m, turn)))

static void install_pool(mutator *m) {
  require(scav_management_install(m, SCAV_OLD_POOL, new_box(m, 0)) != NULL);
}

EACH_TURN(management_get, require(scav_management_get(m, SCAV_OLD_POOL) != NULL))

static void thread_dump(mutator *m, loop *self) {
  for (size_t turn = 0; turn < self->count; turn++) {
    scav_thread_dump *dump = scav_thread_dump_new(m);
    require(dump != NULL && scav_thread_dump_add(m, dump, any_box()));
    scav_thread_dump_free(m, dump);
  }
}

const operation store_operations[] = {
    {"handle", "make and free a global handle", .run = handle, .fill = add_handle},
    {"weak-handle", "make and free a weak handle", .run = weak_handle, .fill = add_weak_handle},
    {"handle-set", "store a young object in a handle", .run = handle_set},
    {"local-handle", "make a local handle in a frame of its own", .run = local_handle},
    {"monitor", "lock and unlock a random object", .run = monitor, .fill = add_monitor,
     .prepare = configure_monitors},
    {"monitor-new", "allocate, lock and unlock an object, which dies", .run = monitor_new,
     .prepare = configure_monitors},
    {"intern-hit", "make a random string that is interned, and intern it", .run = intern_hit,
     .fill = add_string},
    {"intern-add", "make and intern a new string, which dies", .run = intern_add,
     .fill = add_string},
    {"tag-get", "read a random object's tag", .run = tag_get, .fill = add_tag},
    {"tag-set", "allocate and tag an object, which dies", .run = tag_set, .fill = add_tag},
    {"allocation-event", "post and take an allocation event", .run = allocation_event},
    {"alloc-sampled", "alloc, with the profiler sampling", .run = alloc_sampled,
     .prepare = start_sampling},
    {"management-get", "get the object of a memory pool", .run = management_get,
     .prepare = install_pool},
    {"thread-dump", "make and free a thread dump of one value", .run = thread_dump},
    {0},
};
