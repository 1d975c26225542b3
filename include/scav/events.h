// What each collection did, and hooks around it.
#ifndef SCAV_EVENTS_H
#define SCAV_EVENTS_H

#include <scav/collect.h>
#include <scav/roots.h>

SCAV_BEGIN_DECLS

typedef enum scav_cause {
  SCAV_CAUSE_ALLOCATION,
  SCAV_CAUSE_EXPLICIT,
  SCAV_CAUSE_PROMOTION_FAILURE,
  SCAV_CAUSE_EXTERNAL_MEMORY,
  SCAV_CAUSE_LAST_RESORT,
  SCAV_CAUSE_COLLECT_EVERY,
  SCAV_CAUSE_COUNT
} scav_cause;

// The phases of a pause add up to it.
typedef enum scav_phase {
  SCAV_PHASE_STOP,    // Waiting for mutators.
  SCAV_PHASE_PREPARE, // The before_pause hook, retiring buffers, queueing tasks.
  SCAV_PHASE_TRACE,   // Parallel: roots and cards, and copying or marking.
  SCAV_PHASE_WEAK,    // Parallel: weak fields and weak roots.
  SCAV_PHASE_PLAN,    // Full collections: the break table.
  SCAV_PHASE_COMPACT, // Full collections, parallel: sliding and updating.
  SCAV_PHASE_FINISH,  // Freeing, sizing, the after_pause hook.
  SCAV_PHASE_COUNT
} scav_phase;

// Such as "Allocation Failure" and "trace". Any thread.
SCAV_API const char *scav_cause_name(scav_cause cause);
SCAV_API const char *scav_phase_name(scav_phase phase);

typedef struct scav_usage {
  size_t limit;
  size_t committed; // Bytes of the three spaces that count against the limit.
  size_t used;      // young + old + non_moving
  size_t young;     // Allocation buffers count as soon as they are handed out.
  size_t old;
  size_t non_moving; // Its buffers count in the same way.
  size_t external;
  uint64_t young_collections;
  uint64_t full_collections;
} scav_usage;

// Finding one kind of roots, summed over workers. Tracing from them is not included.
typedef struct scav_task_figures {
  uint64_t parts;
  uint64_t slots;
  uint64_t ns;
} scav_task_figures;

typedef struct scav_worker_figures {
  uint64_t tasks;   // Parts of tasks that it claimed.
  uint64_t objects; // Copied or kept in place by a scavenge; marked by a full collection.
  uint64_t bytes_copied;
  uint64_t steals;
  uint64_t lost_claims; // Races for an object that another worker won.
  uint64_t overflows;   // Work set aside because the work stacks were full.
  // Atomic writes to what workers share, other than the objects and their marks: claiming tasks,
  // stealing, waking, leases and buffers. A lock counts as two.
  uint64_t shared_writes;
} scav_worker_figures;

// Weak fields, ephemerons, finalizers and destructors.
typedef struct scav_weak_figures {
  uint64_t objects;    // With weak fields or elements whose targets might have died.
  uint64_t slots;      // Of those, examined after tracing.
  uint64_t cleared;    // Of those slots.
  uint64_t key_checks; // Looks at an ephemeron, or the like, to learn whether its key is reached.
  uint64_t registrations; // Objects with a finalizer or a destructor that were examined.
  uint64_t finalizable;   // Those that were queued for finalizers,
  uint64_t destroyed;     // and for destructors.
  uint64_t rounds;        // Of tracing, until nothing more could be reached.
} scav_weak_figures;

typedef struct scav_event {
  uint64_t number; // From 0, over both kinds.
  scav_collection_kind kind;
  scav_cause cause;
  const char *reason; // The one that was given, or else the name of the cause.
  unsigned flags;

  uint64_t start_ns; // Since the heap was created.
  uint64_t pause_ns; // From the request to stop until mutators may resume.
  uint64_t phase_ns[SCAV_PHASE_COUNT];

  scav_usage before;
  scav_usage after;
  size_t survived_bytes; // Copied within young space.
  size_t promoted_bytes; // Copied from young space to old.
  size_t stayed_bytes;   // Left in young space, for a pin or for lack of room.
  bool promotion_failed;
  unsigned tenuring_threshold; // Objects that had survived this many scavenges were promoted.

  scav_task_figures roots[SCAV_ROOT_KIND_COUNT];
  scav_task_figures cards;
  uint64_t dirty_cards;
  scav_weak_figures weak;

  uint64_t parallel_ns; // The part of the pause in which helpers could take work.
  size_t helpers_woken;
  size_t worker_count;
  const scav_worker_figures *workers; // Worker 0 is the thread that stopped the world.
} scav_event;

// Each hook is optional. The first three run on the collecting thread, one at a time, and must not
// allocate from the heap or reach a safepoint.
typedef struct scav_hooks {
  // With the world stopped, before and after the collections of one pause. Objects may be read.
  void (*before_pause)(void *data);
  void (*after_pause)(void *data);
  // For each collection, once the world has resumed. The event is valid during the call.
  void (*on_collection)(const scav_event *event, void *data);
  // Before an allocation returns NULL for lack of memory. No lock is held, so it may throw or
  // longjmp. It may allocate too, and is called again if that fails.
  void (*on_out_of_memory)(scav_thread *thread, size_t bytes, void *data);
  void *data;
} scav_hooks;

// Replaces the heap's hooks; NULL removes them. Any thread, outside hooks and callbacks.
SCAV_API void scav_set_hooks(scav_heap *heap, const scav_hooks *hooks);

SCAV_END_DECLS

#endif
