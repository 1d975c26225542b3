// Waiting for an object to be reached, which keeps ephemerons and their like to linear time.
//
// A waiter whose key is still unreached when a round of tracing ends is parked in a hash table, and
// the key gets HEADER_PENDING. That sends the key down the general path, where whoever claims it
// takes its waiters out again. The bit is set only between rounds, so no hot loop can miss it. The
// keys that still have it when tracing ends are dead.
#ifndef CORE_WAITERS_H
#define CORE_WAITERS_H

#include "core/base.h"

struct visitor;

typedef struct __attribute__((may_alias)) waiter {
  struct waiter *next;
  address key;       // Where the object was as the collection began.
  address ephemeron; // The object that the waiter is part of, or zero in an object_watch.
} waiter;

// A waiter outside the heap, for roots that live only as long as some object.
typedef struct object_watch {
  waiter entry;
  // Runs once, on any worker, with a visitor that traces.
  void (*reached)(struct object_watch *self, struct visitor *visit);
} object_watch;

typedef struct waiter_table {
  waiter **buckets; // Mapped at its largest, and all NULL outside a pause.
  unsigned bits;    // The first 2^bits are in use; zero if none is.
  size_t parked;    // In this collection, whether or not they have left since.
  waiter *arrivals; // Watches that have yet to be checked.
} waiter_table;

// Outside pauses, before the first ephemeron or watch. Returns false if out of memory. Any thread.
bool waiters_reserve(scav_heap *heap);
void waiters_destroy(scav_heap *heap);

// While tracing: whether `object`, by its address before the collection, is known to survive.
// During a round the answer may lag.
bool object_is_reached(const scav_heap *heap, address object, bool young_only);

// While tracing: has `watch->reached` called if the object is, or comes to be, reached.
void watch_object(scav_heap *heap, object_watch *watch, address object);

static inline void waiter_push(waiter **list, waiter *entry) {
  entry->next = *list;
  *list = entry;
}

static inline waiter *waiter_pop(waiter **list) {
  waiter *entry = *list;
  if (entry) *list = entry->next;
  return entry;
}

// Between rounds, for a waiter whose key is not reached.
void waiters_park(scav_heap *heap, waiter *entry);

// Moves the waiters of `key` to `*ready`. Returns how many it looked at.
size_t waiters_take(waiter_table *table, address key, waiter **ready);

// Forgets the waiters that are left when tracing ends.
void waiters_reset(waiter_table *table);

#endif
