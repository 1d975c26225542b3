// How a callback reports references. One callback serves copying, marking, updating and verifying,
// so it may be called more than once in a pause, and must report the same slots each time. In one
// call it reports each slot once.
//
// A weak callback gets a visitor that keeps nothing alive: a reference to a dead object becomes the
// encoding's null_value (NULL from scav_visit_pointer).
#ifndef SCAV_VISITOR_H
#define SCAV_VISITOR_H

#include <scav/encoding.h>

SCAV_BEGIN_DECLS

typedef struct scav_reported_slot {
  scav_slot *slot;
  scav_value value;
} scav_reported_slot;

// The part of a visitor that inline code uses.
struct scav_visitor {
  scav_reported_slot *next;
  scav_reported_slot *end;
  uint64_t slots_seen;
  scav_filter filter; // The references that this visit is about.
};

// The slow path of scav_visit_slot: makes room for more.
SCAV_API void scav_visitor_flush(scav_visitor *visitor);

// Reports a slot, which may be updated at any time until the pause ends. It must not be a
// temporary, and the callback must not read it again. This is the fastest form.
SCAV_INLINE void scav_visit_slot(scav_visitor *visitor, void *slot) {
  scav_value value = __atomic_load_n((scav_slot *)slot, __ATOMIC_RELAXED);
  visitor->slots_seen++;
  // The library tests the tag later, in code that knows the encoding.
  uintptr_t target = scav_decode_as(&visitor->filter, SCAV_NAN_BOXED, value);
  if (target - visitor->filter.start >= visitor->filter.size) return;
  scav_reported_slot *report = visitor->next++;
  report->slot = (scav_slot *)slot;
  report->value = value;
  if (SCAV_UNLIKELY(report + 1 == visitor->end)) scav_visitor_flush(visitor);
}

// The same for `count` adjacent slots.
SCAV_API void scav_visit_range(scav_visitor *visitor, void *first_slot, size_t count);

// The forms below finish before they return. The object that they give may not be read in the
// pause. Each tells whether the target is still young; `still_young` may be NULL.

// Updates a slot that may be a temporary.
SCAV_API bool scav_visit_slot_now(scav_visitor *visitor, void *slot);

// Returns `value` updated.
SCAV_API scav_value scav_visit_value(scav_visitor *visitor, scav_value value, bool *still_young);

// The same for an untagged address, whatever the heap's encoding.
SCAV_API void *scav_visit_pointer(scav_visitor *visitor, void *object, bool *still_young);

// True in a scavenge, where a callback may skip what it knows to hold nothing young.
SCAV_API bool scav_visits_young_only(const scav_visitor *visitor);

SCAV_END_DECLS

#endif
