// Types tell the collector how large an object is and where its references are.
#ifndef SCAV_TYPES_H
#define SCAV_TYPES_H

#include <scav/macros.h>

SCAV_BEGIN_DECLS

// A registered type, passed by value. Zeroed, it is the invalid type. The fields serve inline code.
typedef struct scav_type {
  uint64_t header;
  uint32_t inverted_bytes; // ~(size of a struct with its header); zero never fits a buffer
  uint16_t inline_lengths; // arrays shorter than this are allocated inline
  uint8_t fixed_words;
  uint8_t element_bytes;
} scav_type;

typedef enum scav_layout {
  SCAV_STRUCT,          // A struct with references at known offsets.
  SCAV_REFERENCE_ARRAY, // Such a struct, which may be empty, followed by slots.
  SCAV_RAW_ARRAY,       // Such a struct followed by elements that hold no references.
  SCAV_CUSTOM           // A size in bytes per allocation, and a callback that finds the slots.
} scav_layout;

// Callbacks run during a pause, on any worker. They may read only their own object and memory
// that never moves, and may call only scav_visit_* and the inline readers of scav/object.h.

// Reports each slot of `object` once. The slots may lie outside the heap. It must cope with an
// object that is still all zeroes.
typedef void (*scav_scan_fn)(void *object, scav_visitor *visitor);

// Repairs an object that points into itself. It is called on the copy before that is scanned;
// `old_address` may not be read.
typedef void (*scav_moved_fn)(void *object, const void *old_address);

// Releases what a dead object owned. It runs once, outside pauses (see scav/weak.h), or else as the
// heap is destroyed. `copy` is outside the heap and lasts for the call; `moved` has repaired it,
// and its declared slots hold null_value. The slots of a custom object are stale. It must return.
typedef void (*scav_destructor_fn)(void *copy, void *type_data);

// Fields that do not keep their targets alive. They are read and written like any other, barrier
// included, and get the encoding's null_value when the target dies. scav/weak.h gives the order.
typedef enum scav_weakness {
  SCAV_WEAK,
  SCAV_SOFT,    // Strong, except under SCAV_CLEAR_SOFT_REFERENCES, as when memory runs out.
  SCAV_PHANTOM, // Cleared only once no finalizer can bring the target back.
  // Cleared like a phantom field, and the values with it. A type has at most one.
  SCAV_EPHEMERON_KEY,
  SCAV_EPHEMERON_VALUE // Strong while the key's target is reachable by other means.
} scav_weakness;

typedef struct scav_weak_field {
  size_t offset;
  scav_weakness kind;
  bool notify; // Clearing it queues the object that it is part of, as SCAV_CLEARED.
} scav_weak_field;

typedef struct scav_type_spec {
  const char *name; // Copied. Used in messages.
  scav_layout layout;
  size_t size;                     // Of the struct; for arrays, the offset of the first element.
  const size_t *reference_offsets; // Copied. Multiples of 8, in any order.
  size_t reference_count;
  size_t element_size; // SCAV_RAW_ARRAY only; 0 means 1.
  size_t alignment;    // A power of two up to 4096. Above 8, instances never move.
  scav_scan_fn scan;   // SCAV_CUSTOM only.
  scav_moved_fn moved; // Optional.
  void *data;          // The VM's own; see scav_type_data.

  const scav_weak_field *weak_fields; // SCAV_STRUCT only. Copied. Not among reference_offsets.
  size_t weak_field_count;
  bool weak_elements;            // SCAV_REFERENCE_ARRAY only: every element is SCAV_WEAK.
  scav_destructor_fn destructor; // Optional.
} scav_type_spec;

// Returns the invalid type on failure. Any thread, outside callbacks.
SCAV_API scav_type scav_type_register(scav_heap *heap, const scav_type_spec *spec,
                                      scav_error *error);

// Shorthands for scav_type_register.
SCAV_API scav_type scav_struct_type(scav_heap *heap, const char *name, size_t size,
                                    size_t alignment, const size_t *reference_offsets,
                                    size_t reference_count);
SCAV_API scav_type scav_reference_array_type(scav_heap *heap, const char *name);
SCAV_API scav_type scav_raw_array_type(scav_heap *heap, const char *name, size_t element_size);

// Names a reference field for paths and snapshots; `name` is copied. Returns false if the type is
// invalid or memory is short. For the thread that registered the type, before it has an instance.
SCAV_API bool scav_type_name_field(scav_heap *heap, scav_type type, size_t offset,
                                   const char *name);

// Registers a C struct, given its 1 to 12 reference fields: SCAV_STRUCT_TYPE(heap, pair, next).
#define SCAV_STRUCT_TYPE(heap, type, ...)                                                          \
  __extension__({                                                                                  \
    const size_t scav_offsets_[] = {SCAV_EACH_(SCAV_FIELD_OFFSET_, type, __VA_ARGS__)};            \
    scav_heap *scav_heap_ = (heap);                                                                \
    scav_type scav_type_ = scav_struct_type(scav_heap_, #type, sizeof(type), __alignof__(type),    \
                                            scav_offsets_, SCAV_COUNT_(__VA_ARGS__));              \
    SCAV_EACH_(SCAV_NAME_FIELD_, type, __VA_ARGS__) scav_type_;                                    \
  })
#define SCAV_NAME_FIELD_(type, field)                                                              \
  (void)scav_type_name_field(scav_heap_, scav_type_, offsetof(type, field), #field);
#define SCAV_FIELD_OFFSET_(type, field)                                                            \
  offsetof(type, field) + SCAV_CHECK_SLOT_(((type *)0)->field),

// Registers a C struct that holds no references.
#define SCAV_LEAF_TYPE(heap, type)                                                                 \
  scav_struct_type(heap, #type, sizeof(type), __alignof__(type), NULL, 0)

// The layout of the words before an object: [size word, if its size varies] [header] object.
enum { SCAV_TYPE_SHIFT = 40, SCAV_LENGTH_SHIFT = 4, SCAV_SIZE_WORD_TAG = 4 };

// A small number that identifies the type in its heap; zero for the invalid type.
SCAV_INLINE uint32_t scav_type_index(scav_type type) {
  return (uint32_t)(type.header >> SCAV_TYPE_SHIFT);
}

SCAV_INLINE bool scav_type_is_valid(scav_type type) { return scav_type_index(type) != 0; }

// The name that the type with this index was registered under, or NULL. Any thread, unless the type
// may be unloaded meanwhile.
SCAV_API const char *scav_type_name(const scav_heap *heap, uint32_t type_index);

SCAV_END_DECLS

#endif
