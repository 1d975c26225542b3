// The JVMTI kind: the objects of pending allocation events, and weak tags.
#ifndef ROOTS_JVMTI_H
#define ROOTS_JVMTI_H

#include <scav/base.h>

void *jvmti_create(scav_heap *heap);
void jvmti_destroy(void *opaque);

#endif
