// A full collection: mark, plan, then slide and update in one pass.
#ifndef TASKS_COMPACT_FULL_COLLECTION_H
#define TASKS_COMPACT_FULL_COLLECTION_H

#include "tasks/collector.h"

// The world is stopped, and allocation buffers are retired. Fills in gc->event.
void collect_fully(collector *gc);

#endif
