// The sizing policy: when to collect, which kind, when to promote, and how much memory to keep.
//
// It goes by bytes alone, never by time, so that a run with one thread repeats exactly. The spaces'
// lock guards its state.
#ifndef CORE_SPACE_SIZING_H
#define CORE_SPACE_SIZING_H

#include "core/space/spaces.h"

// Bytes that a scavenge copied, by the age that they had before it.
typedef struct age_table {
  size_t bytes[MAX_AGE + 1];
} age_table;

// Of the latest run of scavenges.
typedef struct scavenge_costs {
  size_t allocated;
  size_t work; // Bytes copied from eden, with dirty cards counted as so many bytes.
  bool closed; // By a full collection.
} scavenge_costs;

typedef struct sizing_policy {
  const scav_options *options;
  heap_spaces *spaces;

  size_t allocated;   // By mutators since the last collection, in young and non-moving space.
  size_t eden_budget; // How much they may allocate before the next.
  size_t eden_target; // What that would be with room to spare.
  bool was_shortened; // The budget, so that all of eden could be promoted.
  size_t least_eden;
  unsigned quiet_scavenges; // In a row, in which next to nothing survived,
  unsigned patience;        // and how many it takes for eden to shrink.
  bool has_shrunk;          // Since it last grew.

  size_t expected_newcomers; // What will survive of eden.
  size_t guessed_newcomers;  // Of those, because eden has grown.
  size_t last_newcomers;
  size_t staying_bytes; // Of what is in young space already, what the next scavenge may keep,
  size_t leaving_bytes; // and what it may promote.
  unsigned tenuring_threshold;
  unsigned early_promotions; // Scavenges left before ages are tried again.
  bool turns_over;           // The last full collection found the live data replaced by new.
  scavenge_costs scavenges;
  size_t last_card_work;

  bool was_requested;      // The last full collection, by the program.
  size_t tenured_at_start; // Of this cycle.
  size_t live_after_full;
  size_t shared_bytes;    // What the generations may take together,
  size_t young_allowance; // and the young one at most.
  size_t full_threshold;  // Of old bytes, in both spaces.

  size_t external;
  size_t external_floor;      // The least that it has been since the last collection,
  size_t external_full_floor; // and since the last full one.
} sizing_policy;

void sizing_init(sizing_policy *sizing, const scav_options *options, heap_spaces *spaces);

// Fits the smallest young space to the processor's last-level cache.
void sizing_note_cache(sizing_policy *sizing, size_t cache_bytes);

void sizing_note_external(sizing_policy *sizing, ptrdiff_t bytes);
bool sizing_external_is_due(const sizing_policy *sizing);

// How many more bytes may be allocated before a collection.
static inline size_t sizing_allowance(const sizing_policy *sizing) {
  return subtract_or_zero(sizing->eden_budget, sizing->allocated);
}

bool sizing_wants_full(const sizing_policy *sizing);

// Whether so little is free that it pays to compact even dense stretches.
bool sizing_is_tight(const sizing_policy *sizing);

// After the most thorough collection: whether going on would mean little else but collecting.
bool sizing_is_exhausted(const sizing_policy *sizing);

void sizing_after_scavenge(sizing_policy *sizing, const age_table *copied, size_t survived,
                           size_t promoted, size_t dirty_cards);
// A program that asks for a full collection also wants its memory back.
void sizing_after_full(sizing_policy *sizing, size_t promoted, bool requested);

// The calls below take the lock, and are made while mutators run.

// Counts memory outside the heap that the next collection will free as if eden held it.
void sizing_charge_eden(sizing_policy *sizing, size_t bytes);

// Touches what the pretouch option asks for.
void sizing_pretouch(sizing_policy *sizing);

// Touches eden, and what the next collection is expected to copy into, just ahead of allocation.
// Returns whether eden is half full.
bool sizing_prepare_copy_reserve(sizing_policy *sizing);

// Gives back memory that the heap is not expected to need.
void sizing_release_surplus(sizing_policy *sizing, bool after_full);

#endif
