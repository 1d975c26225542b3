// What the phases of a full collection share after marking.
//
// Live regions of old space slide down in address order, and those of young space follow them.
// A region stays put if it holds a pin, or is nearly all live; the room below it is a gap, for
// young regions and later for promotion buffers. A young region that stays remains young.
#ifndef TASKS_COMPACT_COMPACTION_H
#define TASKS_COMPACT_COMPACTION_H

#include "tasks/collector.h"
#include "tasks/compact/packer.h"

typedef struct compaction {
  collector *gc;
  heap_spaces *spaces;
  extent old_before; // The used ranges, as the collection began.
  extent young_before;

  // The blocks whose regions have live objects: first those of old space, then those of young.
  address *blocks;
  size_t old_count;
  size_t count;
  size_t batch_start; // Index of the first part of the current round.

  extent targets; // References outside this range neither change nor need a card.
  size_t moved_bytes;
  bool moves_old;
  bool had_young_non_moving; // Such objects can refer to young ones without a card.
} compaction;

// Zero if the block's region stays.
static inline address planned_destination(const compaction *plan, address block) {
  return break_table_destination(&plan->spaces->breaks, block);
}

// The part of the block's region that lies below its space's top.
static inline extent planned_source(const compaction *plan, address block) {
  extent source = region_extent(&plan->spaces->breaks, block);
  if (block < plan->old_before.end) source.end = min_size(source.end, plan->old_before.end);
  return source;
}

// In plan.c: fills in the break table, and the fields above.
void plan_compaction(compaction *plan, bool maximum);

// In slide.c: moves the regions, updates the objects in them, and frees what is vacated.
void compact_regions(compaction *plan);

// In update.c. These need a worker that has been through join_update.

// Updates the objects that fill `run`, and have not moved.
void update_objects(worker *self, extent run);

// Updates the objects that fill `place`, records their offsets and runs their moved callbacks. They
// come from `source`; `reader` brings those that are not there yet, just ahead of their turn. If it
// `streams`, long raw arrays go past the caches.
void update_moved_objects(worker *self, extent place, extent source, packer *reader, bool streams);

// Updates what lies `within` one block of an object that is not custom. Some slots may be left in
// the batch of the field visitor.
void update_part_of_object(worker *self, const type_info *type, address object, extent within);

// Updates a whole object of any kind, slowly.
void update_by_visitor(visitor *visit, const type_info *type, address object);

// In update_roots.c.

// Whether a plain root has been relocated already. Only the low transit bit needs a test: the high
// one puts an address outside every filter.
ALWAYS_INLINE bool is_in_transit(address object) { return (object & 1) != 0; }

// The `join` of every round that updates references. Its context is the compaction.
void join_update(worker *self, void *context);

// Updates roots of every class, and non-moving space. Plain roots are finished by the second call,
// once objects are updated too.
void update_roots(compaction *plan);
void settle_plain_roots(compaction *plan);

#endif
