// Long-lived bulk that is cheap to check. It spreads the graph over many regions, some dense and
// some not, and in some rounds it fills the heap.
#include "tests/stress/feature.h"
#include "tests/stress/objects.h"
#include "tests/stress/operations/allocation.h"

// The mean size of a piece is PIECE_WORDS / 2.
enum { PIECE_WORDS = 4096, MOST_BYTES = 32 << 20, LONGEST_RUN_BITS = 8 };
// A full heap collects all the time. After this many pauses the ballast goes, to end the round.
enum { MOST_PAUSES = 300 };

static root_table ballast;

static void start(scav_thread *thread, random_source *random) {
  size_t limit = this_round.options.limit < MOST_BYTES ? this_round.options.limit : MOST_BYTES;
  size_t bytes = one_in(random, 2) ? random_below(random, limit + limit / 4) : 0;
  ballast = root_table_create("the ballast", 1 + bytes / (8 * PIECE_WORDS / 2));
  REQUIRE(scav_globals_add(thread, ballast.slots, ballast.count), "could not add globals");
}

static void trace(void) { model_reach_table(&ballast); }

// A piece refers to nothing, or the ballast would keep most of the graph alive.
static model_value make_piece(mutator *self) {
  const model_type *type = random_type_with(&self->random, SCAV_RAW_ARRAY);
  model_object *piece = allocate_blank(self, type, random_below(&self->random, PIECE_WORDS), 0);
  return piece != NULL ? reference_to(self, piece) : (model_value){0};
}

static void replace_run(mutator *self) {
  bool drops = one_in(&self->random, 6) || model_pauses() > MOST_PAUSES;
  size_t first = random_below(&self->random, ballast.count);
  size_t end = first + random_size(&self->random, LONGEST_RUN_BITS);
  for (size_t index = first; index <= end && index < ballast.count; index++) {
    model_value value = drops ? (model_value){0} : make_piece(self);
    drops = value.target == NULL;
    pthread_mutex_lock(model_lock(ballast.expected));
    set_root(&ballast, index, value);
    pthread_mutex_unlock(model_lock(ballast.expected));
  }
}

// Other operations can then pin, hash and point at a piece.
static void load_piece(mutator *self) {
  pthread_mutex_lock(model_lock(ballast.expected));
  model_value value = check_place(root_place(&ballast, random_below(&self->random, ballast.count)));
  pthread_mutex_unlock(model_lock(ballast.expected));
  if (value.target != NULL) set_random_register(self, value);
}

static const operation operations[] = {
    {.run = replace_run, .weight = 100},
    {.run = load_piece, .weight = 100},
    {0},
};

const feature ballast_feature = {.operations = operations, .start = start, .trace = trace};
