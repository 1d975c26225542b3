// A young collection.
#ifndef TASKS_SCAVENGE_SCAVENGE_H
#define TASKS_SCAVENGE_SCAVENGE_H

#include "tasks/collector.h"

// The world is stopped, and allocation buffers are retired. Fills in gc->event.
void scavenge(collector *gc);

#endif
