#include "core/space/spaces.h"

#include "core/error.h"

// Smaller heaps cannot afford to round each space up to a huge page.
#define LEAST_LIMIT_FOR_HUGE_GRANULES (128 * MIB)
// So that a heap that stays small stays cheap.
#define SMALL_PAGE_PREFIX_BYTES (4 * MIB)
// The stacks and bounce buffers of two workers. In a large heap the tables' share covers them.
#define WORKER_STATE_BYTES (768 * KIB)

// Young space has no cards, and so only the first of the commit map's shadows.
enum { YOUNG_SHADOWS = 2 };

// What the limit leaves for the spaces. The side tables take 1/64 for marks, 2/128 for cards, 1/256
// for breaks and 1/512 for offsets; work stacks may always have 1/256. One granule is held back
// because compaction writes an object's new place before it frees the old.
static size_t budget_within(size_t limit, size_t granule) {
  size_t for_workers = granule == BLOCK_BYTES ? min_size(limit / 40, WORKER_STATE_BYTES) : 0;
  return align_down(limit - limit / 23 - for_workers - granule, granule);
}

// Gaps and fragments take addresses but no memory, so two of the spaces get twice the limit.
static void lay_out(const scav_options *options, size_t area_bytes[AREA_COUNT]) {
  size_t limit = align_up(options->limit, HUGE_PAGE_BYTES);
  area_bytes[OLD_AREA] = 2 * limit;
  area_bytes[NON_MOVING_AREA] = 2 * limit;
  area_bytes[YOUNG_AREA] = limit;
  area_bytes[SCRATCH_AREA] = align_up(limit / 4, HUGE_PAGE_BYTES);
}

static bool init_tables(heap_spaces *spaces) {
  extent all = spaces->reservation;
  return side_table_init(&spaces->commits.blocks, all, BLOCK_SHIFT, 1) &&
         side_table_init(&spaces->young.states, all, BLOCK_SHIFT, 1) &&
         side_table_init(&spaces->offsets.entries, all, OFFSET_STEP_SHIFT, 1) &&
         card_table_init(&spaces->cards, all) && mark_bitmap_init(&spaces->marks, all) &&
         break_table_init(&spaces->breaks, all);
}

bool spaces_init(heap_spaces *spaces, const scav_options *options, const type_table *types,
                 fault_injector *faults, scav_error *error) {
  pthread_mutex_init(&spaces->lock, NULL);
  spaces->types = types;
  size_t area_bytes[AREA_COUNT];
  lay_out(options, area_bytes);
  size_t total = 0;
  for (size_t i = 0; i < AREA_COUNT; i++) total += area_bytes[i];
  // A NaN box may hold fewer bits than the system's addresses have.
  unsigned address_bits =
      options->encoding.kind == SCAV_NAN_BOXED ? options->encoding.address_bits : 48;
  spaces->reservation = os_reserve_below(total, (address)1 << address_bits);
  if (extent_is_empty(spaces->reservation) || !init_tables(spaces))
    return fail_with(error, SCAV_OUT_OF_MEMORY,
                     "cannot reserve %zu MiB of address space for limit=%zu MiB; lower the limit, "
                     "or raise the address space limit (ulimit -v)",
                     total / MIB, options->limit / MIB);

  bool allows_huge = !options->no_huge_pages && !options->protect_evacuated;
  bool huge = allows_huge && options->limit >= LEAST_LIMIT_FOR_HUGE_GRANULES;
  size_t small_prefix = options->pretouch ? 0 : SMALL_PAGE_PREFIX_BYTES;
  spaces->small_page_bytes = allows_huge ? small_prefix : SIZE_MAX;
  commit_map *commits = &spaces->commits;
  commits->granule = huge ? HUGE_PAGE_BYTES : BLOCK_BYTES;
  commits->budget = budget_within(options->limit, commits->granule);
  commits->faults = faults;
  commits->shadows[0] = &spaces->marks.cells;
  commits->shadows[1] = &spaces->breaks.words_before;
  commits->shadows[2] = &spaces->cards.current.cards;
  commits->shadows[3] = &spaces->cards.previous.cards;

  os_advise_huge_pages(spaces->reservation, false);
  extent *areas[AREA_COUNT] = {&spaces->old.range, &spaces->non_moving.range, &spaces->young.range,
                               &spaces->scratch};
  address start = spaces->reservation.start;
  for (size_t i = 0; i < AREA_COUNT; start += area_bytes[i++]) {
    *areas[i] = (extent){start, start + area_bytes[i]};
    commits->accessible[i] = (extent){start, start};
    if (huge) os_advise_huge_pages((extent){start + small_prefix, areas[i]->end}, true);
  }
  spaces->old.top = spaces->old.range.start;
  spaces->non_moving.top = spaces->non_moving.range.start;
  spaces->young.high_water = spaces->young.search_from = spaces->young.range.start;
  spaces->young.protects_free_blocks = options->protect_evacuated;
  spaces->scratch_top = spaces->scratch.start;
  return true;
}

