// The three spaces and their side tables, in one reservation: old, non-moving, young.
//
// The order makes the common questions one comparison each: a slot from young space up needs no
// card, and a value below non-moving space cannot be young.
#ifndef CORE_SPACE_SPACES_H
#define CORE_SPACE_SPACES_H

#include "core/space/block_offset_table.h"
#include "core/space/break_table.h"
#include "core/space/card_table.h"
#include "core/space/commit_map.h"
#include "core/space/non_moving_space.h"
#include "core/space/old_space.h"
#include "core/space/young_space.h"

#include <pthread.h>
#include <scav/options.h>

struct heap_spaces {
  // Guards the state of all three, since any may take memory that another is not using. It is
  // never held across a safepoint.
  pthread_mutex_t lock;
  const type_table *types;
  young_space young;
  old_space old;
  card_table cards;
  commit_map commits;
  block_offset_table offsets;
  mark_bitmap marks;
  break_table breaks;

  extent reservation;
  size_t small_page_bytes; // How much of each area gets no huge pages.
  extent scratch;
  address scratch_top; // Work stacks are using the scratch area up to here.
  non_moving_space non_moving;
};

// `spaces` starts zeroed, and can be destroyed even if this fails.
bool spaces_init(heap_spaces *spaces, const scav_options *options, const type_table *types,
                 fault_injector *faults, scav_error *error);
void spaces_destroy(heap_spaces *spaces);

static inline void spaces_lock(heap_spaces *spaces) { pthread_mutex_lock(&spaces->lock); }
static inline void spaces_unlock(heap_spaces *spaces) { pthread_mutex_unlock(&spaces->lock); }

// Where any object may lie, and where a young one may.
static inline extent spaces_object_range(const heap_spaces *spaces) {
  return (extent){spaces->old.range.start, spaces->young.range.end};
}
static inline extent spaces_young_target_range(const heap_spaces *spaces) {
  return (extent){spaces->non_moving.range.start, spaces->young.range.end};
}

static inline bool spaces_is_young(const heap_spaces *spaces, address object) {
  return extent_holds(spaces->young.range, object) ||
         (extent_holds(spaces->non_moving.range, object) && header_age(load_header(object)) > 0);
}

// In a scavenge, a young reference may have been updated already, if its slot is a root.
// Nothing orders that update after its block became to-space, so the block may still look free.
static inline bool needs_scavenging(const heap_spaces *spaces, address object) {
  return in_from_space(&spaces->young, object) || object < spaces->young.range.start;
}

// Dirties the card of `slot`, if it has one.
static inline void spaces_remember(const heap_spaces *spaces, address slot) {
  if (slot < spaces->young.range.start && slot >= spaces->old.range.start)
    card_table_mark(&spaces->cards, slot);
}

// The calls below need the lock.

static inline size_t spaces_used(const heap_spaces *spaces) {
  return spaces->young.used + old_space_used(&spaces->old) + spaces->non_moving.used;
}

// Commits `range` within the budget, if need be with memory that other spaces are not using.
bool spaces_commit(heap_spaces *spaces, extent range);

// Decommits unused memory until at most `target` bytes are committed, or none is left.
void spaces_shrink_to(heap_spaces *spaces, size_t target);

// The calls below take the lock.

// Takes the page faults of a range now, side tables included, if the budget has room for it.
void spaces_touch(heap_spaces *spaces, extent range);

// The next `bytes` of the scratch area, or zero.
address spaces_take_scratch(heap_spaces *spaces, size_t bytes);
void spaces_free_scratch(heap_spaces *spaces);

#endif
