// What a destructor is given: a copy of its dead object, outside the heap and without references.
// So the object is freed by the collection that finds it dead, and nothing can bring it back. The
// memory is set aside when the object is allocated.
#ifndef ROOTS_REMAINS_H
#define ROOTS_REMAINS_H

#include "core/heap.h"
#include "core/object/object.h"

typedef struct remains remains;

// Returns NULL if out of memory.
remains *remains_reserve(const scav_heap *heap, address object);

// Copies the object, which is dead but not yet overwritten.
void remains_fill(remains *self, const scav_heap *heap, address object);

// Runs the destructor, and frees the copy.
void remains_destroy(remains *self);

#endif
