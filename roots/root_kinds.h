// The table of root kinds.
#ifndef ROOTS_ROOT_KINDS_H
#define ROOTS_ROOT_KINDS_H

#include <scav/roots.h>

typedef struct root_kind {
  const char *name;
  // Makes the kind's store and adds its sources to heap->roots. Returns NULL if out of memory.
  void *(*create_store)(scav_heap *heap);
  void (*destroy_store)(void *store);
} root_kind;

extern const root_kind root_kinds[SCAV_ROOT_KIND_COUNT];

#endif
