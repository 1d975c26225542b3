// Loaders that come and go, with their types, slots, dictionary entries and code.
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"

#include <string.h>

// A loader's values are numbered: first its slots, then its entries, then those in its code.
enum { LOADERS = 24, EACH = 3, FIRST_ENTRY = EACH, FIRST_IN_CODE = 2 * EACH, VALUES = 3 * EACH };
enum { KEEPERS = 3 };

static const size_t code_offsets[EACH] = {1, 11, 19};

typedef struct model_loader {
  scav_loader *loader;            // NULL if the record is free.
  bool dead;                      // Found so by a pause, and not yet unloaded.
  bool runs;                      // A callback reports it, as a frame would.
  model_object *keepers[KEEPERS]; // Its object, which is NULL if it is permanent, and instances.
  model_type type;
  scav_slot *slots[EACH];
  scav_code *code;
  char code_bytes[27];
  model_value expected[VALUES];
} model_loader;

// Nothing here is a safepoint, so one lock does.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static model_loader loaders[LOADERS];

static model_value check_datum(scav_thread *thread, model_loader *record, size_t index) {
  scav_value value = 0;
  if (index < FIRST_ENTRY)
    value = *record->slots[index];
  else if (index < FIRST_IN_CODE)
    REQUIRE(scav_dictionary_find(thread, record->loader, &index, sizeof index, &value),
            "a dictionary entry is missing");
  else
    memcpy(&value, record->code_bytes + code_offsets[index - FIRST_IN_CODE], sizeof value);
  return check_value("a loader's data", value, &record->expected[index]);
}

static void set_value(scav_thread *thread, model_loader *record, size_t index, model_value value) {
  record->expected[index] = value;
  scav_value bits = encode(value);
  if (index == 0) {
    *record->slots[index] = bits;
    scav_loader_barrier(thread, record->slots[index]);
  } else if (index < FIRST_ENTRY) {
    scav_loader_store(thread, record->slots[index], bits);
  } else if (index < FIRST_IN_CODE) {
    scav_dictionary_remove(thread, record->loader, &index, sizeof index);
    REQUIRE(scav_dictionary_add(thread, record->loader, &index, sizeof index, &bits),
            "could not add a dictionary entry");
  } else {
    memcpy(record->code_bytes + code_offsets[index - FIRST_IN_CODE], &bits, sizeof bits);
    scav_code_barrier(thread, record->code);
  }
}

static void on_unload(scav_thread *thread, scav_loader *loader, void *data) {
  (void)thread;
  model_loader *record = data;
  pthread_mutex_lock(&lock);
  REQUIRE(record->loader == loader && record->dead, "a live loader was unloaded");
  record->loader = NULL;
  pthread_mutex_unlock(&lock);
}

static void create(mutator *self, model_loader *record, model_object *object) {
  scav_thread *thread = self->thread;
  *record = (model_loader){.keepers = {object}, .type = *random_type(&self->random)};
  record->loader = scav_loader_create(
      thread, &(scav_loader_spec){object != NULL ? object->address : NULL, on_unload, record});
  REQUIRE(record->loader != NULL, "could not create a loader");
  scav_error error;
  record->type.spec.data = &record->type;
  record->type.has_weakness = record->type.is_ephemeron = false; // The spec has none.
  record->type.type = scav_loader_add_type(thread, record->loader, &record->type.spec, &error);
  REQUIRE(scav_type_is_valid(record->type.type), "%s", error.message);
  scav_code_spec code = {.start = record->code_bytes,
                         .size = sizeof record->code_bytes,
                         .reference_offsets = code_offsets,
                         .reference_count = EACH,
                         .loader = object != NULL ? record->loader : NULL};
  record->code = scav_code_register(thread, &code, &error);
  REQUIRE(record->code != NULL, "%s", error.message);
  for (size_t i = 0; i < EACH; i++) {
    record->slots[i] = scav_loader_add_slot(thread, record->loader, 0);
    REQUIRE(record->slots[i] != NULL, "could not add a loader's slot");
  }
  for (size_t i = 0; i < VALUES; i++) set_value(thread, record, i, random_value(self));
}

