// Frames of code that LLVM compiled with statepoints and frame pointers, on x86-64.
// docs/stacks.md says how to build such code, and lists what is refused.
#ifndef SCAV_LLVM_H
#define SCAV_LLVM_H

#include <scav/frames.h>

SCAV_BEGIN_DECLS

typedef struct scav_llvm_maps scav_llvm_maps;

// The most bytes in a section, and the most slots that one call site may list.
enum { SCAV_LLVM_SECTION_BYTES = 1 << 30, SCAV_LLVM_SITE_SLOTS = 1 << 16 };

// Reads a stack map section: one or more tables of version 3, with their relocations applied. The
// bytes are not needed afterwards. Returns NULL, having added nothing, if they are damaged, need
// what the walk cannot do, or name a call site that the heap knows already.
SCAV_API scav_llvm_maps *scav_llvm_maps_add(scav_thread *thread, const void *section, size_t bytes,
                                            scav_error *error);

// Call it once no frame of that code is left. NULL is ignored.
SCAV_API void scav_llvm_maps_remove(scav_thread *thread, scav_llvm_maps *maps);

// Reports a run of compiled frames, newest first, up to the first caller that has no stack map.
// `anchor` is __builtin_frame_address(0) in the function that the newest of them called. It calls
// scav_frame_begin for each, with the negated frame pointer as depth, and returns false if that
// does.
SCAV_API bool scav_frames_llvm(scav_walk *walk, const void *anchor);

SCAV_END_DECLS

#endif
