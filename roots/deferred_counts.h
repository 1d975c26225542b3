// Counts that threads share, and mostly raise and lower again with no atomic write.
//
// Each thread may keep one increment to itself. A count's true value is its word plus the
// increments that are kept for it, so the word alone may be negative. It is read only in a pause,
// which first settles them all.
#ifndef ROOTS_DEFERRED_COUNTS_H
#define ROOTS_DEFERRED_COUNTS_H

#include "core/base.h"

#include <pthread.h>

// Relaxed throughout: the lock, or stopping the threads, orders whatever acts on its value.
typedef int32_t shared_count;

typedef struct deferred_counts {
  pthread_mutex_t lock;            // Never held across a safepoint.
  struct deferred_increment *head; // Those of the threads that have joined since the last settling.
} deferred_counts;

// A running thread's own. Zeroed, it has not joined.
typedef struct deferred_increment {
  shared_count *count;     // NULL if it keeps none.
  deferred_counts *joined; // It keeps none unless this is set.
  struct deferred_increment *next;
  struct deferred_increment **link; // What points to this one.
} deferred_increment;

void deferred_counts_join(deferred_counts *all, deferred_increment *own);

// Settles the thread's increment before that is freed.
void deferred_counts_leave(deferred_increment *own);

// For any number of a pause's workers: makes each count's word its true value.
void deferred_counts_settle(deferred_counts *all);

// Whether a count that `own` keeps nothing for is certainly below zero. `own` may be NULL.
bool deferred_counts_is_negative(deferred_counts *all, const deferred_increment *own,
                                 const shared_count *count);

#endif
