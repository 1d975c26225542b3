// The words that make a space walkable.
//
// A space is a sequence of chunks, each an object or a filler. An object is named by the address
// of its payload, which is at least one word, so that address always lies inside the chunk:
//
//   [header] payload                a struct
//   [size word] [header] payload    an array or a custom object
//   [filler word] ...               a gap
//
// A chunk's first word tells which: bit 2 is clear in every header, forwarded or not.
//
//   header     type:24  hash:31  age:4  pending  pinned  0  stayed  forwarded
//   forwarded  the copy's address                        0  0       1
//   size word  length:60                          0      1  0       0
//   filler     bytes:60                           1      1  claimed buffered
//
// While an object has a monitor, its hash field names that instead (roots/monitors.h).
#ifndef CORE_OBJECT_HEADER_H
#define CORE_OBJECT_HEADER_H

#include "core/base.h"

#include <scav/types.h>

enum {
  HEADER_FORWARDED = 1,
  HEADER_STAYED = 2, // Reached by this scavenge and left in place. Cleared before the pause ends.
  HEADER_PINNED = 8, // Also set for life on every object of non-moving space.
  // Only during a pause. With HEADER_STAYED: the object has yet to be scanned. Without: something
  // waits for it to be reached (core/waiters.h).
  HEADER_PENDING = 16,

  // In young space the age counts the scavenges survived. In non-moving space it counts one more,
  // and is zero once the object is old.
  AGE_SHIFT = 5,
  MAX_AGE = 15,
  HEADER_AGE_UNIT = 1 << AGE_SHIFT,
  HEADER_AGE_MASK = MAX_AGE << AGE_SHIFT,

  HASH_SHIFT = 9,
  HASH_MASK = 0x7fffffff,

  FILLER_TAG = SCAV_SIZE_WORD_TAG | 8,
  FILLER_CLAIMED = 2, // A thread is zeroing the gap to make an object of it.
  FILLER_BUFFERED = 1 // It is, or was, part of a thread's non_moving_buffer.
};

static inline word *header_of(address object) { return word_at(object - WORD_BYTES); }

// Atomic, since workers race to claim objects and mutators to pin and hash them.
static inline word load_header(address object) { return LOAD_RELAXED(header_of(object)); }

static inline size_t header_type(word header) { return header >> SCAV_TYPE_SHIFT; }
static inline unsigned header_age(word header) { return (header >> AGE_SHIFT) & MAX_AGE; }
static inline address forwardee(word header) { return header - HEADER_FORWARDED; }

static inline word size_word(size_t length) {
  return length << SCAV_LENGTH_SHIFT | SCAV_SIZE_WORD_TAG;
}
static inline size_t object_length(address object) {
  return word_at(object)[-2] >> SCAV_LENGTH_SHIFT;
}

static inline bool is_filler(word first) { return (first & FILLER_TAG) == FILLER_TAG; }
static inline size_t filler_bytes(word first) { return first >> SCAV_LENGTH_SHIFT; }

static inline void write_filler(extent gap) {
  if (!extent_is_empty(gap))
    *word_at(gap.start) = extent_bytes(gap) << SCAV_LENGTH_SHIFT | FILLER_TAG;
}

// The object of the chunk at `start`, whose first word is `first`.
static inline address chunk_object(address start, word first) {
  return start + (size_t)WORD_BYTES * ((first & SCAV_SIZE_WORD_TAG) ? 2 : 1);
}

#endif
