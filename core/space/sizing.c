#include "core/space/sizing.h"

#define INITIAL_EDEN_BYTES (4 * MIB)
// Eden may grow to this, or to half of the old generation if that is more.
#define AMPLE_EDEN_BYTES (64 * MIB)
// While survivors soon die, eden may grow to the size of the old generation, or until the heap is
// about this large.
#define ROOMY_HEAP_BYTES (240 * MIB)
#define LEAST_FULL_INTERVAL_BYTES (32 * MIB)
#define LEAST_EXTERNAL_INTERVAL_BYTES (16 * MIB)
// Scanning a dirty card takes about as long as copying this much.
#define WORK_PER_CARD_BYTES (2 * CARD_BYTES)

enum { LEAST_PATIENCE = 16, MOST_PATIENCE = 1024, EARLY_PROMOTIONS = 7 };

static size_t tenured_bytes(const sizing_policy *sizing) {
  const heap_spaces *spaces = sizing->spaces;
  return old_space_used(&spaces->old) + spaces->non_moving.used - spaces->non_moving.young_bytes;
}

static size_t free_bytes(const sizing_policy *sizing) {
  return subtract_or_zero(sizing->spaces->commits.budget, spaces_used(sizing->spaces));
}

static bool expects_only_full(const sizing_policy *sizing) {
  return sizing->options->full_only || sizing->turns_over;
}

static size_t expected_survivors(const sizing_policy *sizing) {
  return sizing->tenuring_threshold ? sizing->expected_newcomers + sizing->staying_bytes : 0;
}

static size_t expected_promotion(const sizing_policy *sizing) {
  return (sizing->tenuring_threshold ? 0 : sizing->expected_newcomers) + sizing->leaving_bytes;
}

static size_t with_margin(size_t expected) { return expected + expected / 8; }

static size_t copy_reserve(const sizing_policy *sizing) {
  return expects_only_full(sizing) ? 0 : with_margin(expected_survivors(sizing));
}

// What young space may take: survivors, eden, and room to copy into.
static size_t young_share(const sizing_policy *sizing) {
  size_t wanted = sizing->options->young_size;
  if (!wanted) wanted = sizing->spaces->young.used + sizing->eden_target + copy_reserve(sizing);
  return min_size(wanted, sizing->young_allowance);
}

// The most that young space can come to before the next full collection.
static size_t young_limit(const sizing_policy *sizing) {
  return sizing->options->young_size ? young_share(sizing) : sizing->young_allowance;
}

// Old space may lack room for the survivors of a whole eden, and yet have it for all of a short
// one. That scavenge costs less per byte than a full collection does, if more than an eden is live.
// Dirty cards would spoil the gain, since a short eden has about as many; and so would taking
// memory from another space.
static size_t shorten_to_fit_old_space(const sizing_policy *sizing, size_t eden) {
  size_t tenured = tenured_bytes(sizing);
  size_t room = subtract_or_zero(sizing->shared_bytes, tenured + young_limit(sizing));
  if (expects_only_full(sizing) || tenured > sizing->full_threshold ||
      sizing->tenuring_threshold > 0 || with_margin(expected_promotion(sizing)) <= room)
    return eden;
  room = min_size(room, old_space_spare_bytes(sizing->spaces));
  size_t fitting = subtract_or_zero(room / 9 * 8, sizing->leaving_bytes);
  bool pays = sizing->live_after_full >= eden && fitting >= max_size(eden / 4, BLOCK_BYTES) &&
              sizing->last_card_work < fitting / 4;
  return pays ? min_size(fitting, eden) : eden;
}

