// Looking inside a heap: its objects, a histogram, what keeps an object alive, and snapshots.
//
// A call that takes a scav_thread here is a safepoint, unless it says otherwise. It stops the world
// and works between the before_pause and after_pause hooks, but it collects, moves and clears
// nothing. It fails in a no-collect region or a hook, and if malloc does.
#ifndef SCAV_INSPECT_H
#define SCAV_INSPECT_H

#include <scav/roots.h>

SCAV_BEGIN_DECLS

typedef enum scav_selection {
  // What a full collection would keep. That includes what only soft fields hold, and what awaits a
  // finalizer.
  SCAV_LIVE_OBJECTS,
  SCAV_ALL_OBJECTS // Also the dead that have yet to be collected.
} scav_selection;

// Gets an untagged address, and returns whether to go on. It may read objects, but must not
// allocate, nor keep a reference to a dead one.
typedef bool (*scav_object_fn)(void *object, void *data);

// Calls `each` once for each selected object. Those of an AOT image are not in the heap.
SCAV_API bool scav_walk_heap(scav_thread *thread, scav_selection selection, scav_object_fn each,
                             void *data, scav_error *error);

typedef struct scav_histogram_row {
  const char *name;
  uint32_t type_index;
  size_t objects;
  size_t bytes; // With headers, as scav_size_of counts.
} scav_histogram_row;

typedef struct scav_histogram {
  scav_selection selection;
  size_t objects;
  size_t bytes;
  size_t row_count;
  const scav_histogram_row *rows; // One for each type that has an instance, most bytes first.
} scav_histogram;

// Returns NULL on failure.
SCAV_API scav_histogram *scav_histogram_take(scav_thread *thread, scav_selection selection,
                                             scav_error *error);

// Writes a table to the named file, or to "stdout" or "stderr". Any thread.
SCAV_API bool scav_histogram_write(const scav_histogram *taken, const char *file,
                                   scav_error *error);

// NULL is ignored. Any thread.
SCAV_API void scav_histogram_free(scav_histogram *taken);

// How a step of a path is held by the one before it, or by the root.
typedef enum scav_link {
  SCAV_LINK_FIELD,   // `position` is an offset in bytes.
  SCAV_LINK_ELEMENT, // `position` is an index.
  // Something that a root, a stack, a loader or a custom object reports. `position` counts those
  // that it reported earlier.
  SCAV_LINK_REPORTED,
  SCAV_LINK_KEY,  // The step before is the key of the ephemeron `partner`, and this is its value.
  SCAV_LINK_OWNER // The step is a loader or a stack, which the one before keeps alive.
} scav_link;

typedef struct scav_path_step {
  void *object;     // Untagged, and valid until the next safepoint. NULL for a loader or a stack.
  const char *name; // Of its type, or of the loader or stack.
  scav_link link;
  bool soft;         // The link is a soft field.
  const char *field; // The link's name, or NULL if it has only a position.
  size_t position;
  const scav_slot *slot; // Where the reference is, or NULL if that is not known.
  void *partner;         // The key, if the link is an ephemeron's value field; see SCAV_LINK_KEY.
} scav_path_step;

typedef enum scav_reachability {
  SCAV_STRONGLY_REACHABLE,
  SCAV_SOFTLY_REACHABLE,    // Only through a soft field.
  SCAV_FINALIZER_REACHABLE, // Only from an unreachable object that has a finalizer.
  SCAV_UNREACHABLE          // The path has no root and no steps.
} scav_reachability;

typedef struct scav_path {
  scav_reachability reachability;
  scav_root_kind root_kind;
  const char *root_name; // Of the store, callback, thread or loader.
  size_t length;
  const scav_path_step *steps; // From the root to the object.
} scav_path;

// A shortest path of strong references from a root to `object`, an untagged address. If there is
// none, a path through the fewest soft fields; failing that, one from a finalizer. The caller's own
// rooted variables are roots too, so pass the object without rooting it. Returns NULL on failure.
SCAV_API scav_path *scav_path_find(scav_thread *thread, const void *object, scav_error *error);

// Writes a line for each step to the named file, or to "stdout" or "stderr". Any thread.
SCAV_API bool scav_path_write(const scav_path *path, const char *file, scav_error *error);

// NULL is ignored. Any thread.
SCAV_API void scav_path_free(scav_path *path);

// Writes the live objects in V8's format, for Chromium's DevTools, which want the name of the file
// to end in ".heapsnapshot".
SCAV_API bool scav_snapshot_write(scav_thread *thread, const char *file, scav_error *error);

// A name of any bytes. It starts empty, and left so it means the default.
typedef struct scav_name {
  char text[256];
} scav_name;

typedef struct scav_slot_names scav_slot_names;

// The VM's own names for what an inspection shows. Each function is optional. They run with the
// world stopped, and may read objects but not allocate them.
typedef struct scav_namer {
  void (*type)(scav_name *name, void *type_data, void *data);
  void (*field)(scav_name *name, void *type_data, size_t offset, void *data);
  // The start of a string's contents, which a snapshot then shows in place of its type.
  void (*text)(scav_name *name, const void *object, void *type_data, void *data);
  // These two are given the `data` of the stack's or loader's spec.
  void (*stack)(scav_name *name, void *stack_data, void *data);
  void (*loader)(scav_name *name, void *loader_data, void *data);
  // Both call scav_name_slot: for globals and other roots, and for the slots of one loader.
  void (*root_slots)(scav_slot_names *names, void *data);
  void (*loader_slots)(scav_slot_names *names, void *loader_data, void *data);
  void *data;
} scav_namer;

// `namer` is not copied, and must last until it is replaced. It may be NULL. Not a safepoint.
SCAV_API void scav_set_namer(scav_thread *thread, const scav_namer *namer);

// Only for a namer's root_slots and loader_slots. `name` is copied.
SCAV_API void scav_name_slot(scav_slot_names *names, const void *slot, const char *name);

SCAV_END_DECLS

#endif
