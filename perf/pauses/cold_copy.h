// The floor under a memory-bound pause: memcpy between pre-touched buffers that are in no cache.
#ifndef PERF_COLD_COPY_H
#define PERF_COLD_COPY_H

#include "common/support.h"

// Fills `times` with `repeats` times to copy `bytes`, shared among `threads`.
void time_cold_copies(size_t bytes, size_t threads, uint64_t *times, size_t repeats);

#endif
