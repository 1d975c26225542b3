// Code that has no loader: writable, mapped twice, or write-protected. There is enough of it for
// workers to share, and protected pieces share pages.
#include "tests/stress/feature.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PIECES = 600, PIECE_BYTES = 21, REFERENCES = 2, AREA_BYTES = PIECES * PIECE_BYTES };
typedef enum area_kind { WRITABLE, MAPPED_TWICE, PROTECTED, AREA_KINDS } area_kind;

static const size_t offsets[REFERENCES] = {12, 3};

typedef struct piece {
  scav_code *code;
  area_kind kind;
  model_value expected[REFERENCES];
} piece;

// Nothing here is a safepoint, so one lock does.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static piece pieces[PIECES];
static char *areas[AREA_KINDS];
static char *second_mapping;

// `at` is NULL, or an area to replace.
static char *map_area(char *at, int protection, int file) {
  int flags = (file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED) | (at != NULL ? MAP_FIXED : 0);
  char *area = mmap(at, AREA_BYTES, protection, flags, file, 0);
  REQUIRE(area != MAP_FAILED, "could not map memory for code");
  return area;
}

// Puts both mappings on a new file, which keeps their contents.
static void map_twice(void) {
  int file = memfd_create("code", 0);
  REQUIRE(file >= 0 && write(file, second_mapping, AREA_BYTES) == AREA_BYTES,
          "could not make a file for code");
  areas[MAPPED_TWICE] = map_area(areas[MAPPED_TWICE], PROT_READ, file);
  map_area(second_mapping, PROT_READ | PROT_WRITE, file);
  close(file);
}

static void start(scav_thread *thread, random_source *random) {
  (void)thread, (void)random;
  areas[WRITABLE] = map_area(NULL, PROT_READ | PROT_WRITE, -1);
  areas[PROTECTED] = map_area(NULL, PROT_READ, -1);
  second_mapping = map_area(NULL, PROT_READ, -1);
  map_twice();
}

static char *place_in(char *area, const piece *which) {
  return area + (which - pieces) * PIECE_BYTES;
}

static model_value check_reference(piece *which, size_t index) {
  scav_value value = 0;
  memcpy(&value, place_in(areas[which->kind], which) + offsets[index], sizeof value);
  return check_value("some code", value, &which->expected[index]);
}

static void trace(void) {
  for (piece *each = pieces; each < pieces + PIECES; each++)
    for (size_t i = 0; each->code != NULL && i < REFERENCES; i++)
      model_reach(check_reference(each, i).target);
}

static void write_references(mutator *self, piece *which) {
  char *area = which->kind == MAPPED_TWICE ? second_mapping : areas[which->kind];
  if (which->kind == PROTECTED) mprotect(area, AREA_BYTES, PROT_READ | PROT_WRITE);
  for (size_t i = 0; i < REFERENCES; i++) {
    which->expected[i] = random_value(self);
    scav_value value = encode(which->expected[i]);
    memcpy(place_in(area, which) + offsets[i], &value, sizeof value);
  }
  if (which->kind == PROTECTED) mprotect(area, AREA_BYTES, PROT_READ);
}

static void compile(mutator *self, piece *which) {
  which->kind =
      one_in(&self->random, 16) ? PROTECTED : (area_kind)random_below(&self->random, PROTECTED);
  write_references(self, which);
  scav_code_spec spec = {.start = place_in(areas[which->kind], which),
                         .size = PIECE_BYTES,
                         .reference_offsets = offsets,
                         .reference_count = REFERENCES,
                         .write_protected = which->kind == PROTECTED};
  if (which->kind == MAPPED_TWICE) spec.writable_start = place_in(second_mapping, which);
  scav_error error;
  which->code = scav_code_register(self->thread, &spec, &error);
  REQUIRE(which->code != NULL, "%s", error.message);
}

static void change_run(mutator *self) {
  size_t first = random_below(&self->random, PIECES);
  size_t count = 1 + random_size(&self->random, 10);
  bool discards = one_in(&self->random, 2);
  pthread_mutex_lock(&lock);
  for (size_t i = first; i < first + count; i++) {
    piece *which = &pieces[i % PIECES];
    if (discards) {
      scav_code_unregister(self->thread, which->code);
      which->code = NULL;
    } else if (which->code == NULL) {
      compile(self, which);
    } else {
      set_random_register(self, check_reference(which, 0));
      write_references(self, which);
      scav_code_barrier(self->thread, which->code);
    }
  }
  pthread_mutex_unlock(&lock);
}

static const operation operations[] = {{.run = change_run, .weight = 30}, {0}};

const feature code_feature = {
    .operations = operations, .start = start, .trace = trace, .after_fork = map_twice};
