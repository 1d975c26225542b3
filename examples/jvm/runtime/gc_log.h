// -Xlog:gc, and the totals behind the collector beans.
#ifndef JVM_RUNTIME_GC_LOG_H
#define JVM_RUNTIME_GC_LOG_H

#include "runtime/value.h"

void watch_collections(void);

// The sum of the pauses of one kind.
uint64_t total_pause_ns(scav_collection_kind kind);

#endif
