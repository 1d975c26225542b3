#include "tests/stress/sightings.h"

#include "tests/stress/round.h"

const char *const sighting_names[SIGHTING_COUNT] = {
    "helpers-needed",    "shared-copying", "shared-cards",   "steals",
    "lost-claims",       "overflows",      "shared-marking", "shared-sliding",
    "promotion-failure", "last-resort"};

// Relaxed: they guard nothing, and are read once the pause is over.
static atomic_uintptr_t last_card_scanner;
static atomic_bool cards_were_shared;

void note_card_scan(void) {
  static _Thread_local char identity;
  uintptr_t self = (uintptr_t)&identity;
  uintptr_t last = atomic_exchange_explicit(&last_card_scanner, self, memory_order_relaxed);
  if (last != 0 && last != self)
    atomic_store_explicit(&cards_were_shared, true, memory_order_relaxed);
}

void count_sightings(const scav_event *event) {
  run_totals *totals = this_round.totals;
  scav_worker_figures sum = {0};
  size_t copiers = 0;
  size_t tracers = 0;
  for (size_t i = 0; i < event->worker_count; i++) {
    const scav_worker_figures *worker = &event->workers[i];
    copiers += worker->bytes_copied != 0;
    tracers += worker->objects != 0;
    sum.bytes_copied += worker->bytes_copied;
    sum.steals += worker->steals;
    sum.lost_claims += worker->lost_claims;
    sum.overflows += worker->overflows;
  }
  bool young = event->kind == SCAV_YOUNG;
  (*(young ? &totals->young : &totals->full))++;
  totals->steals += sum.steals;
  totals->bytes_copied += sum.bytes_copied;

  uint64_t *seen = totals->seen;
  seen[SEEN_HELPERS_NEEDED] += event->helpers_woken > 0 && !this_round.options.wake_all;
  seen[young ? SEEN_SHARED_COPYING : SEEN_SHARED_SLIDING] += copiers > 1;
  seen[SEEN_SHARED_CARDS] +=
      atomic_exchange_explicit(&cards_were_shared, false, memory_order_relaxed);
  atomic_store_explicit(&last_card_scanner, 0, memory_order_relaxed);
  seen[SEEN_STEALS] += young && sum.steals > 0;
  seen[SEEN_LOST_CLAIMS] += young && sum.lost_claims > 0;
  seen[SEEN_OVERFLOWS] += young && sum.overflows > 0;
  seen[SEEN_SHARED_MARKING] += !young && tracers > 1;
  seen[SEEN_PROMOTION_FAILURE] += event->promotion_failed;
  seen[SEEN_LAST_RESORT] += event->cause == SCAV_CAUSE_LAST_RESORT;
}
