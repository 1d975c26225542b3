// Asking for a collection. A program need not: allocation collects when it must.
#ifndef SCAV_COLLECT_H
#define SCAV_COLLECT_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

typedef enum scav_collection_kind { SCAV_YOUNG, SCAV_FULL } scav_collection_kind;

// For full collections.
enum {
  SCAV_MAXIMUM_COMPACTION = 1, // Also slide stretches that are nearly all live.
  SCAV_CLEAR_SOFT_REFERENCES = 2
};

// Returns once a collection at least as thorough as the one asked for has run, so requests made
// at the same time share one. `reason`, which may be NULL, appears in the event. Returns false,
// having done nothing, under ignore_explicit or in a no-collect region. A safepoint.
SCAV_API bool scav_collect_with(scav_thread *thread, scav_collection_kind kind, unsigned flags,
                                const char *reason);

// The same with no flags and no reason.
SCAV_API bool scav_collect(scav_thread *thread, scav_collection_kind kind);

SCAV_END_DECLS

#endif