static void instantiate(mutator *self, model_loader *record) {
  model_object **keeper = &record->keepers[1 + random_below(&self->random, KEEPERS - 1)];
  if (*keeper != NULL) return;
  unsigned flags = SCAV_ALLOC_NO_COLLECT | (one_in(&self->random, 8) ? SCAV_ALLOC_NON_MOVING : 0);
  size_t length = length_for(&record->type, 2, &self->random);
  void *address = scav_alloc_with(self->thread, record->type.type, length, flags);
  if (address == NULL) return;
  *keeper = adopt_object(self->thread, address, &record->type, length, flags);
  set_random_register(self, reference_to(self, *keeper));
}

// A loader that is unreachable may still be used until a full collection finds it so.
static void use(mutator *self, model_loader *record) {
  size_t index = random_below(&self->random, VALUES);
  model_value value = check_datum(self->thread, record, index);
  record->runs = one_in(&self->random, 4);
  if (one_in(&self->random, 4))
    instantiate(self, record);
  else if (one_in(&self->random, 4))
    set_random_register(self, value);
  else
    set_value(self->thread, record, index, random_value(self));
}

static void create_or_use(mutator *self) {
  model_loader *record = &loaders[random_below(&self->random, LOADERS)];
  model_object *object = random_object(self);
  pthread_mutex_lock(&lock);
  if (record->loader != NULL && !record->dead)
    use(self, record);
  else if (record->loader == NULL && (record == loaders || object != NULL))
    create(self, record, record == loaders ? NULL : object);
  pthread_mutex_unlock(&lock);
}

static void report_running(scav_visitor *visitor, void *unused, size_t part) {
  (void)unused;
  if (loaders[part].runs) scav_visit_loader(visitor, loaders[part].loader);
}

static void start(scav_thread *thread, random_source *random) {
  (void)random;
  scav_root_callback running = {.name = "running loaders",
                                .kind = SCAV_ROOTS_THREADS,
                                .scan = report_running,
                                .parts = LOADERS};
  scav_error error;
  REQUIRE(scav_root_callback_add(thread, &running, &error), "%s", error.message);
}

static void note_deaths(model_loader *record) {
  REQUIRE(!record->dead, "a dead loader outlasted its pause");
  void *object = scav_loader_object(scav_current_thread(this_round.heap), record->loader);
  record->dead = record != loaders && object == NULL;
  REQUIRE(!record->dead || !record->runs, "a loader that a callback reports was unloaded");
  REQUIRE(!record->dead || model_collected_fully(), "a scavenge unloaded a loader");
  REQUIRE(record == loaders || object == record->keepers[0]->address,
          "a loader is at odds with its object");
  for (size_t i = 0; i < KEEPERS; i++) {
    if (record->keepers[i] != NULL && record->keepers[i]->address == NULL)
      record->keepers[i] = NULL;
    REQUIRE(!record->dead || record->keepers[i] == NULL, "an instance outlived its loader");
  }
}

static void trace(void) {
  for (model_loader *record = loaders; record < loaders + LOADERS; record++)
    if (record->loader != NULL) note_deaths(record);
}

static bool must_live(const model_loader *record) {
  for (size_t i = 0; i < KEEPERS; i++)
    if (record->keepers[i] != NULL && record->keepers[i]->reached_in == model_pauses()) return true;
  return record == loaders || record->runs || !(model_collected_fully() || model_is_inspected);
}

static void trace_dependent(void) {
  scav_thread *thread = scav_current_thread(this_round.heap);
  for (model_loader *record = loaders; record < loaders + LOADERS; record++) {
    if (record->loader == NULL || !must_live(record)) continue;
    model_reach(record->keepers[0]);
    for (size_t i = 0; i < VALUES; i++) model_reach(check_datum(thread, record, i).target);
  }
}

static const operation operations[] = {{.run = create_or_use, .weight = 300}, {0}};

const feature loaders_feature = {
    .operations = operations, .start = start, .trace = trace, .trace_dependent = trace_dependent};