static void start_cycle(sizing_policy *sizing) {
  size_t share = young_share(sizing);
  size_t eden = subtract_or_zero(share, sizing->spaces->young.used + copy_reserve(sizing));
  // Memory comes in blocks, so a smaller eden would collect more often and save nothing.
  eden = max_size(eden, max_size(share / 4, BLOCK_BYTES));
  if (sizing->options->young_size) sizing->eden_target = eden;
  // Old space may have outgrown its share, with objects that no full collection has seen yet.
  size_t room = free_bytes(sizing);
  eden = min_size(min_size(eden, sizing->eden_target), room - room / 8);
  sizing->eden_budget = shorten_to_fit_old_space(sizing, eden);
  sizing->was_shortened = sizing->eden_budget < eden;
  sizing->expected_newcomers = min_size(sizing->expected_newcomers, sizing->eden_budget);
  sizing->spaces->young.share = share;
  sizing->spaces->young.copy_reserve = copy_reserve(sizing);
  sizing->allocated = 0;
  sizing->tenured_at_start = tenured_bytes(sizing);
  sizing->external_floor = sizing->external;
}

// Divides free memory between the generations until the next full collection. Memory that changes
// hands is given back and faulted in again, often inside a pause, so each keeps to its share.
static void divide_memory(sizing_policy *sizing, bool only_grows) {
  size_t live = sizing->live_after_full = tenured_bytes(sizing);
  size_t room = free_bytes(sizing);
  room -= min_size(room / 8, 2 * sizing->spaces->commits.granule);
  size_t for_promotion = clamp_size(live / 2, room / 8, room / 3 * 2);
  // Room that cannot take even one scavenge's promotion is of more use to eden.
  if (expects_only_full(sizing) || sizing->options->young_size ||
      with_margin(expected_promotion(sizing)) > for_promotion)
    for_promotion = room / 8;
  if (sizing->options->full_only) for_promotion = 0;
  sizing->shared_bytes = live + room;
  sizing->young_allowance = room - for_promotion;
  // A full collection costs what is live, so allow as much again to be promoted before the next.
  // A heap that only grows has nothing to collect, and may take twice that.
  size_t interval = max_size(only_grows ? 2 * live : live, LEAST_FULL_INTERVAL_BYTES);
  sizing->full_threshold =
      max_size(live + interval, subtract_or_zero(sizing->options->min_heap, young_share(sizing)));
  sizing->external_full_floor = sizing->external;
}

void sizing_init(sizing_policy *sizing, const scav_options *options, heap_spaces *spaces) {
  size_t eden = max_size(INITIAL_EDEN_BYTES, options->min_heap / 3);
  *sizing = (sizing_policy){.options = options,
                            .spaces = spaces,
                            .eden_target = eden,
                            .least_eden = eden,
                            .patience = LEAST_PATIENCE,
                            .tenuring_threshold =
                                options->always_tenure ? 0 : (unsigned)options->max_age};
  // Programs start by building what they keep.
  sizing->expected_newcomers = options->young_size ? options->young_size / 8 : eden;
  divide_memory(sizing, false);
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
  bool outgrows_share = tenured + with_margin(expected_promotion(sizing)) + young_share(sizing) >
                        sizing->shared_bytes;
  return expects_only_full(sizing) || tenured > sizing->full_threshold || outgrows_share ||
         tenured_external > allowed_external;
}

bool sizing_is_tight(const sizing_policy *sizing) {
  size_t budget = sizing->spaces->commits.budget;
  return sizing->live_after_full > budget - budget / 4;
}

bool sizing_is_exhausted(const sizing_policy *sizing) {
  return free_bytes(sizing) < sizing->spaces->commits.budget / 32;
}

// What a collection saw of the lives of objects, in bytes.
typedef struct survival {
  size_t kept;      // Of young space,
  size_t newcomers; // and of eden alone.
  size_t outlived;  // What had survived earlier collections, and was dead at this one.
} survival;

// A collection that was asked for early says little about the program.
static bool eden_was_filled(const sizing_policy *sizing) {
  return sizing->allocated >= sizing->eden_budget / 2;
}

// Survivors that only take the place of earlier ones, if they are many; or else zero.
static size_t many_replaced(const sizing_policy *sizing, survival seen) {
  size_t replaced = min_size(seen.outlived, seen.kept);
  return replaced > sizing->allocated / 8 ? replaced : 0;
}

