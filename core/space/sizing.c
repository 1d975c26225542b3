#include "core/space/sizing.h"

#define INITIAL_EDEN_BYTES (4 * MIB)
// Eden may grow to this, or to the size of the old generation if that is more.
#define AMPLE_EDEN_BYTES (64 * MIB)
#define LEAST_FULL_INTERVAL_BYTES (32 * MIB)
#define LEAST_EXTERNAL_INTERVAL_BYTES (16 * MIB)

enum { QUIET_SCAVENGES_TO_SHRINK = 8, DIRECT_PROMOTIONS_PER_PROBE = 7 };

static size_t tenured_bytes(const sizing_policy *sizing) {
  const heap_spaces *spaces = sizing->spaces;
  return old_space_used(&spaces->old) + spaces->non_moving.used - spaces->non_moving.young_bytes;
}

static size_t free_bytes(const sizing_policy *sizing) {
  return subtract_or_zero(sizing->spaces->commits.budget, spaces_used(sizing->spaces));
}

static size_t copy_reserve(const sizing_policy *sizing) {
  if (sizing->options->full_only) return 0;
  return sizing->expected_survivors + sizing->expected_survivors / 8;
}

// What young space may take: survivors, eden, and room to copy into.
static size_t young_share(const sizing_policy *sizing) {
  size_t wanted = sizing->options->young_size;
  if (!wanted) wanted = sizing->spaces->young.used + sizing->eden_target + copy_reserve(sizing);
  return min_size(wanted, sizing->young_allowance);
}

static void start_cycle(sizing_policy *sizing) {
  size_t share = young_share(sizing);
  size_t eden = subtract_or_zero(share, sizing->spaces->young.used + copy_reserve(sizing));
  // Memory comes in blocks, so a smaller eden would collect more often and save nothing.
  eden = max_size(eden, max_size(share / 4, BLOCK_BYTES));
  if (sizing->options->young_size) sizing->eden_target = eden;
  // Old space may have outgrown its share, with objects that no full collection has seen yet.
  size_t room = free_bytes(sizing);
  sizing->eden_budget = min_size(min_size(eden, sizing->eden_target), room - room / 8);
  sizing->allocated = 0;
  sizing->external_floor = sizing->external;
}

// Divides free memory between the generations until the next full collection. Memory that changes
// hands is given back and faulted in again, often inside a pause, so each keeps to its share.
static void divide_memory(sizing_policy *sizing) {
  size_t live = sizing->live_after_full = tenured_bytes(sizing);
  size_t room = free_bytes(sizing);
  room -= min_size(room / 8, 2 * sizing->spaces->commits.granule);
  size_t for_promotion =
      sizing->options->full_only ? 0 : clamp_size(live / 2, room / 8, room / 3 * 2);
  sizing->shared_bytes = live + room;
  sizing->young_allowance = room - for_promotion;
  // A full collection costs what is live, so allow as much again to be promoted before the next.
  sizing->full_threshold =
      max_size(live + max_size(live, LEAST_FULL_INTERVAL_BYTES),
               subtract_or_zero(sizing->options->min_heap, young_share(sizing)));
  sizing->external_full_floor = sizing->external;
}

void sizing_init(sizing_policy *sizing, const scav_options *options, heap_spaces *spaces) {
  size_t eden = max_size(INITIAL_EDEN_BYTES, options->min_heap / 3);
  *sizing = (sizing_policy){.options = options,
                            .spaces = spaces,
                            .eden_target = eden,
                            .least_eden = eden,
                            .tenuring_threshold =
                                options->always_tenure ? 0 : (unsigned)options->max_age};
  // Programs start by building what they keep.
  *(options->always_tenure ? &sizing->expected_promotion : &sizing->expected_survivors) =
      options->young_size ? options->young_size / 8 : eden / 2;
  divide_memory(sizing);
  start_cycle(sizing);
}

void sizing_note_cache(sizing_policy *sizing, size_t cache_bytes) {
  sizing->least_eden = max_size(sizing->least_eden, min_size(cache_bytes / 4, 16 * MIB));
}

void sizing_note_external(sizing_policy *sizing, ptrdiff_t bytes) {
  sizing->external = bytes < 0 ? subtract_or_zero(sizing->external, -(size_t)bytes)
                               : min_size(sizing->external + (size_t)bytes, PTRDIFF_MAX);
  sizing->external_floor = min_size(sizing->external_floor, sizing->external);
  sizing->external_full_floor = min_size(sizing->external_full_floor, sizing->external);
}

