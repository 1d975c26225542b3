// Monitors: a record of the VM's for each object that is being locked or waited on. Scav finds the
// record and manages its life; the lock inside it is the VM's.
#ifndef SCAV_MONITORS_H
#define SCAV_MONITORS_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

enum { SCAV_MAX_MONITOR_BYTES = 1024 };

typedef struct scav_monitor_spec {
  size_t record_bytes; // Records start zeroed, are aligned to 16 bytes, and never move.
  // Both are optional, run outside pauses on any thread, and may not call Scav.
  void (*init)(void *record, void *data);
  void (*destroy)(void *record, void *data);
  void *data;
} scav_monitor_spec;

// Call it once, before any thread acquires a monitor. Returns false on failure.
SCAV_API bool scav_monitors_configure(scav_thread *thread, const scav_monitor_spec *spec,
                                      scav_error *error);

// Returns the object's record, which is the same for all threads, or NULL if out of memory. The
// record and the object stay alive until every acquire has been released, so keep one while
// holding, entering or waiting on the lock. A collection may then drop the record.
// A safepoint if it makes the record: scav_monitor_object gives the object's address afterwards.
SCAV_API void *scav_monitor_acquire(scav_thread *thread, void *object);

// The record if the object has one, without acquiring it, or NULL. It stays valid until the next
// safepoint, or for as long as it is acquired.
SCAV_API void *scav_monitor_find(scav_thread *thread, const void *object);

// Undoes one acquire, which any thread may have made.
SCAV_API void scav_monitor_release(scav_thread *thread, void *record);

// The untagged address of a record's object. Any attached thread, outside blocking regions.
SCAV_API void *scav_monitor_object(const void *record);

SCAV_END_DECLS

#endif
