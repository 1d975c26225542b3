// Roots for a VM's management interface: the objects that stand for parts of the heap, and what a
// dump of its threads refers to.
#ifndef SCAV_MANAGEMENT_H
#define SCAV_MANAGEMENT_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

typedef enum scav_managed_part {
  SCAV_YOUNG_POOL,
  SCAV_OLD_POOL,
  SCAV_NON_MOVING_POOL,
  SCAV_YOUNG_COLLECTOR,
  SCAV_FULL_COLLECTOR,
  SCAV_MANAGED_PART_COUNT
} scav_managed_part;

// The untagged address of the object that stands for `part`, or NULL.
SCAV_API void *scav_management_get(scav_thread *thread, scav_managed_part part);

// Makes `object` stand for `part`, unless one already does. Returns the one that does, or NULL if
// out of memory.
SCAV_API void *scav_management_install(scav_thread *thread, scav_managed_part part, void *object);

// Lets go of the part's object, if it has one.
SCAV_API void scav_management_remove(scav_thread *thread, scav_managed_part part);

// A list of values, such as threads and the locks that they own, that stay alive until it is freed.
// One thread at a time may change it.
typedef struct scav_thread_dump scav_thread_dump;

// Returns NULL if out of memory.
SCAV_API scav_thread_dump *scav_thread_dump_new(scav_thread *thread);

// Returns false if out of memory.
SCAV_API bool scav_thread_dump_add(scav_thread *thread, scav_thread_dump *dump, scav_value value);

// Both are for any attached thread, outside blocking regions.
SCAV_API size_t scav_thread_dump_count(const scav_thread_dump *dump);
SCAV_API scav_value scav_thread_dump_get(const scav_thread_dump *dump, size_t index);

// Accepts NULL. Destroying the heap frees the dumps that are left.
SCAV_API void scav_thread_dump_free(scav_thread *thread, scav_thread_dump *dump);

SCAV_END_DECLS

#endif
