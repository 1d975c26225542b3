// The system dictionary kind: (loader, name) -> class, for as long as the loader lives.
#ifndef ROOTS_LOADERS_SYSTEM_DICTIONARY_H
#define ROOTS_LOADERS_SYSTEM_DICTIONARY_H

#include <scav/base.h>

void *system_dictionary_create(scav_heap *heap);
void system_dictionary_destroy(void *store);

#endif
