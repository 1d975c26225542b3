// Putting the offsets that a VM declares in order.
#ifndef CORE_SORTING_H
#define CORE_SORTING_H

#include <stdlib.h>

static inline int compare_sizes(const void *a, const void *b) {
  return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

static inline void sort_sizes(size_t *sizes, size_t count) {
  qsort(sizes, count, sizeof *sizes, compare_sizes);
}

#endif
