// A table of roots for each root kind, reported by a callback in parts and in any form; and one of
// weak roots.
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"

enum { TABLE_SLOTS = 12 };

typedef struct callback_roots {
  root_table table;
  scav_root_kind kind;
  size_t parts;
  uint64_t form;
  scav_root_registration *registration;
} callback_roots;

static callback_roots kinds[SCAV_ROOT_KIND_COUNT];
static callback_roots weak_roots;

static void scan(scav_visitor *visitor, void *data, size_t part) {
  const callback_roots *roots = data;
  size_t first = TABLE_SLOTS * part / roots->parts;
  size_t end = TABLE_SLOTS * (part + 1) / roots->parts;
  visit_slots(visitor, roots->table.slots + first, end - first, roots->form + part);
}

static void add_callback(scav_thread *thread, random_source *random, callback_roots *roots) {
  roots->parts = 1 + random_below(random, 5);
  roots->form = random_bits(random);
  scav_root_callback callback = {.name = roots->table.name,
                                 .kind = roots->kind,
                                 .scan = scan,
                                 .data = roots,
                                 .parts = roots->parts,
                                 .weak = roots == &weak_roots};
  scav_error error;
  roots->registration = scav_root_callback_add(thread, &callback, &error);
  REQUIRE(roots->registration != NULL, "%s", error.message);
}

static void start(scav_thread *thread, random_source *random) {
  for (size_t kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++) {
    kinds[kind].table = root_table_create(scav_root_kind_name((scav_root_kind)kind), TABLE_SLOTS);
    kinds[kind].kind = (scav_root_kind)kind;
    add_callback(thread, random, &kinds[kind]);
    share_roots(&kinds[kind].table);
  }
  weak_roots.table = root_table_create("the weak roots", TABLE_SLOTS);
  weak_roots.kind = (scav_root_kind)random_below(random, SCAV_ROOT_KIND_COUNT);
  add_callback(thread, random, &weak_roots);
}

static void trace(void) {
  for (size_t kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++) model_reach_table(&kinds[kind].table);
  for (size_t i = 0; i < TABLE_SLOTS; i++) {
    forget_if_dead(&weak_roots.table.expected[i]);
    check_place(root_place(&weak_roots.table, i));
  }
}

static void set_weak_root(mutator *self) {
  model_value value = random_value(self);
  pthread_mutex_lock(model_lock(weak_roots.table.expected));
  set_root(&weak_roots.table, random_below(&self->random, TABLE_SLOTS), value);
  pthread_mutex_unlock(model_lock(weak_roots.table.expected));
}

static void replace_callback(mutator *self) {
  size_t kind = random_below(&self->random, SCAV_ROOT_KIND_COUNT);
  pthread_mutex_t *lock = model_lock(kinds[kind].table.expected);
  pthread_mutex_lock(lock);
  scav_root_callback_remove(self->thread, kinds[kind].registration);
  add_callback(self->thread, &self->random, &kinds[kind]);
  pthread_mutex_unlock(lock);
}

static const operation operations[] = {
    {.run = replace_callback, .weight = 40},
    {.run = set_weak_root, .weight = 40},
    {0},
};

const feature callbacks_feature = {.operations = operations, .start = start, .trace = trace};