// Objects that live on are copied once whatever the size of eden. Only many that die soon after are
// worth more than an ample one.
static size_t largest_eden(const sizing_policy *sizing, survival seen) {
  size_t tenured = tenured_bytes(sizing);
  size_t largest = max_size(max_size(sizing->eden_target, AMPLE_EDEN_BYTES), tenured / 2);
  // Scavenges need room for survivors twice, and are ready to promote them.
  size_t beside_eden = (expects_only_full(sizing) ? 1 : 3) * seen.kept;
  size_t roomy = max_size(subtract_or_zero(ROOMY_HEAP_BYTES, beside_eden), tenured);
  return max_size(largest, min_size(16 * many_replaced(sizing, seen), roomy));
}

// A collection costs what survives, and a larger eden gives objects longer to die.
static void resize_eden(sizing_policy *sizing, survival seen) {
  size_t target = sizing->eden_target;
  sizing->quiet_scavenges = seen.kept < sizing->allocated / 512 ? sizing->quiet_scavenges + 1 : 0;
  if (seen.kept > sizing->allocated / 64) {
    target *= seen.kept > sizing->allocated / 4 || many_replaced(sizing, seen) ? 4 : 2;
    // A program that goes through phases should not fault in its eden anew for each.
    if (sizing->has_shrunk && sizing->patience < MOST_PATIENCE) sizing->patience *= 4;
    sizing->has_shrunk = false;
  } else if (sizing->quiet_scavenges >= sizing->patience) {
    sizing->has_shrunk |= target > sizing->least_eden;
    target /= 2;
    sizing->quiet_scavenges = 0;
  }
  sizing->eden_target = max_size(min_size(target, largest_eden(sizing, seen)), sizing->least_eden);
}

// Quick to rise and slow to fall, since a low guess costs page faults inside a pause.
static size_t revise(size_t expected, size_t seen) {
  return seen > expected ? seen : expected - (expected - seen) / 4;
}

// Sizes eden, and foresees how much of it will survive.
static void learn(sizing_policy *sizing, survival seen) {
  size_t before = sizing->eden_target;
  if (!sizing->options->young_size) {
    if (eden_was_filled(sizing)) resize_eden(sizing, seen);
  } else if (copy_reserve(sizing) == 0) {
    sizing->eden_target = young_share(sizing);
  }
  // More of a larger eden survives, unless the newcomers only take the place of others.
  size_t eighths_more = 8 * subtract_or_zero(sizing->eden_target, before) / before;
  size_t growth = subtract_or_zero(seen.newcomers, seen.outlived) / 8 * eighths_more;
  // One quiet collection between two busy ones lowers nothing.
  size_t recent = max_size(seen.newcomers, sizing->last_newcomers);
  // Growth is a guess, and unlike what was seen it is forgotten at once.
  size_t known =
      revise(subtract_or_zero(sizing->expected_newcomers, sizing->guessed_newcomers), recent);
  sizing->expected_newcomers = max_size(known, seen.newcomers + growth);
  sizing->guessed_newcomers = sizing->expected_newcomers - known;
  sizing->last_newcomers = seen.newcomers;
}

// Whether old space may grow by its live size before a full collection has to mark as much.
static bool promotion_is_cheap(const sizing_policy *sizing) {
  return sizing->shared_bytes >= young_share(sizing) + 2 * sizing->live_after_full;
}

// Survivors that stay young take their size from eden twice. It takes two collections to rule that
// out, or a program whose survivors come in waves would have a small eden for each.
static bool survivors_crowd_eden(const sizing_policy *sizing, survival seen) {
  size_t newcomers =
      max_size(seen.newcomers, sizing->tenuring_threshold ? 0 : sizing->last_newcomers);
  // Clear of a quarter, since young space is often sized at four times its survivors.
  size_t young = young_limit(sizing);
  return newcomers > (promotion_is_cheap(sizing) ? young / 7 * 2 : young / 3);
}

