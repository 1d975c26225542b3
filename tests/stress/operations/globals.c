// Registered globals, under a changing set of ranges that overlap.
#include "tests/stress/feature.h"

enum { GLOBALS = 64, EXTRA_RANGES = 4 };

typedef struct range {
  scav_value *first;
  size_t count;
} range;

static root_table globals;
static range extra_ranges[EXTRA_RANGES];
static pthread_mutex_t ranges_lock = PTHREAD_MUTEX_INITIALIZER;

static void add_range(scav_thread *thread, range added) {
  REQUIRE(scav_globals_add(thread, added.first, added.count), "could not add globals");
}

static void start(scav_thread *thread, random_source *random) {
  (void)random;
  globals = root_table_create("the globals", GLOBALS);
  add_range(thread, (range){globals.slots, GLOBALS});
  share_roots(&globals);
}

static void trace(void) { model_reach_table(&globals); }

static void replace_extra_range(mutator *self) {
  size_t first = random_below(&self->random, GLOBALS);
  range added = {globals.slots + first, 1 + random_below(&self->random, GLOBALS - first)};
  add_range(self->thread, added);

  range *entry = &extra_ranges[random_below(&self->random, EXTRA_RANGES)];
  pthread_mutex_lock(&ranges_lock);
  range removed = *entry;
  *entry = added;
  pthread_mutex_unlock(&ranges_lock);
  REQUIRE(removed.first == NULL || scav_globals_remove(self->thread, removed.first, removed.count),
          "a range of globals was no longer registered");
}

// For a while the registers are roots of two kinds.
static void register_registers(mutator *self) {
  add_range(self->thread, (range){self->registers.slots, REGISTERS});
  run_nested_operations(self);
  REQUIRE(scav_globals_remove(self->thread, self->registers.slots, REGISTERS),
          "the registers were no longer globals");
}

static const operation operations[] = {
    {.run = replace_extra_range, .weight = 40},
    {.run = register_registers, .weight = 40},
    {0},
};

const feature globals_feature = {.operations = operations, .start = start, .trace = trace};
