// Young space: one range of addresses, cut into blocks that no object crosses.
//
// Mutators and workers take buffers from the same blocks. During a scavenge the blocks in use are
// from-space and newly taken ones are to-space. A block with an object that cannot move is kept,
// and the gaps in it serve as allocation buffers. The caller holds the spaces' lock, or is alone.
#ifndef CORE_SPACE_YOUNG_SPACE_H
#define CORE_SPACE_YOUNG_SPACE_H

#include "core/space/gap_list.h"
#include "core/space/side_table.h"

typedef struct heap_spaces heap_spaces;

// Halving a state gives the one that the block has after the scavenge.
typedef enum block_state { BLOCK_FREE, BLOCK_IN_USE, BLOCK_TO_SPACE, BLOCK_KEPT } block_state;

typedef struct young_space {
  extent range;
  side_table states;
  address high_water;  // No block from here up is in use.
  address search_from; // Where to look for a free block first.
  extent unassigned;   // The rest of the newest block.
  gap_list gaps;
  size_t used;
  size_t share;        // What the sizing policy expects this space to need,
  size_t copy_reserve; // and of that, the room for survivors.
  bool scavenging;
  bool protects_free_blocks;
} young_space;

static inline uint8_t *young_block_state(const young_space *young, address at) {
  return SIDE_ENTRY(uint8_t, young->states, BLOCK_SHIFT, at);
}

static inline bool in_from_space(const young_space *young, address at) {
  // Relaxed: this bit is set for a block that is in use or kept, and no scavenge round changes it.
  return (LOAD_RELAXED(young_block_state(young, at)) & BLOCK_IN_USE) != 0;
}

static inline extent young_space_used_range(const young_space *young) {
  return (extent){young->range.start, young->high_water};
}

// A buffer of `least` to about `most` bytes, not zeroed; or empty if there is no room.
extent young_space_take(heap_spaces *spaces, size_t least, size_t most);

// Covers the unused end of a buffer with a filler.
void young_space_retire(young_space *young, extent unused);

// Makes the space walkable, once every buffer is retired.
void young_space_seal(young_space *young);

// Forgets the free room of the blocks in use, and what they hold, as a collection begins.
void young_space_begin_collection(young_space *young, bool scavenging);

// Keeps the from-space block around `at`. This call takes the lock itself.
void young_space_keep_block(heap_spaces *spaces, address at);

// Frees the from-space blocks that were not kept.
void young_space_end_scavenge(heap_spaces *spaces);

void young_space_end_full_collection(young_space *young);

void young_space_free_block(heap_spaces *spaces, address block);

// Covers dead objects of a block that stays young.
void young_space_add_gap(young_space *young, extent gap);

// The free block that follows `count` others in the order that they will be taken, or zero.
address young_space_peek_free(const young_space *young, size_t count);

// Decommits free blocks until `enough` bytes are freed. Returns the bytes freed.
size_t young_space_release(heap_spaces *spaces, size_t enough);

// What the space has committed well beyond its share, and the same call for that alone.
size_t young_space_surplus(const heap_spaces *spaces);
size_t young_space_release_surplus(heap_spaces *spaces, size_t enough);

#endif