// Ages pay only while objects die of them, and copying them again costs less than promotion. If the
// last survivors hardly died, the next are promoted at once for a while, as long as they are many.
static unsigned next_tenuring_threshold(sizing_policy *sizing, const age_table *copied,
                                        survival seen) {
  if (sizing->options->always_tenure) return 0;
  size_t young = max_size(sizing->options->young_size, sizing->eden_target);
  size_t aged = sizing->staying_bytes + sizing->leaving_bytes;
  if (aged > young / 64) sizing->early_promotions = seen.outlived < aged / 4 ? EARLY_PROMOTIONS : 0;
  if (seen.newcomers <= young / 64) sizing->early_promotions = 0;
  if (survivors_crowd_eden(sizing, seen)) return 0;
  if (sizing->early_promotions > 0) {
    sizing->early_promotions--;
    return 0;
  }
  size_t worth_ageing = young / (promotion_is_cheap(sizing) ? 32 : 8);
  unsigned threshold = 1;
  for (size_t kept = 0; threshold < sizing->options->max_age; threshold++) {
    if (threshold <= sizing->tenuring_threshold) kept += copied->bytes[threshold - 1];
    if (kept > worth_ageing) break;
  }
  return threshold;
}

void sizing_after_scavenge(sizing_policy *sizing, const age_table *copied, size_t survived,
                           size_t promoted, size_t dirty_cards) {
  survival seen = {.kept = survived + promoted, .newcomers = copied->bytes[0]};
  seen.outlived = subtract_or_zero(sizing->staying_bytes + sizing->leaving_bytes,
                                   subtract_or_zero(seen.kept, seen.newcomers));
  sizing->turns_over = false;
  if (sizing->scavenges.closed) sizing->scavenges = (scavenge_costs){0};
  sizing->scavenges.allocated += sizing->allocated;
  sizing->last_card_work = dirty_cards * WORK_PER_CARD_BYTES;
  sizing->scavenges.work += seen.newcomers + sizing->last_card_work;
  // If much of a short eden survived, that is no reason to expect less of a whole one.
  if (sizing->was_shortened && seen.newcomers > sizing->allocated / 4)
    seen.newcomers = max_size(seen.newcomers, sizing->last_newcomers);
  unsigned threshold = next_tenuring_threshold(sizing, copied, seen);
  sizing->staying_bytes = sizing->leaving_bytes = 0;
  for (unsigned age = 1; age <= sizing->tenuring_threshold; age++)
    *(age < threshold ? &sizing->staying_bytes : &sizing->leaving_bytes) += copied->bytes[age - 1];
  // Some were promoted before their time.
  sizing->leaving_bytes = min_size(sizing->leaving_bytes, survived);
  sizing->staying_bytes = min_size(sizing->staying_bytes, survived - sizing->leaving_bytes);
  sizing->tenuring_threshold = threshold;
  learn(sizing, seen);
  start_cycle(sizing);
}

// Whether the latest scavenges did more work for each allocated byte than a full collection of
// `live` bytes does. Unless young space is fixed, the room that they promote into is lost to eden,
// and half as much is too much.
static bool scavenges_cost_more(const sizing_policy *sizing, size_t live) {
  scavenge_costs past = sizing->scavenges;
  if (past.allocated == 0) return true;
  double for_this_eden = (double)past.work / (double)past.allocated * (double)sizing->allocated;
  return for_this_eden > (double)(sizing->options->young_size ? live + live / 4 : live / 2);
}

