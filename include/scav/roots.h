// Roots outside handle scopes: the VM's globals, and callbacks for tables of its own.
#ifndef SCAV_ROOTS_H
#define SCAV_ROOTS_H

#include <scav/visitor.h>

SCAV_BEGIN_DECLS

// Each kind is scanned by a task of its own, and has its own figures in a scav_event.
typedef enum scav_root_kind {
  SCAV_ROOTS_UNIVERSE,
  SCAV_ROOTS_JNI_HANDLES,
  SCAV_ROOTS_THREADS,
  SCAV_ROOTS_SYNCHRONIZER,
  SCAV_ROOTS_SYSTEM_DICTIONARY,
  SCAV_ROOTS_CLASS_LOADER_DATA,
  SCAV_ROOTS_MANAGEMENT,
  SCAV_ROOTS_JVMTI,
  SCAV_ROOTS_CODE_CACHE,
  SCAV_ROOTS_STRING_TABLE,
  SCAV_ROOTS_PROFILER,
  SCAV_ROOTS_AOT_IMAGE,
  SCAV_ROOT_KIND_COUNT
} scav_root_kind;

// Such as "JNI handles". Any thread.
SCAV_API const char *scav_root_kind_name(scav_root_kind kind);

// Makes `count` adjacent slots roots, until they are removed. They are written without barriers
// and read at every collection. Ranges may overlap. Returns false if out of memory.
SCAV_API bool scav_globals_add(scav_thread *thread, void *first_slot, size_t count);

// Undoes one scav_globals_add with the same arguments. Returns false if there was none.
SCAV_API bool scav_globals_remove(scav_thread *thread, void *first_slot, size_t count);

// Runs during a pause, on any worker; different parts may run at once. It may read only memory
// that never moves, and may call only scav_visit_*.
typedef void (*scav_roots_fn)(scav_visitor *visitor, void *data, size_t part);

typedef struct scav_root_callback {
  const char *name; // Copied. Used in messages.
  scav_root_kind kind;
  scav_roots_fn scan;
  void *data;
  size_t parts; // `scan` is called for each part from 0 up; 0 means 1.
  bool weak;    // Runs once liveness is known, and clears references to the dead.
} scav_root_callback;

typedef struct scav_root_registration scav_root_registration;

// Returns NULL on failure.
SCAV_API scav_root_registration *
scav_root_callback_add(scav_thread *thread, const scav_root_callback *callback, scav_error *error);

SCAV_API void scav_root_callback_remove(scav_thread *thread, scav_root_registration *registration);

SCAV_END_DECLS

#endif
