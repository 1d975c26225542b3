// How an operation describes itself. Those of the same name on Scav, on Boehm's collector and in
// perf/java/Operations.java are equivalents.
#ifndef PERF_OPERATION_H
#define PERF_OPERATION_H

#include "programs/managed.h"

typedef struct box {
  struct box *next;
  size_t id;
} box;

enum { SCRATCH_SLOTS = 64, ARRAY_LENGTH = 16, RING_SLOTS = 1 << 16 };

// One thread's part of one sample.
typedef struct loop {
  size_t count;
  size_t entries;  // Of the table.
  size_t first_id; // From here up, `count` numbers that no box has had.
  sequence random;
  box **scratch; // An old array that no other thread uses. It is a root.
} loop;

typedef struct operation {
  const char *name;
  const char *description; // Of one turn of its loop.
  // Takes `self->count` turns. Collections that they bring on count towards the time.
  void (*run)(mutator *m, loop *self);
  // Optional: enters boxes[index] in a table. The operation is then run at several sizes.
  void (*fill)(mutator *m, size_t index);
  void (*prepare)(mutator *m); // Optional. Runs before that.
} operation;

// Each group ends with a zeroed entry, and the list with NULL.
extern const operation *const operation_groups[];
extern const operation portable_operations[];

// The old, live objects of the table, and at least one. Each has its index as its id.
extern box **boxes;
extern managed_type box_type;

// The `fill` of an operation whose table is the boxes themselves.
static inline void keep_box(mutator *m, size_t index) { (void)m, (void)index; }

static inline box *new_box(mutator *m, size_t id) {
  box *made = new_struct(m, box_type);
  made->id = id;
  return made;
}

static inline box *random_box(loop *self) {
  return boxes[random_below(&self->random, self->entries)];
}

// Defines a `run` function whose every turn does the statements given.
#define EACH_TURN(name, ...)                                                                       \
  static void name(mutator *m, loop *self) {                                                       \
    (void)m;                                                                                       \
    for (size_t turn = 0, count = self->count; turn < count; turn++) {                             \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  }

// Keeps the compiler from dropping, or merging, the work that led to `value`.
#define USE(value) __asm__ volatile("" : : "r"(value) : "memory")

// Fails the run if an operation did not do its job.
static inline void require(bool done) {
  if (__builtin_expect(!done, 0)) fail(STATUS_FAILED, "an operation failed");
}

#endif