void sizing_after_full(sizing_policy *sizing, size_t promoted, bool requested) {
  size_t live = tenured_bytes(sizing);
  size_t aged = sizing->staying_bytes + sizing->leaving_bytes;
  survival seen = {promoted, promoted,
                   subtract_or_zero(sizing->tenured_at_start + aged + promoted, live)};
  bool busy = eden_was_filled(sizing) && promoted > sizing->allocated / 32;
  // If most of what lives is new, and as much has died, a scavenge may cost as much as this did.
  // It would also keep whatever the dead of old space refer to, and leave them to be collected.
  size_t replaced = sizing->turns_over ? min_size(promoted, sizing->tenured_at_start) : promoted;
  sizing->turns_over = busy && promoted > live / 2 && seen.outlived > replaced - replaced / 4 &&
                       scavenges_cost_more(sizing, live);
  sizing->scavenges.closed = true;
  if (sizing->options->full_only) {
    sizing->eden_target = max_size(sizing->least_eden, live);
  } else if (!busy && (live < sizing->live_after_full / 2 || live < sizing->eden_target / 4)) {
    // The program has dropped most of its data, and what was learnt of it no longer holds.
    size_t least = max_size(sizing->least_eden, requested ? 0 : ROOMY_HEAP_BYTES);
    sizing->eden_target = clamp_size(live, least, sizing->eden_target);
    sizing->expected_newcomers = min_size(sizing->expected_newcomers, sizing->eden_target / 2);
    sizing->last_newcomers = 0;
  }
  sizing->was_requested = requested;
  sizing->staying_bytes = sizing->leaving_bytes = 0;
  if (!sizing->options->full_only && eden_was_filled(sizing)) {
    sizing->tenuring_threshold = next_tenuring_threshold(sizing, &(age_table){0}, seen);
    learn(sizing, seen);
  }
  // Programs ask for a collection between phases, so what it promoted was no wave of many.
  if (requested) sizing->last_newcomers = 0;
  divide_memory(sizing, !requested && seen.outlived < live / 8);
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
  size_t old = subtract_or_zero(sizing->options->min_heap, young);
  spaces_touch(spaces, first_bytes(spaces->young.range, young));
  spaces_touch(spaces, first_bytes(spaces->old.range, old));
}

bool sizing_prepare_copy_reserve(sizing_policy *sizing) {
  heap_spaces *spaces = sizing->spaces;
  if (spaces->young.protects_free_blocks) return false;
  spaces_lock(spaces);
  // Each block of eden brings its share of the reserve: the stretch at the reserve's far end.
  size_t eden_blocks = max_size(sizing->eden_budget / BLOCK_BYTES, 1);
  size_t done_blocks = min_size(sizing->allocated / BLOCK_BYTES, eden_blocks);
  size_t survivors = copy_reserve(sizing) / eden_blocks;
  size_t promotion = sizing->turns_over ? 0 : with_margin(expected_promotion(sizing)) / eden_blocks;
  if (sizing_wants_full(sizing)) {
    promotion += survivors;
    survivors = 0;
  }
  address young_end = young_space_peek_free(&spaces->young, done_blocks * survivors / BLOCK_BYTES);
  address old_end = min_size(spaces->old.top + done_blocks * promotion, spaces->old.range.end);
  extent old = {max_size(spaces->old.top, old_end - promotion - BLOCK_BYTES), old_end};
  spaces_unlock(spaces);

  if (done_blocks == 0) return false;
  if (young_end)
    spaces_touch(spaces, (extent){max_size(spaces->young.range.start, young_end - 2 * BLOCK_BYTES),
                                  young_end + BLOCK_BYTES});
  if (promotion) spaces_touch(spaces, old);
  return 2 * done_blocks >= eden_blocks;
}

void sizing_release_surplus(sizing_policy *sizing, bool after_full) {
  heap_spaces *spaces = sizing->spaces;
  spaces_lock(spaces);
  size_t young = young_share(sizing);
  size_t old = after_full && sizing->was_requested
                   ? tenured_bytes(sizing) / 2
                   : subtract_or_zero(sizing->full_threshold, tenured_bytes(sizing));
  old += expected_promotion(sizing);
  if (sizing->turns_over) {
    // Old space will hold no more than is live, and eden may be about to grow.
    old = tenured_bytes(sizing) / 8;
    size_t kept = max_size(tenured_bytes(sizing) + 2 * old, sizing->options->min_heap);
    old_space_trim(spaces, kept + spaces->commits.granule);
  }
  size_t needed = spaces_used(spaces) + young + old + AREA_COUNT * spaces->commits.granule;
  // The slack keeps a heap of steady size from giving back and faulting in the same pages.
  if (spaces->commits.committed > needed + needed / 4)
    spaces_shrink_to(
        spaces, max_size(needed, align_up(sizing->options->min_heap, spaces->commits.granule)));
  spaces_unlock(spaces);
}
