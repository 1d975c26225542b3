// The VM's own objects.
#ifndef JVM_GC_UNIVERSE_H
#define JVM_GC_UNIVERSE_H

#include "runtime/value.h"

// Every member is a reference, and a root.
typedef struct universe_objects {
  object *out_of_memory_error; // Made in advance, since there is no room when it is needed.
} universe_objects;

extern universe_objects universe;

void add_universe_roots(java_thread *thread);

#endif
