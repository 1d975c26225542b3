#include "tests/stress/model.h"

#include "tests/stress/feature.h"
#include "tests/stress/objects.h"
#include "tests/stress/weak_model.h"

#include <inttypes.h>
#include <stdlib.h>

// A round's operations are too few to fill the table.
enum { MAX_OBJECTS = 1 << 22, LOCK_COUNT = 61, CENSUS_PARTS = 3, RAW_DATA_PERIOD = 8 };

static pthread_mutex_t locks[LOCK_COUNT];

// Every object that is not known to be dead. The counters are relaxed: they only hand out
// distinct numbers, and stopping the world orders the entries before their readers.
static model_object **objects;
static atomic_size_t object_count;
static atomic_uint_fast64_t serials;

// Written only with the world stopped.
static model_object **reached;
static size_t reached_count;
static uint64_t pauses;
static uint64_t full_collections; // Before the pause.
static bool collected_fully;
static uintptr_t heap_start;
static size_t live_bytes;

_Thread_local bool model_is_inspected;

static void take_census(scav_visitor *visitor, void *unused, size_t part) {
  (void)unused;
  size_t count = atomic_load_explicit(&object_count, memory_order_relaxed);
  for (size_t i = count * part / CENSUS_PARTS; i < count * (part + 1) / CENSUS_PARTS; i++)
    objects[i]->address = scav_visit_pointer(visitor, objects[i]->address, NULL);
}

void model_start(scav_thread *thread) {
  for (size_t i = 0; i < LOCK_COUNT; i++) pthread_mutex_init(&locks[i], NULL);
  heap_start = thread->heap_start;
  objects = zeroed(MAX_OBJECTS, sizeof(model_object *));
  reached = zeroed(MAX_OBJECTS, sizeof(model_object *));
  scav_root_callback census = {.name = "census",
                               .kind = SCAV_ROOTS_PROFILER,
                               .scan = take_census,
                               .parts = CENSUS_PARTS,
                               .weak = true};
  scav_error error;
  REQUIRE(scav_root_callback_add(thread, &census, &error), "%s", error.message);
}

void model_add(model_object *object) {
  object->serial = atomic_fetch_add_explicit(&serials, 1, memory_order_relaxed);
  size_t index = atomic_fetch_add_explicit(&object_count, 1, memory_order_relaxed);
  REQUIRE(index < MAX_OBJECTS, "the model is full");
  objects[index] = object;
}

root_table root_table_create(const char *name, size_t count) {
  return (root_table){name, count, zeroed(count, sizeof(scav_value)),
                      zeroed(count, sizeof(model_value))};
}

place root_place(const root_table *table, size_t index) {
  return (place){&table->slots[index], &table->expected[index], NULL, table->name, index};
}

pthread_mutex_t *model_lock(const model_value *values) {
  return &locks[(uintptr_t)values % LOCK_COUNT];
}

model_value check_place(place at) {
  model_value expected = *at.expected;
  REQUIRE(expected.target == NULL || expected.target->address != NULL,
          "object %" PRIu64 " (%s) was taken for dead, but slot %zu of %s refers to it",
          expected.target->serial, expected.target->type->name, at.index, at.name);
  REQUIRE(*at.slot == encode(expected),
          "slot %zu of %s, at %p, holds %#" PRIxPTR " in place of %#" PRIxPTR, at.index, at.name,
          (void *)at.slot, *at.slot, encode(expected));
  return expected;
}

model_value check_value(const char *name, scav_value found, model_value *expected) {
  return check_place((place){.slot = &found, .expected = expected, .name = name});
}

void forget_if_dead(model_value *expected) {
  if (expected->target != NULL && expected->target->address == NULL) *expected = cleared_value();
}

void model_reach(model_object *object) {
  if (object == NULL || object->reached_in == pauses) return;
  object->reached_in = pauses;
  reached[reached_count++] = object;
}

void model_reach_table(const root_table *table) {
  for (size_t i = 0; i < table->count; i++) model_reach(check_place(root_place(table, i)).target);
}

// Reaches all that follows from the reached objects. Those before `next` are checked already.
static void follow_references(size_t next) {
  do {
    for (; next < reached_count; next++) {
      model_object *object = reached[next];
      check_identity(object);
      // Damage to an object that stays where it is lasts, so it can be found a few pauses later.
      if (object->address != object->checked_address || pauses % RAW_DATA_PERIOD == 0)
        check_raw_data(object);
      object->checked_address = object->address;
      for (size_t i = 0; i < object->slot_count; i++) {
        model_object *target = check_place(object_place(object, i)).target;
        if (holds_strongly(object, i)) model_reach(target);
      }
      reach_ephemeron_values(object);
      uint64_t *digest = &this_round.totals->digest;
      *digest = scramble(*digest + object->serial) + ((uintptr_t)object->address - heap_start);
      // Each over-aligned object may leave a gap that the others cannot use.
      live_bytes += object->heap_bytes + object->type->spec.alignment;
    }
    for (size_t i = 0; i < reached_count; i++) reach_ephemeron_values(reached[i]);
    for (const feature *const *each = features; *each != NULL; each++)
      if ((*each)->trace_dependent != NULL) (*each)->trace_dependent();
  } while (next < reached_count);
}

static void check_reachable(void) {
  reached_count = 0;
  live_bytes = 0;
  for (const feature *const *each = features; *each != NULL; each++)
    if ((*each)->trace != NULL) (*each)->trace();
  follow_references(0);
  size_t strongly_reached = reached_count;
  check_clearing_and_reach_queued();
  follow_references(strongly_reached);
  this_round.totals->objects_checked += reached_count;
}

static void forget(model_object *object) {
  for (const feature *const *each = features; *each != NULL; each++)
    if ((*each)->on_death != NULL) (*each)->on_death(object);
  free(object->outside);
  free(object);
}

static void forget_the_dead(void) {
  size_t count = atomic_load_explicit(&object_count, memory_order_relaxed);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    model_object *object = objects[i];
    if (object->address == NULL) {
      forget(object);
      continue;
    }
    REQUIRE(!collected_fully || object->reached_in == pauses,
            "object %" PRIu64 " (%s), at %p, is unreachable but outlived a full collection",
            object->serial, object->type->name, object->address);
    objects[kept++] = object;
  }
  atomic_store_explicit(&object_count, kept, memory_order_relaxed);
}

void model_begin_pause(void *unused) {
  (void)unused;
  full_collections = scav_heap_usage(this_round.heap).full_collections;
}

void model_check(void *unused) {
  (void)unused;
  pauses++;
  collected_fully = scav_heap_usage(this_round.heap).full_collections != full_collections;
  for (size_t i = 0; i < atomic_load_explicit(&object_count, memory_order_relaxed); i++)
    if (objects[i]->address != NULL) note_cleared_slots(objects[i]);
  check_reachable();
  forget_the_dead();
  for (const feature *const *each = features; *each != NULL; each++)
    if ((*each)->after_check != NULL) (*each)->after_check();
}

void model_for_each(void (*each)(const model_object *object)) {
  for (size_t i = 0; i < atomic_load_explicit(&object_count, memory_order_relaxed); i++)
    each(objects[i]);
}

uint64_t model_pauses(void) { return pauses; }

bool model_collected_fully(void) { return collected_fully; }

size_t model_live_bytes(void) { return live_bytes; }
