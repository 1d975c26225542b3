// The library's side of scav/visitor.h. Roots and objects hand their slots to a visitor without
// knowing whether it copies, marks, updates or verifies.
#ifndef CORE_OBJECT_VISITOR_H
#define CORE_OBJECT_VISITOR_H

#include "core/object/encoding.h"
#include "core/object/object.h"

#include <scav/visitor.h>

typedef struct visitor visitor;
struct scav_loader;

// What became of an object. `object` is zero if a weak visitor found it dead.
typedef struct traced {
  address object;
  bool young;
} traced;

typedef struct visitor_ops {
  // Finishes with one object that the filter accepted.
  traced (*trace)(visitor *self, address object);
  // Optional: takes slots that the filter accepted, to finish by the end of the round.
  void (*take_slots)(visitor *self, const scav_reported_slot *slots, size_t count);
  // Optional: the same for a long run of slots, unfiltered. It may refuse by returning false.
  bool (*take_range)(visitor *self, extent slots);
  bool young_only; // Old objects stay as they are.
  bool marks;      // The tracing of a full collection.
  bool verifies;
  // Only in an inspection, which must change nothing: takes a loader that a callback reported.
  void (*take_loader)(visitor *self, struct scav_loader *loader);
} visitor_ops;

enum { VISITOR_BATCH = 64 };

struct visitor {
  scav_visitor head;
  const visitor_ops *ops;
  scav_heap *heap;
  void *owner;  // For `ops`.
  bool tenures; // A source sets this to have what it traces at once promoted, whatever its age.
  address custom_owner;    // The custom object whose callback is running, or zero.
  bool saw_young;          // Set whenever `trace` finds its object still young.
  bool called_ops;         // Set whenever `ops` get work, which may change their owner's state.
  const char *young_fault; // A source sets this to have the verifier refuse young targets.
  // Never full. Values have been tested for their address, but not yet for their tag.
  scav_reported_slot batch[VISITOR_BATCH];
};

static inline visitor *visitor_from(scav_visitor *head) { return (visitor *)head; }

void visitor_init(visitor *self, const visitor_ops *ops, scav_heap *heap, extent targets,
                  void *owner);

// Hands over the slots that are still batched. Whoever starts a visit ends it with this.
static inline void visitor_finish(visitor *self) {
  if (self->head.next != self->batch) scav_visitor_flush(&self->head);
}

// Finishes with a slot that the filter accepted. Returns whether its target is still young.
bool visitor_trace_slot(visitor *self, scav_reported_slot report);

// Visits a variable that holds an untagged address. Returns whether its target is still young.
bool visit_pointer_slot(visitor *self, scav_slot *slot);

// Visits the slots of an object that is not custom, as far as they lie `within`.
void visit_fields(visitor *self, const type_info *type, address object, extent within);

// Runs a custom object's callback, with an empty batch. A hot loop then takes from the batch
// itself.
ALWAYS_INLINE void begin_custom_visit(visitor *self, const type_info *type, address object) {
  self->custom_owner = object;
  self->saw_young = self->called_ops = false;
  type->scan((void *)object, &self->head);
}

// Finishes with what is left in the batch. Returns whether a target that was traced at once is
// still young: no card covers its slot, so the object's own must stand for it.
ALWAYS_INLINE bool end_custom_visit(visitor *self) {
  visitor_finish(self);
  self->custom_owner = 0;
  return self->saw_young;
}

// Both.
bool visit_custom(visitor *self, const type_info *type, address object);

// One or the other, for the whole object.
static inline bool visit_object(visitor *self, const type_info *type, address object) {
  if (type->layout == SCAV_CUSTOM) return visit_custom(self, type, object);
  visit_fields(self, type, object, (extent){object, UINTPTR_MAX});
  visitor_finish(self);
  return false;
}

#endif
