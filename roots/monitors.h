// The synchronizer kind: a table from objects to the VM's monitor records.
#ifndef ROOTS_MONITORS_H
#define ROOTS_MONITORS_H

#include <scav/base.h>

void *monitors_create(scav_heap *heap);
void monitors_destroy(void *opaque);

#endif