bool sizing_external_is_due(const sizing_policy *sizing) {
  return sizing->external - sizing->external_floor >
         max_size(sizing->eden_target, LEAST_EXTERNAL_INTERVAL_BYTES);
}

bool sizing_wants_full(const sizing_policy *sizing) {
  // What a scavenge did not give back is owned by old objects, and counts like promotion.
  size_t tenured_external = sizing->external_floor - sizing->external_full_floor;
  size_t allowed_external =
      max_size(sizing->external_full_floor + sizing->live_after_full, LEAST_FULL_INTERVAL_BYTES);
  size_t tenured = tenured_bytes(sizing);
  bool outgrows_share =
      tenured > sizing->live_after_full &&
      tenured + sizing->expected_promotion + young_share(sizing) > sizing->shared_bytes;
  return sizing->options->full_only || tenured > sizing->full_threshold || outgrows_share ||
         tenured_external > allowed_external;
}

bool sizing_is_tight(const sizing_policy *sizing) {
  size_t budget = sizing->spaces->commits.budget;
  return sizing->live_after_full > budget - budget / 4;
}

bool sizing_is_exhausted(const sizing_policy *sizing) {
  return free_bytes(sizing) < sizing->spaces->commits.budget / 32;
}

static size_t largest_eden(const sizing_policy *sizing) {
  return max_size(sizing->least_eden, max_size(AMPLE_EDEN_BYTES, tenured_bytes(sizing)));
}

// A scavenge costs what survives, and a larger eden gives objects longer to die.
static void resize_eden(sizing_policy *sizing, size_t copied) {
  size_t target = sizing->eden_target;
  sizing->quiet_scavenges = copied < sizing->allocated / 512 ? sizing->quiet_scavenges + 1 : 0;
  if (copied > sizing->allocated / 64) {
    target *= copied > sizing->allocated / 4 ? 4 : 2;
  } else if (sizing->quiet_scavenges >= QUIET_SCAVENGES_TO_SHRINK) {
    target /= 2;
    sizing->quiet_scavenges = 0;
  }
  sizing->eden_target = clamp_size(target, sizing->least_eden, largest_eden(sizing));
}

// Ages pay only while objects die of them. Survivors may fill an eighth of young space; and if
// those of the last scavenge hardly died at all, the next ones are promoted without a second copy.
static unsigned next_tenuring_threshold(sizing_policy *sizing, const age_table *copied) {
  if (sizing->options->always_tenure) return 0;
  size_t young = max_size(sizing->options->young_size, sizing->eden_target);
  size_t copied_again = 0;
  for (unsigned age = 1; age <= MAX_AGE; age++) copied_again += copied->bytes[age];
  if (sizing->aged_bytes > young / 32 && copied_again > sizing->aged_bytes - sizing->aged_bytes / 8)
    sizing->direct_promotions = DIRECT_PROMOTIONS_PER_PROBE;
  if (copied->bytes[0] <= young / 64) sizing->direct_promotions = 0;
  if (sizing->direct_promotions > 0) {
    sizing->direct_promotions--;
    return 0;
  }
  unsigned threshold = 1;
  for (size_t kept = 0; threshold < sizing->options->max_age; threshold++) {
    if (threshold <= sizing->tenuring_threshold) kept += copied->bytes[threshold - 1];
    if (kept > young / 8) break;
  }
  return threshold;
}

// Quick to rise and slow to fall, since a low guess costs page faults inside a pause.
static size_t revise(size_t expected, size_t seen) {
  return seen > expected ? seen : expected - (expected - seen) / 4;
}

void sizing_after_scavenge(sizing_policy *sizing, const age_table *copied, size_t survived,
                           size_t promoted) {
  size_t old_target = sizing->eden_target;
  // A scavenge that was asked for early says little about the size that eden needs.
  if (!sizing->options->young_size && sizing->allocated >= sizing->eden_budget / 2)
    resize_eden(sizing, survived + promoted);
  size_t growth = max_size(sizing->eden_target / old_target, 1);
  unsigned threshold = next_tenuring_threshold(sizing, copied);

  size_t newcomers = copied->bytes[0] * growth;
  size_t to_survive = threshold ? newcomers : 0;
  size_t to_promote = threshold ? 0 : newcomers;
  for (unsigned age = 1; age <= sizing->tenuring_threshold; age++)
    *(age < threshold ? &to_survive : &to_promote) += copied->bytes[age - 1];
  sizing->expected_survivors = revise(sizing->expected_survivors, to_survive);
  sizing->expected_promotion = revise(sizing->expected_promotion, to_promote);
  sizing->tenuring_threshold = threshold;
  sizing->aged_bytes = survived;
  start_cycle(sizing);
}

