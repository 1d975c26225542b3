// AOT images: preloaded objects outside the heap, which never move or die.
//
// An image is a run of objects in the VM's own memory, laid out as in the heap, so the readers of
// scav/object.h work on them. One that was saved to a file can be mapped again, at the same
// address, for a heap that has registered the same types in the same order.
//
// Objects that never refer to the heap need not be added, and may be mapped read-only.
#ifndef SCAV_IMAGE_H
#define SCAV_IMAGE_H

#include <scav/thread.h>
#include <scav/types.h>

SCAV_BEGIN_DECLS

// Memory that is being filled with objects. `start` is 8-byte aligned, and `used` begins at 0.
typedef struct scav_image_builder {
  void *start;
  size_t capacity;
  size_t used;
} scav_image_builder;

// Appends a zeroed object, which already has its identity hash. `length` is as for scav_alloc_with.
// Returns NULL on failure: there is no room, or the type can be unloaded, or has weak fields or a
// destructor.
SCAV_API void *scav_image_append(scav_thread *thread, scav_image_builder *builder, scav_type type,
                                 size_t length, scav_error *error);

typedef struct scav_image scav_image;

// Makes roots of the slots of the objects that fill `size` bytes at `start`. They are written
// without barriers and read at every collection, which writes only those whose targets move.
// Returns NULL on failure, as when the bytes are not such objects or overlap another image.
SCAV_API scav_image *scav_image_add(scav_thread *thread, void *start, size_t size,
                                    scav_error *error);

// NULL is ignored.
SCAV_API void scav_image_remove(scav_thread *thread, scav_image *image);

SCAV_END_DECLS

#endif
