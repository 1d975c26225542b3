// Which parts of the reservation may be resident, and so count against the limit.
//
// Memory is committed in granules: huge pages in a large heap, blocks in a small one. Committing
// is bookkeeping, apart from making an area accessible as far as it has ever been used; the pages
// come when they are touched. Decommitted memory reads as zero. The spaces' lock guards all this.
#ifndef CORE_SPACE_COMMIT_MAP_H
#define CORE_SPACE_COMMIT_MAP_H

#include "core/fault_injector.h"
#include "core/space/side_table.h"

// The parts of the reservation, in address order. Scratch holds work stacks during a pause.
typedef enum area_index {
  OLD_AREA,
  NON_MOVING_AREA,
  YOUNG_AREA,
  SCRATCH_AREA,
  AREA_COUNT
} area_index;

enum { MAX_SHADOWS = 4 };

typedef struct commit_map {
  size_t granule;
  size_t budget;
  size_t committed;
  extent accessible[AREA_COUNT]; // Each starts where its area does.
  side_table blocks;
  fault_injector *faults;
  // Tables whose entries for decommitted memory do not matter, and are given back with it.
  const side_table *shadows[MAX_SHADOWS];
  bool holding_shadows;
  bool owes_shadows;
} commit_map;

// The bytes that committing `range` would add.
size_t commit_map_cost(const commit_map *map, extent range);

size_t commit_map_bytes_in(const commit_map *map, area_index area);

// The only step that the system can refuse.
bool commit_map_make_accessible(commit_map *map, extent range);

// Commits an accessible range, whatever the budget.
void commit_map_commit(commit_map *map, extent range);

// Decommits granules that lie wholly inside `range`, from the top, until `enough` bytes are freed
// or none is left. Returns the bytes freed.
size_t commit_map_decommit(commit_map *map, extent range, size_t enough);

// Compaction still reads the marks of memory that it has vacated, so between these calls the
// shadows of decommitted memory stay.
void commit_map_hold_shadows(commit_map *map);
void commit_map_release_shadows(commit_map *map);

bool commit_map_is_committed(const commit_map *map, address at);

// Notes that a committed block is about to be written. Returns false if it already has been.
bool commit_map_note_touch(commit_map *map, address block);

#endif
