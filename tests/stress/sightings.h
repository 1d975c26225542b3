// The paths of the collector that a run is seen to take. A clean run says little about the others.
#ifndef TESTS_STRESS_SIGHTINGS_H
#define TESTS_STRESS_SIGHTINGS_H

#include <scav/scav.h>

// Each is counted once for a collection that shows it.
typedef enum sighting {
  SEEN_HELPERS_NEEDED, // Woken for the amount of work, without wake_all.
  SEEN_SHARED_COPYING,
  SEEN_SHARED_CARDS,
  SEEN_STEALS, // In a scavenge, like the next two.
  SEEN_LOST_CLAIMS,
  SEEN_OVERFLOWS,
  SEEN_SHARED_MARKING,
  SEEN_SHARED_SLIDING,
  SEEN_PROMOTION_FAILURE,
  SEEN_LAST_RESORT,
  SIGHTING_COUNT
} sighting;

extern const char *const sighting_names[SIGHTING_COUNT];

// Adds a collection to the run's totals.
void count_sightings(const scav_event *event);

// For a scan callback that a dirty card has led to.
void note_card_scan(void);

#endif