void spaces_destroy(heap_spaces *spaces) {
  vector_destroy(&spaces->non_moving.young_objects);
  break_table_destroy(&spaces->breaks);
  mark_bitmap_destroy(&spaces->marks);
  card_table_destroy(&spaces->cards);
  side_table_destroy(&spaces->offsets.entries);
  side_table_destroy(&spaces->young.states);
  side_table_destroy(&spaces->commits.blocks);
  os_release(spaces->reservation);
}

static size_t release_scratch(heap_spaces *spaces, size_t enough) {
  if (spaces->scratch_top == spaces->scratch.end) return 0;
  return commit_map_decommit(&spaces->commits, (extent){spaces->scratch_top, spaces->scratch.end},
                             enough);
}

void spaces_shrink_to(heap_spaces *spaces, size_t target) {
  // What is least likely to be needed again goes first.
  static size_t (*const release[])(heap_spaces *, size_t) = {young_space_release_surplus,
                                                             non_moving_release, old_space_release,
                                                             release_scratch, young_space_release};
  for (size_t i = 0; i < sizeof release / sizeof *release && spaces->commits.committed > target;
       i++)
    release[i](spaces, spaces->commits.committed - target);
}

bool spaces_commit(heap_spaces *spaces, extent range) {
  commit_map *commits = &spaces->commits;
  // Shrinking can take back part of `range` itself, which raises the cost.
  for (size_t cost; (cost = commit_map_cost(commits, range)) != 0;) {
    if (commits->committed + cost <= commits->budget) {
      if (!commit_map_make_accessible(commits, range)) return false;
      commit_map_commit(commits, range);
      break;
    }
    size_t before = commits->committed;
    spaces_shrink_to(spaces, subtract_or_zero(commits->budget, cost));
    if (commits->committed == before) return false;
  }
  return true;
}

// A heap that commits by blocks still gets a huge page where it has room for all of an unused one.
static void try_huge_page(heap_spaces *spaces, address at) {
  const commit_map *commits = &spaces->commits;
  extent area = at < spaces->young.range.start ? spaces->old.range : spaces->young.range;
  extent page = {at, at + HUGE_PAGE_BYTES};
  if (commits->granule == HUGE_PAGE_BYTES || at % HUGE_PAGE_BYTES != 0 ||
      at - area.start < spaces->small_page_bytes ||
      commit_map_cost(commits, page) < HUGE_PAGE_BYTES ||
      commits->committed + HUGE_PAGE_BYTES > commits->budget || !spaces_commit(spaces, page))
    return;
  os_advise_huge_pages(page, true);
  os_touch(block_around(at));
  // The page stays huge. But a block of it that is given back must not return as a whole one.
  os_advise_huge_pages(page, false);
}

static void touch_block(heap_spaces *spaces, extent block) {
  os_touch(block);
  bool young = block.start >= spaces->young.range.start;
  for (size_t table = 0; table < (young ? YOUNG_SHADOWS : MAX_SHADOWS); table++)
    os_touch(side_table_slice(spaces->commits.shadows[table], block));
  if (!young) os_touch(side_table_slice(&spaces->offsets.entries, block));
}

void spaces_touch(heap_spaces *spaces, extent range) {
  commit_map *commits = &spaces->commits;
  for (address at = align_down(range.start, BLOCK_BYTES); at < range.end; at += BLOCK_BYTES) {
    // The lock stays held, or the block could be decommitted first and then become resident.
    spaces_lock(spaces);
    try_huge_page(spaces, at);
    extent block = block_around(at);
    bool fits = commits->committed + commit_map_cost(commits, block) <= commits->budget &&
                spaces_commit(spaces, block);
    if (fits && commit_map_note_touch(commits, at)) touch_block(spaces, block);
    spaces_unlock(spaces);
    if (!fits) return;
  }
}

address spaces_take_scratch(heap_spaces *spaces, size_t bytes) {
  spaces_lock(spaces);
  extent wanted = {spaces->scratch_top, spaces->scratch_top + bytes};
  bool taken = wanted.end <= spaces->scratch.end && spaces_commit(spaces, wanted);
  if (taken) spaces->scratch_top = wanted.end;
  spaces_unlock(spaces);
  return taken ? wanted.start : 0;
}

void spaces_free_scratch(heap_spaces *spaces) {
  spaces_lock(spaces);
  spaces->scratch_top = spaces->scratch.start;
  spaces_unlock(spaces);
}
