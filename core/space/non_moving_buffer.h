// A thread's share of non-moving space, from which it makes small objects without the lock.
//
// The share is a few pieces, each a filler with FILLER_BUFFERED. Objects are cut from the end of
// one, which leaves the space walkable and the offset entries of the rest right at every moment. So
// a buffer is never retired: any sweep frees what is left, and the thread then finds it out of
// date.
//
// scav_find_object may be walking a piece meanwhile. The release stores here pair with its loads.
#ifndef CORE_SPACE_NON_MOVING_BUFFER_H
#define CORE_SPACE_NON_MOVING_BUFFER_H

#include "core/base.h"

// A class for each power of two, so that small objects fill small holes.
enum { LEAST_CLASS_BITS = 5, BUFFER_CLASSES = 7 };
enum { MOST_BUFFERED_OBJECT_BYTES = 1 << (LEAST_CLASS_BITS + BUFFER_CLASSES - 1) };

typedef struct buffer_class {
  extent piece;           // What is left of the current one. It is zero past its first word.
  address spare;          // The others, linked like gaps.
  uint32_t largest_bytes; // Of its objects so far. Pieces are taken to fit that.
  uint32_t last_bytes;    // Of all the pieces that it took last.
} buffer_class;

// Zeroed, it is empty.
typedef struct non_moving_buffer {
  uint64_t sweeps; // The space's count when the pieces were taken.
  buffer_class classes[BUFFER_CLASSES];
} non_moving_buffer;

#endif