void sizing_after_full(sizing_policy *sizing) {
  size_t live = tenured_bytes(sizing);
  if (sizing->options->full_only) {
    sizing->eden_target = max_size(sizing->least_eden, live);
  } else if (live < sizing->live_after_full / 2 || live < sizing->eden_target / 4) {
    // The program has dropped most of its data, and what was learnt of it no longer holds.
    sizing->eden_target = clamp_size(live, sizing->least_eden, sizing->eden_target);
    sizing->expected_survivors = min_size(sizing->expected_survivors, sizing->eden_target / 2);
    sizing->expected_promotion = min_size(sizing->expected_promotion, sizing->eden_target / 2);
  }
  sizing->aged_bytes = 0;
  divide_memory(sizing);
  start_cycle(sizing);
}

void sizing_charge_eden(sizing_policy *sizing, size_t bytes) {
  spaces_lock(sizing->spaces);
  sizing->allocated += bytes;
  spaces_unlock(sizing->spaces);
}

static extent first_bytes(extent range, size_t bytes) {
  return (extent){range.start, range.start + min_size(bytes, extent_bytes(range))};
}

void sizing_pretouch(sizing_policy *sizing) {
  heap_spaces *spaces = sizing->spaces;
  size_t young = young_share(sizing);
  extent ranges[] = {
      first_bytes(spaces->young.range, young),
      first_bytes(spaces->old.range, subtract_or_zero(sizing->options->min_heap, young))};
  for (size_t i = 0; i < 2; i++) {
    spaces_touch(spaces, ranges[i]);
    for (size_t table = 0; table < (i == 0 ? 2 : MAX_SHADOWS); table++)
      os_touch(side_table_slice(spaces->commits.shadows[table], ranges[i]));
  }
}

bool sizing_prepare_copy_reserve(sizing_policy *sizing) {
  heap_spaces *spaces = sizing->spaces;
  if (spaces->young.protects_free_blocks) return false;
  spaces_lock(spaces);
  // Each block of eden brings its share of the reserve: the stretch at the reserve's far end.
  size_t eden_blocks = max_size(sizing->eden_budget / BLOCK_BYTES, 1);
  size_t done_blocks = min_size(sizing->allocated / BLOCK_BYTES, eden_blocks);
  size_t survivors = min_size(sizing->expected_survivors, sizing->eden_budget) / eden_blocks;
  size_t promotion = min_size(sizing->expected_promotion, 2 * sizing->eden_budget) / eden_blocks;
  if (sizing_wants_full(sizing)) {
    promotion += survivors;
    survivors = 0;
  }
  address young_end = young_space_peek_free(&spaces->young, done_blocks * survivors / BLOCK_BYTES);
  address old_end = min_size(spaces->old.top + done_blocks * promotion, spaces->old.range.end);
  extent old = {max_size(spaces->old.top, old_end - promotion - BLOCK_BYTES), old_end};
  spaces_unlock(spaces);

  if (done_blocks == 0) return false;
  if (young_end && survivors)
    spaces_touch(spaces, (extent){max_size(spaces->young.range.start, young_end - 2 * BLOCK_BYTES),
                                  young_end + BLOCK_BYTES});
  if (promotion) spaces_touch(spaces, old);
  return 2 * done_blocks >= eden_blocks;
}

void sizing_release_surplus(sizing_policy *sizing, bool after_full) {
  heap_spaces *spaces = sizing->spaces;
  spaces_lock(spaces);
  size_t young = young_share(sizing) + sizing->expected_promotion;
  size_t old = after_full ? tenured_bytes(sizing) / 2
                          : subtract_or_zero(sizing->full_threshold, tenured_bytes(sizing));
  size_t needed = spaces_used(spaces) + young + old + AREA_COUNT * spaces->commits.granule;
  // The slack keeps a heap of steady size from giving back and faulting in the same pages.
  if (spaces->commits.committed > needed + needed / 4)
    spaces_shrink_to(
        spaces, max_size(needed, align_up(sizing->options->min_heap, spaces->commits.granule)));
  spaces_unlock(spaces);
}
