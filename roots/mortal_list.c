#include "roots/mortal_list.h"

#include "core/heap.h"

#include <stdlib.h>

enum { LEAST_CAPACITY = 256, PREFETCH_ENTRIES = 8 };

static void swap(mortal_list *list, size_t a, size_t b) {
  mortal held = list->entries[a];
  list->entries[a] = list->entries[b];
  list->entries[b] = held;
}

// Makes an entry of `run` the first of the next.
static void move_up(mortal_list *list, mortal_run run, size_t index) {
  swap(list, index, --list->starts[run + 1]);
}

// Makes it the last of the one before, and returns its new index.
static size_t move_down(mortal_list *list, mortal_run run, size_t index) {
  swap(list, index, list->starts[run]);
  return list->starts[run]++;
}

static bool resize(mortal_list *list, size_t capacity) {
  mortal *entries = realloc(list->entries, capacity * sizeof *entries);
  if (!entries) return false;
  list->entries = entries;
  list->capacity = capacity;
  return true;
}

bool mortal_list_add(mortal_list *list, mortal entry, bool young) {
  size_t index = list->starts[MORTAL_RUNS];
  if (index == list->capacity && !resize(list, max_size(2 * index, LEAST_CAPACITY))) return false;
  list->entries[list->starts[MORTAL_RUNS]++] = entry;
  index = move_down(list, DEAD_YOUNG, move_down(list, DEAD_OLD, index));
  if (!young) move_down(list, LIVE_YOUNG, index);
  return true;
}

bool mortal_list_take_dead(mortal_list *list, mortal *entry) {
  if (mortal_list_dead(list) == 0) return false;
  size_t count = --list->starts[MORTAL_RUNS];
  *entry = list->entries[count];
  list->starts[DEAD_OLD] = min_size(list->starts[DEAD_OLD], count);
  if (list->capacity > LEAST_CAPACITY && count < list->capacity / 8)
    (void)resize(list, list->capacity / 2); // If that fails the array is merely roomy.
  return true;
}

size_t mortal_list_condemn_all(mortal_list *list) {
  size_t live = list->starts[DEAD_YOUNG];
  list->starts[LIVE_YOUNG] = list->starts[DEAD_YOUNG] = 0;
  return live;
}

static void move_unreached_up(mortal_list *list, mortal_run run, const scav_heap *heap,
                              bool young_only) {
  for (size_t i = list->starts[run + 1]; i-- > list->starts[run];) {
    if (young_only && i >= PREFETCH_ENTRIES)
      __builtin_prefetch(header_of(list->entries[i - PREFETCH_ENTRIES].object));
    if (!object_is_reached(heap, list->entries[i].object, young_only)) move_up(list, run, i);
  }
}

size_t mortal_list_find_dead(mortal_list *list, const scav_heap *heap, bool young_only,
                             uint64_t *examined) {
  size_t live_end = list->starts[DEAD_YOUNG];
  *examined += live_end - list->starts[young_only ? LIVE_YOUNG : LIVE_OLD];
  if (!young_only) move_unreached_up(list, LIVE_OLD, heap, young_only);
  move_unreached_up(list, LIVE_YOUNG, heap, young_only);
  return live_end - list->starts[DEAD_YOUNG];
}

void mortal_list_age(mortal_list *list, const scav_heap *heap) {
  for (size_t i = list->starts[LIVE_YOUNG]; i < list->starts[DEAD_YOUNG]; i++)
    if (!spaces_is_young(&heap->spaces, list->entries[i].object)) move_down(list, LIVE_YOUNG, i);
  for (size_t i = list->starts[DEAD_OLD]; i-- > list->starts[DEAD_YOUNG];)
    if (!spaces_is_young(&heap->spaces, list->entries[i].object)) move_up(list, DEAD_YOUNG, i);
}
