// Non-moving space: large objects, over-aligned ones, and those that ask for it.
//
// Free chunks are fillers on doubly linked lists, one list for each class of size. No two are
// adjacent, and none touches the top; the block offset table finds the neighbour to merge with.
// Objects are born young, and listed as such until a collection frees them or makes them old in
// place. The caller holds the spaces' lock, or is alone.
#ifndef CORE_SPACE_NON_MOVING_SPACE_H
#define CORE_SPACE_NON_MOVING_SPACE_H

#include "core/object/object.h"
#include "core/space/gap_list.h"
#include "core/vector.h"

typedef struct heap_spaces heap_spaces;

enum { SIZE_CLASSES = 192 };

typedef struct non_moving_space {
  extent range;
  address top;
  address swept_top; // As the last collection left it.
  size_t used;
  size_t young_bytes;
  vector young_objects;  // The start and end of each run: one object, or a piece of a buffer.
  size_t claims;         // Each has a place reserved in `young_objects`.
  size_t buffered_bytes; // Taken since the last sweep. Each object that fits has a place too.
  uint64_t sweeps;       // Only a pause writes it.
  uint64_t nonempty[SIZE_CLASSES / 64];
  address free_lists[SIZE_CLASSES];
} non_moving_space;

// A chunk that is set aside for an object. Until that is installed it is a filler that collections
// leave alone, so its thread can zero it without holding up a safepoint.
typedef struct non_moving_claim {
  extent place;      // Empty on failure.
  address zero_from; // The memory from here up is known to be zero.
} non_moving_claim;

static inline extent non_moving_used_range(const non_moving_space *space) {
  return (extent){space->range.start, space->top};
}

// Claims `bytes`, such that the address `prefix_bytes` into them has the given alignment.
non_moving_claim non_moving_claim_chunk(heap_spaces *spaces, size_t bytes, size_t prefix_bytes,
                                        size_t alignment);

// Pieces for a non_moving_buffer, each of at least `least` bytes, and of up to `most` in all.
gap_list non_moving_take_pieces(heap_spaces *spaces, size_t least, size_t most);

static inline word buffered_filler(extent piece) {
  return extent_bytes(piece) << SCAV_LENGTH_SHIFT | FILLER_TAG | FILLER_BUFFERED;
}

// In a forked child: frees the chunks that other threads had claimed. The forking thread's own
// starts at `kept`, which is zero unless it forked from a callback of an allocation's pause.
void non_moving_abandon_claims(heap_spaces *spaces, address kept);

// Makes a young object of a claimed chunk. Its size word, if it needs one, is `length`.
address non_moving_install(heap_spaces *spaces, extent place, word header, size_t length);

// Whether a young object with this header is still young after surviving a scavenge. One with
// slots is promoted at once, or every scavenge would scan all of it.
static inline bool non_moving_stays_young(const type_table *types, word header,
                                          unsigned tenuring_threshold) {
  return header_age(header) <= tenuring_threshold && header_age(header) < MAX_AGE &&
         !type_has_slots(types->infos[header_type(header)]);
}

// After a scavenge: frees the young objects that did not stay, and ages the rest.
void non_moving_sweep_young(heap_spaces *spaces, unsigned tenuring_threshold);

// After marking: frees the unmarked objects, and makes the rest old. The marks stay.
void non_moving_sweep_all(heap_spaces *spaces);

void non_moving_clear_marks(heap_spaces *spaces);

// Decommits free memory until `enough` bytes are freed. Returns the bytes freed.
size_t non_moving_release(heap_spaces *spaces, size_t enough);

#endif
