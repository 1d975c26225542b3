// A worker's part in tracing weak objects, the same in both collections.
//
// It follows their strong fields, and lists those whose other fields refer to something that may
// die; tasks/weak/ settles these fields once tracing is over. An ephemeron's values are followed
// when its key is known to be reached.
#ifndef WORKERS_WEAK_TRACER_H
#define WORKERS_WEAK_TRACER_H

#include "core/object/visitor.h"
#include "core/object/weak_layout.h"

#include <scav/events.h>

typedef struct worker worker;

// The link of the last object of a list, since zero means that an object is on none.
enum { WEAK_LIST_END = 1 };

// All zero outside a pause.
typedef struct weak_tracer {
  address discovered; // Objects, through their weak_link.
  waiter *unchecked;  // Ephemerons met since the worker's stack was last empty.
  waiter *unresolved; // Those whose keys were not reached then. They are parked after the round.
  waiter *ready;      // Waiters whose keys are reached.
  scav_weak_figures figures;
} weak_tracer;

// What visit_fields is to other objects.
void weak_tracer_scan(worker *self, visitor *visit, const type_info *type, address object,
                      extent within);

// Scans a whole object, weak or not, through the field visitor. Returns as end_custom_visit does.
bool worker_scan_object(worker *self, address object);

// For the worker that claimed an object which had HEADER_PENDING.
void weak_tracer_note_reached(worker *self, address key);

// Serves some waiters, when the worker's stack is empty. Returns false if there were none.
bool weak_tracer_resume(worker *self);

#endif
