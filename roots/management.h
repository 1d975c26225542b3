// The management kind: objects that stand for pools and collectors, and thread dumps.
#ifndef ROOTS_MANAGEMENT_H
#define ROOTS_MANAGEMENT_H

#include <scav/base.h>

void *management_create(scav_heap *heap);
void management_destroy(void *opaque);

#endif
