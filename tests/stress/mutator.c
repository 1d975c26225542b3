#include "tests/stress/mutator.h"

#include "tests/stress/feature.h"

#include <signal.h>

enum { MAX_SHARED_TABLES = 64 };

static mutator mutators[MAX_MUTATORS];
static size_t mutator_count;
static const root_table *shared_tables[MAX_SHARED_TABLES];
static size_t shared_count;

static void run_operations(mutator *self, uint64_t count) {
  for (; count > 0 && self->operations_left > 0; count--) {
    self->operations_left--;
    note_progress();
    const operation *next = random_operation(&self->random);
    while (next->waits && self->no_collect_depth > 0) next = random_operation(&self->random);
    next->run(self);
  }
}

void run_nested_operations(mutator *self) {
  if (self->nesting == MAX_NESTING) return;
  self->nesting++;
  run_operations(self, random_size(&self->random, 6));
  self->nesting--;
}

void mutator_attach(mutator *self) {
  self->thread = scav_attach(this_round.heap);
  REQUIRE(self->thread != NULL, "a thread could not attach");
  // The range and the single slots overlap.
  scav_root_range(self->thread, self->registers.slots, REGISTERS / 2 + 2);
  for (size_t i = REGISTERS / 2; i < REGISTERS; i++)
    scav_root(self->thread, &self->registers.slots[i]);
}

void clear_registers(mutator *self) {
  for (size_t i = 0; i < REGISTERS; i++) set_root(&self->registers, i, (model_value){0});
}

static void *mutator_main(void *data) {
  mutator *self = data;
  mutator_attach(self);
  run_operations(self, UINT64_MAX);
  clear_registers(self);
  scav_detach(self->thread);
  return NULL;
}

void run_mutators(size_t count, random_source *random) {
  mutator_count = count;
  for (size_t i = 0; i < count; i++)
    mutators[i] = (mutator){.random = {random_bits(random)},
                            .operations_left = (this_round.settings.operations + i) / count,
                            .registers = root_table_create("the registers", REGISTERS)};
  pthread_t threads[MAX_MUTATORS];
  for (size_t i = 0; i < count; i++)
    REQUIRE(pthread_create(&threads[i], NULL, mutator_main, &mutators[i]) == 0,
            "could not start mutator %zu", i);
  // Signals are for the threads that use the heap.
  sigset_t all;
  sigfillset(&all);
  sigdelset(&all, SIGABRT);
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &all, &before);
  for (size_t i = 0; i < count; i++) pthread_join(threads[i], NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void trace_mutators(void) {
  for (const mutator *each = mutators; each < mutators + mutator_count; each++) {
    model_reach_table(&each->registers);
    for (size_t i = 0; i < each->frame_count; i++) model_reach_table(each->frames[i]);
  }
}

model_value reference_to(mutator *self, model_object *object) {
  return (model_value){object, random_pointer_tag(&self->random)};
}

void set_root(const root_table *table, size_t index, model_value value) {
  table->slots[index] = encode(value);
  table->expected[index] = value;
}

void set_random_register(mutator *self, model_value value) {
  set_root(&self->registers, random_below(&self->random, REGISTERS), value);
}

model_object *random_object(mutator *self) {
  return check_place(root_place(&self->registers, random_below(&self->random, REGISTERS))).target;
}

model_value random_value(mutator *self) {
  model_object *object = random_object(self);
  if (object != NULL && !one_in(&self->random, 8)) return reference_to(self, object);
  return (model_value){NULL, random_immediate(&self->random, object ? object->address : NULL)};
}

void share_roots(const root_table *table) {
  REQUIRE(shared_count < MAX_SHARED_TABLES, "too many shared root tables");
  shared_tables[shared_count++] = table;
}

const root_table *random_shared_roots(mutator *self) {
  return shared_tables[random_below(&self->random, shared_count)];
}
