// The universe kind: addresses and ranges of the VM's globals.
#ifndef ROOTS_UNIVERSE_H
#define ROOTS_UNIVERSE_H

#include <scav/base.h>

void *universe_create(scav_heap *heap);
void universe_destroy(void *store);

#endif
