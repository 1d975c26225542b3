// Pinned objects, which are roots of the JNI handles kind.
#ifndef ROOTS_PINS_H
#define ROOTS_PINS_H

#include <scav/base.h>

void *pins_create(scav_heap *heap);
void pins_destroy(void *store);

#endif
