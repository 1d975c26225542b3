// Walks, histograms, paths and snapshots. Their pause is checked like any other, so the model knows
// exactly what was reachable in it.
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct inspection {
  scav_selection selection;
  model_object *sought; // Of a path.
  uintptr_t *walked;    // NULL unless this is a walk.
  size_t walked_count;
  size_t walked_capacity;
  // What the model found.
  bool sought_is_reachable;
  size_t objects;
  size_t bytes;
} inspection;

// One runs at a time. Only its thread and pauses touch it.
static inspection current;
static atomic_bool is_claimed;

static int by_address(const void *a, const void *b) {
  return (*(const uintptr_t *)a > *(const uintptr_t *)b) -
         (*(const uintptr_t *)a < *(const uintptr_t *)b);
}

static void compare_object(const model_object *object) {
  bool is_reachable = object->reached_in == model_pauses();
  bool is_selected = is_reachable || current.selection == SCAV_ALL_OBJECTS;
  current.objects += is_selected;
  current.bytes += is_selected ? object->heap_bytes : 0;
  current.sought_is_reachable |= is_reachable && object == current.sought;
  if (current.walked == NULL) return;
  uintptr_t address = (uintptr_t)object->address;
  bool was_walked =
      bsearch(&address, current.walked, current.walked_count, sizeof address, by_address) != NULL;
  REQUIRE(was_walked == is_selected, "a walk %s object %" PRIu64 " (%s), which is %s",
          was_walked ? "listed" : "missed", object->serial, object->type->name,
          is_reachable ? "reachable" : "unreachable");
}

static void after_check(void) {
  if (!model_is_inspected) return;
  if (current.walked != NULL)
    qsort(current.walked, current.walked_count, sizeof *current.walked, by_address);
  for (size_t i = 1; current.walked != NULL && i < current.walked_count; i++)
    REQUIRE(current.walked[i - 1] != current.walked[i], "a walk listed an object twice");
  model_for_each(compare_object);
}

// The call holds its object through the pauses of other threads, which may come before its own.
static void trace(void) {
  if (!model_is_inspected) model_reach(current.sought);
}

static bool list_object(void *object, void *unused) {
  (void)unused;
  if (current.walked_count == current.walked_capacity) {
    current.walked_capacity *= 2;
    current.walked = realloc(current.walked, current.walked_capacity * sizeof *current.walked);
    REQUIRE(current.walked != NULL, "no memory for a walk");
  }
  current.walked[current.walked_count++] = (uintptr_t)object;
  return true;
}

static bool walk(mutator *self, scav_error *error) {
  current.walked_capacity = 1024;
  current.walked = zeroed(current.walked_capacity, sizeof *current.walked);
  bool done = scav_walk_heap(self->thread, current.selection, list_object, NULL, error);
  free(current.walked);
  return done;
}

// The heap also holds objects that the model does not know.
static bool take_histogram(mutator *self, scav_error *error) {
  scav_histogram *taken = scav_histogram_take(self->thread, current.selection, error);
  if (taken == NULL) return false;
  REQUIRE(taken->objects >= current.objects && taken->bytes >= current.bytes,
          "a histogram has %zu objects, and the model %zu", taken->objects, current.objects);
  size_t bytes = 0;
  for (size_t i = 0; i < taken->row_count; i++) bytes += taken->rows[i].bytes;
  REQUIRE(bytes == taken->bytes, "the rows of a histogram do not add up");
  bool written = scav_histogram_write(taken, "/dev/null", error);
  scav_histogram_free(taken);
  return written;
}

static bool find_path(mutator *self, scav_error *error) {
  current.sought = random_object(self);
  if (current.sought == NULL) return true;
  clear_registers(self);
  scav_path *path = scav_path_find(self->thread, current.sought->address, error);
  if (path == NULL) return false;
  REQUIRE((path->reachability != SCAV_UNREACHABLE) == current.sought_is_reachable,
          "a path has reachability %d, and the model disagrees", (int)path->reachability);
  REQUIRE(!current.sought_is_reachable ||
              (path->length > 0 && path->steps[path->length - 1].object == current.sought->address),
          "a path leads to another object");
  bool written = scav_path_write(path, "/dev/null", error);
  scav_path_free(path);
  return written;
}

static bool write_snapshot(mutator *self, scav_error *error) {
  return scav_snapshot_write(self->thread, "/dev/null", error);
}

static void name_type(scav_name *name, void *type_data, void *unused) {
  (void)unused;
  const model_type *type = type_data;
  if (type != NULL) (void)snprintf(name->text, sizeof name->text, "\"%s\"\n", type->name);
}

static void name_registers(scav_slot_names *names, void *data) {
  const root_table *registers = data;
  for (size_t i = 0; i < registers->count; i++)
    scav_name_slot(names, &registers->slots[i], registers->name);
}

static void inspect(mutator *self) {
  static bool (*const kinds[])(mutator *, scav_error *) = {
      walk, walk, walk, find_path, find_path, find_path, take_histogram, write_snapshot};
  // Pairs with the release below, by the last thread to inspect.
  if (atomic_exchange_explicit(&is_claimed, true, memory_order_acquire)) return;
  current.selection = one_in(&self->random, 4) ? SCAV_ALL_OBJECTS : SCAV_LIVE_OBJECTS;
  scav_namer namer = {.type = name_type, .root_slots = name_registers, .data = &self->registers};
  scav_set_namer(self->thread, one_in(&self->random, 2) ? &namer : NULL);
  model_is_inspected = true;
  scav_error error;
  REQUIRE(kinds[random_below(&self->random, sizeof kinds / sizeof *kinds)](self, &error), "%s",
          error.message);
  model_is_inspected = false;
  scav_set_namer(self->thread, NULL);
  current = (inspection){0};
  atomic_store_explicit(&is_claimed, false, memory_order_release);
}

static const operation operations[] = {{.run = inspect, .weight = 6, .waits = true}, {0}};

const feature inspection_feature = {
    .operations = operations, .trace = trace, .after_check = after_check};
