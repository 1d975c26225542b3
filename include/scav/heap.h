// Creating a heap, and asking about it. A process may hold many; they share nothing.
#ifndef SCAV_HEAP_H
#define SCAV_HEAP_H

#include <scav/abi.h>
#include <scav/events.h>

SCAV_BEGIN_DECLS

// scav_heap_create without its check, for a caller that has made its own with scav_abi_check.
SCAV_API scav_heap *scav_heap_create_unchecked(const scav_options *options, scav_error *error);

// `options` may be NULL for the defaults. Returns NULL on failure, as when the program was compiled
// for an incompatible library. Any thread.
SCAV_INLINE scav_heap *scav_heap_create(const scav_options *options, scav_error *error) {
  return scav_abi_agrees(error) ? scav_heap_create_unchecked(options, error) : NULL;
}

// Frees the heap and everything in it. Other threads must have detached; the caller need not.
SCAV_API void scav_heap_destroy(scav_heap *heap);

// The options in force, after SCAV_OPTIONS and with the limit filled in. Any thread.
SCAV_API const scav_options *scav_heap_options(const scav_heap *heap);

// Any thread, and any hook.
SCAV_API scav_usage scav_heap_usage(scav_heap *heap);

// Reports that objects gained (or, if negative, gave up) memory outside the heap. It does not
// count against the limit, but brings on a collection at a later allocation. Any thread.
SCAV_API void scav_report_external(scav_heap *heap, ptrdiff_t bytes);

SCAV_END_DECLS

#endif
