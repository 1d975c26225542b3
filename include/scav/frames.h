// Reporting the frames of a stack. The VM walks them, and describes each in one of four ways:
//
//   scav_frame_tagged   every slot holds a valid value
//   scav_frame_mapped   an oop map, found by method and position, says which slots do
//   scav_frames_llvm    LLVM's stack maps say so (scav/llvm.h)
//   scav_walk_visitor   the VM reports the slots itself
//
// One walk may mix them. It reports each slot once, so frames may not overlap. A slot may also be
// in a scope or be a global, unless it is the base of a derived pointer.
#ifndef SCAV_FRAMES_H
#define SCAV_FRAMES_H

#include <scav/visitor.h>

SCAV_BEGIN_DECLS

typedef struct scav_walk scav_walk;

// Runs during a pause, on any worker, perhaps several times. It may read only memory that never
// moves, and may call only scav_visit_* and the functions that take `walk`.
typedef void (*scav_walk_fn)(scav_walk *walk, void *data);

// Starts a frame; only a stack with a watermark needs this. Frames come newest first, and `depth`
// is any number that is greater in a callee than in its caller. False means that this frame and
// all older ones need no scan, so the walk should return.
SCAV_API bool scav_frame_begin(scav_walk *walk, uintptr_t depth);

// Reports `count` adjacent slots, each a valid value in the heap's encoding.
SCAV_API void scav_frame_tagged(scav_walk *walk, void *first_slot, size_t count);

// Reports those of `count` adjacent slots that are in the oop map of (method, position). The two
// are only a key. What the map says of slots from `count` up is ignored.
SCAV_API void scav_frame_mapped(scav_walk *walk, void *first_slot, size_t count, const void *method,
                                uintptr_t position);

// The visitor for frames of any other form.
SCAV_API scav_visitor *scav_walk_visitor(scav_walk *walk);

// Moves the address in `variable` as far as the object of `base` moves, and keeps that object
// alive. NULL stays NULL. Call it before reporting the slot that `base` was read from.
SCAV_API void scav_visit_derived(scav_visitor *visitor, void *variable, scav_value base);

typedef struct scav_oop_map scav_oop_map;

// The limits of one oop map. Going past either aborts.
enum { SCAV_OOP_MAP_SLOTS = 1 << 20, SCAV_OOP_MAP_DERIVED = 1 << 12 };

// Fills an empty map. It runs during a pause, on any worker but one call at a time, when a frame
// needs a map that is not cached. It may call only the two functions below.
typedef void (*scav_oop_map_fn)(scav_oop_map *map, const void *method, uintptr_t position,
                                void *data);

// Slot number `slot` holds a value in the heap's encoding.
SCAV_API void scav_oop_map_add(scav_oop_map *map, size_t slot);

// Slot `derived` holds an address computed from the reference in slot `base`, which is added too.
SCAV_API void scav_oop_map_add_derived(scav_oop_map *map, size_t derived, size_t base);

// Sets the heap's source of oop maps, and empties the cache. Returns false if out of memory.
SCAV_API bool scav_oop_maps_set(scav_thread *thread, scav_oop_map_fn compute, void *data);

// Empties the cache, in constant time. Call it before the address of a method is used for another,
// as when classes are unloaded. Any thread, and any hook.
SCAV_API void scav_oop_maps_forget(scav_heap *heap);

SCAV_END_DECLS

#endif
