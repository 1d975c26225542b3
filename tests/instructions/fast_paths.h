// Inline calls as a VM would write them, compiled apart from the program that counts their steps.
#ifndef TESTS_FAST_PATHS_H
#define TESTS_FAST_PATHS_H

#include <scav/scav.h>

typedef struct node {
  struct node *next;
  long value;
} node;

extern scav_type node_type;

// All are called alike, and return `value` or the new object.
typedef node *fast_path(scav_thread *thread, node *object, node *value);
fast_path do_nothing, allocate_node, store_bare, store_with_barrier;

#endif
