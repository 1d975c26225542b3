// A growable array of pointers. It grows outside pauses, which therefore never need malloc.
#ifndef CORE_VECTOR_H
#define CORE_VECTOR_H

#include "core/base.h"

#include <stdlib.h>

typedef struct vector {
  void **items;
  size_t count;
  size_t capacity;
} vector;

// Makes room for `total` items in all.
static inline bool vector_reserve(vector *list, size_t total) {
  if (total <= list->capacity) return true;
  size_t capacity = max_size(total, 2 * list->capacity + 4);
  void **items = realloc(list->items, capacity * sizeof *items);
  if (!items) return false;
  list->items = items;
  list->capacity = capacity;
  return true;
}

static inline bool vector_push(vector *list, void *item) {
  if (!vector_reserve(list, list->count + 1)) return false;
  list->items[list->count++] = item;
  return true;
}

// Fills the place with the last item, and returns that.
static inline void *vector_remove_at(vector *list, size_t index) {
  return list->items[index] = list->items[--list->count];
}

static inline void vector_destroy(vector *list) { free(list->items); }

#endif
