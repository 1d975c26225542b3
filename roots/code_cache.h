// The code cache kind: references in machine code.
#ifndef ROOTS_CODE_CACHE_H
#define ROOTS_CODE_CACHE_H

#include <scav/base.h>

void *code_cache_create(scav_heap *heap);
void code_cache_destroy(void *store);

#endif
