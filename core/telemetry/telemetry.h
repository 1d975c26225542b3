// What a heap tells of itself: statistics, and the files that its options name.
#ifndef CORE_TELEMETRY_TELEMETRY_H
#define CORE_TELEMETRY_TELEMETRY_H

#include "core/base.h"

// Needs only the heap's options. Returns false if out of memory; a file that cannot be opened is
// reported, and is no failure.
bool telemetry_create(scav_heap *heap);

// Completes the files. Harmless if telemetry_create failed or never ran.
void telemetry_destroy(scav_heap *heap);

// Writes "[1.234s][warning][gc] " and the message as one line of the log. Returns false if the heap
// has no log. Any thread; it takes only the log's lock, and needs no malloc.
__attribute__((format(printf, 2, 3))) bool log_warning(scav_heap *heap, const char *format, ...);

#endif
