// The string table kind: interned objects, held weakly.
#ifndef ROOTS_STRING_TABLE_H
#define ROOTS_STRING_TABLE_H

#include <scav/base.h>

void *string_table_create(scav_heap *heap);
void string_table_destroy(void *opaque);

#endif
