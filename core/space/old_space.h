// Old space: contiguous, filled through promotion buffers, and slid by full collections.
//
// A buffer starts on a card and ends on a step of the block offset table. So no dirty card, and
// no walk that the table starts for one, leads into memory that a worker is filling. Gaps below
// the top keep to the same rule. The caller holds the spaces' lock, or is alone.
#ifndef CORE_SPACE_OLD_SPACE_H
#define CORE_SPACE_OLD_SPACE_H

#include "core/space/gap_list.h"

typedef struct heap_spaces heap_spaces;

typedef struct old_space {
  extent range;
  address top;
  gap_list gaps;
} old_space;

static inline extent old_space_used_range(const old_space *old) {
  return (extent){old->range.start, old->top};
}

static inline size_t old_space_used(const old_space *old) {
  return old->top - old->range.start - old->gaps.bytes;
}

// What the space can still take without memory that another would soon want back.
size_t old_space_spare_bytes(const heap_spaces *spaces);

// A buffer of `least` to about `most` bytes, or empty if there is no room.
extent old_space_take(heap_spaces *spaces, size_t least, size_t most);

// Gives back the unused end of a buffer.
void old_space_retire(heap_spaces *spaces, extent unused);

// Covers dead memory with fillers, and lists what can be reused of it.
void old_space_add_gap(heap_spaces *spaces, extent gap);

// The same for memory too small to list. It needs no lock.
void old_space_fill(const heap_spaces *spaces, extent gap);

static inline bool old_space_would_list(extent gap) { return extent_bytes(gap) >= 4 * KIB; }

// Makes the space end with the object that ends at `end`.
void old_space_set_end(heap_spaces *spaces, address end);

// Decommits free memory above the first `bytes` of the space.
void old_space_trim(heap_spaces *spaces, size_t bytes);

// Decommits free memory until `enough` bytes are freed. Returns the bytes freed.
size_t old_space_release(heap_spaces *spaces, size_t enough);

#endif
