// Asking about objects, pinning them and hashing them. `object` is always an untagged address.
#ifndef SCAV_OBJECT_H
#define SCAV_OBJECT_H

#include <scav/thread.h>
#include <scav/types.h>

SCAV_BEGIN_DECLS

// The scav_type_index of the object's type. Also for callbacks, on their own object.
SCAV_INLINE uint32_t scav_type_of(const void *object) {
  // Atomic because another thread may be setting the hash or a pin in the same word.
  return (uint32_t)(__atomic_load_n((const scav_slot *)object - 1, __ATOMIC_RELAXED) >>
                    SCAV_TYPE_SHIFT);
}

// The `data` that the object's type was registered with, such as the VM's class.
SCAV_INLINE void *scav_type_data(const scav_thread *thread, const void *object) {
  return thread->type_data[scav_type_of(object)];
}

// The length that an array or custom object was allocated with. Also for callbacks.
SCAV_INLINE size_t scav_length(const void *object) {
  return ((const scav_slot *)object)[-2] >> SCAV_LENGTH_SHIFT;
}

// The bytes that the object takes in the heap, with its header.
SCAV_API size_t scav_size_of(const scav_thread *thread, const void *object);

// A number from 1 to 2^31 - 1 that the object keeps for life.
SCAV_API uint32_t scav_identity_hash(scav_thread *thread, void *object);

// Keeps the object alive and in place until a matching scav_unpin, which any thread may make.
// Pins nest, and never hold up a collection. Returns false if out of memory.
SCAV_API bool scav_pin(scav_thread *thread, void *object);
SCAV_API void scav_unpin(scav_thread *thread, void *object);

typedef enum scav_space {
  SCAV_OUTSIDE_HEAP,
  SCAV_YOUNG_SPACE,
  SCAV_OLD_SPACE,
  SCAV_NON_MOVING_SPACE
} scav_space;

// The space whose address range holds `address`. Any thread.
SCAV_API scav_space scav_space_of(const scav_heap *heap, const void *address);

// Whether a scavenge would free the object if it were unreachable.
SCAV_API bool scav_is_young(const scav_thread *thread, const void *object);

// The object in old or non-moving space whose payload covers `address`, or NULL if there is none.
// Young space has no offset table, so addresses there give NULL too. The object may be unreachable.
SCAV_API void *scav_find_object(scav_thread *thread, const void *address);

SCAV_END_DECLS

#endif
