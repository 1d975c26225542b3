// Clearing the fields of the weak objects that workers have listed while tracing.
#ifndef TASKS_WEAK_CLEARING_H
#define TASKS_WEAK_CLEARING_H

#include "tasks/collector.h"

// Before finalizers resurrect anything: clears the soft and weak fields whose targets are
// unreached.
void clear_weak_fields(collector *gc);

// Once tracing is over: clears every field whose target is dead, and empties the lists. A scavenge
// also updates the other fields here; a full collection does that with all other slots.
void settle_weak_objects(collector *gc);

#endif
