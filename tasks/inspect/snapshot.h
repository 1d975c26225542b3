// Heap snapshots in V8's format.
#ifndef TASKS_INSPECT_SNAPSHOT_H
#define TASKS_INSPECT_SNAPSHOT_H

#include "core/telemetry/output.h"

// For a pause, between its hooks. It takes no memory from the heap. Returns false if malloc fails;
// closing `out` tells whether the snapshot was written.
bool write_snapshot(scav_heap *heap, output *out, scav_error *error);

#endif
