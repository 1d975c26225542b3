// The marker is a worker's half of the first phase of a full collection. It uses the same stack and
// ring as a scavenge; its entries name objects that may not be marked yet, and their slots are
// unused.
//
// Two markers may now and then both scan a plain object, which does no harm, and spares each an
// atomic instruction for every object. Whatever has a callback is claimed exactly.
#ifndef WORKERS_MARKER_H
#define WORKERS_MARKER_H

#include "workers/worker.h"

// Readies the worker for a round of marking, and its root visitor for strong roots.
void marker_join(worker *self);

// Follows references until the worker has none left.
void marker_drain(worker *self);

// Scans the objects of a block that were marked when no stack had room for them.
void marker_scan_pending(worker *self, address block);

// The rest is shared with mark_loop.c, which handles the common cases.

// Marks and scans an object of any kind.
void marker_handle(worker *self, address object);

// Runs the hot loop until it is time to poll. Returns the words that it did.
size_t mark_some(worker *self, bool alone);

#endif
