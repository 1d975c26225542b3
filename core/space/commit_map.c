#include "core/space/commit_map.h"

#include <string.h>

typedef enum residency { UNCOMMITTED, COMMITTED, TOUCHED } residency;

static uint8_t *residency_of(const commit_map *map, address at) {
  return SIDE_ENTRY(uint8_t, map->blocks, BLOCK_SHIFT, at);
}

static void set_granule(commit_map *map, address granule, residency state) {
  memset(residency_of(map, granule), (int)state, map->granule / BLOCK_BYTES);
}

bool commit_map_is_committed(const commit_map *map, address at) {
  return *residency_of(map, at) != UNCOMMITTED;
}

size_t commit_map_cost(const commit_map *map, extent range) {
  size_t cost = 0;
  for (address at = align_down(range.start, map->granule); at < range.end; at += map->granule)
    if (!commit_map_is_committed(map, at)) cost += map->granule;
  return cost;
}

size_t commit_map_bytes_in(const commit_map *map, area_index area) {
  return extent_bytes(map->accessible[area]) - commit_map_cost(map, map->accessible[area]);
}

static extent *accessible_part_around(commit_map *map, address at) {
  size_t area = AREA_COUNT - 1;
  while (area > 0 && at < map->accessible[area].start) area--;
  return &map->accessible[area];
}

bool commit_map_make_accessible(commit_map *map, extent range) {
  if (fault_strikes(map->faults, &map->faults->commit)) return false;
  extent *accessible = accessible_part_around(map, range.start);
  if (range.end <= accessible->end) return true;
  extent added = {accessible->end, align_up(range.end, HUGE_PAGE_BYTES)};
  if (!os_make_accessible(added)) return false;
  accessible->end = added.end;
  return true;
}

void commit_map_commit(commit_map *map, extent range) {
  for (address at = align_down(range.start, map->granule); at < range.end; at += map->granule) {
    if (commit_map_is_committed(map, at)) continue;
    set_granule(map, at, COMMITTED);
    map->committed += map->granule;
  }
}

static void discard_shadows(const commit_map *map, extent range) {
  for (size_t i = 0; i < MAX_SHADOWS && map->shadows[i]; i++)
    os_discard(side_table_slice(map->shadows[i], range));
}

void commit_map_hold_shadows(commit_map *map) { map->holding_shadows = true; }

void commit_map_release_shadows(commit_map *map) {
  for (size_t area = 0; area < AREA_COUNT && map->owes_shadows; area++) {
    extent run = {map->accessible[area].start, map->accessible[area].start};
    for (; run.end < map->accessible[area].end; run.end += map->granule) {
      if (!commit_map_is_committed(map, run.end)) continue;
      discard_shadows(map, run);
      run.start = run.end + map->granule;
    }
    discard_shadows(map, run);
  }
  map->holding_shadows = map->owes_shadows = false;
}

size_t commit_map_decommit(commit_map *map, extent range, size_t enough) {
  address lowest = align_up(range.start, map->granule);
  address end = min_size(range.end, accessible_part_around(map, range.start)->end);
  extent freed_span = {0, 0};
  size_t freed = 0;
  for (address at = align_down(end, map->granule); at > lowest && freed < enough;) {
    at -= map->granule;
    if (!commit_map_is_committed(map, at)) continue;
    set_granule(map, at, UNCOMMITTED);
    freed_span = (extent){at, freed ? freed_span.end : at + map->granule};
    freed += map->granule;
  }
  if (freed == 0) return 0;
  os_discard(freed_span);
  if (!map->holding_shadows) discard_shadows(map, freed_span);
  map->owes_shadows = map->holding_shadows;
  map->committed -= freed;
  return freed;
}

bool commit_map_note_touch(commit_map *map, address block) {
  if (*residency_of(map, block) != COMMITTED) return false;
  *residency_of(map, block) = TOUCHED;
  return true;
}
