// Objects whose deaths the VM is to hear of, each with a word of data.
//
// One array holds them, in four runs. An entry passes to a neighbouring run by one swap, so a pause
// needs no memory, and a scavenge looks only at the two runs in the middle.
#ifndef ROOTS_MORTAL_LIST_H
#define ROOTS_MORTAL_LIST_H

#include "core/object/visitor.h"

typedef struct mortal {
  scav_slot object; // Untagged.
  void *data;
} mortal;

// The young runs may also hold old objects, until the next collection ends.
typedef enum mortal_run { LIVE_OLD, LIVE_YOUNG, DEAD_YOUNG, DEAD_OLD, MORTAL_RUNS } mortal_run;

// Zeroed, it is empty. The caller locks.
typedef struct mortal_list {
  mortal *entries;
  size_t capacity;
  size_t starts[MORTAL_RUNS + 1]; // The last is the number of entries.
} mortal_list;

static inline size_t mortal_list_dead(const mortal_list *list) {
  return list->starts[MORTAL_RUNS] - list->starts[DEAD_YOUNG];
}

// Returns false if out of memory.
bool mortal_list_add(mortal_list *list, mortal entry, bool young);

// Removes a dead entry, or returns false if there is none.
bool mortal_list_take_dead(mortal_list *list, mortal *entry);

// Moves every live entry to the start of DEAD_YOUNG, and returns how many.
size_t mortal_list_condemn_all(mortal_list *list);

// The calls below are for a pause.

// Moves the entries whose objects are unreached to the start of DEAD_YOUNG, and returns how many.
// Adds the number that it looked at to `*examined`.
size_t mortal_list_find_dead(mortal_list *list, const scav_heap *heap, bool young_only,
                             uint64_t *examined);

// After a collection: moves the entries whose objects are not young to the old runs.
void mortal_list_age(mortal_list *list, const scav_heap *heap);

#endif
