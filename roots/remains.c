#include "roots/remains.h"

#include <stdlib.h>
#include <string.h>

// It holds all that it needs of the type, which may be unloaded before the destructor runs.
struct remains {
  scav_destructor_fn destructor;
  scav_moved_fn moved;
  void *type_data;
  address origin;
  address copy; // Further on in the same allocation.
};

remains *remains_reserve(const scav_heap *heap, address object) {
  word header = load_header(object);
  const type_info *type = type_of(&heap->types, object);
  size_t bytes = extent_bytes(object_extent(&heap->types, object, header));
  remains *self = malloc(sizeof *self + type->alignment - WORD_BYTES + bytes);
  if (!self) return NULL;
  *self =
      (remains){.destructor = type->destructor,
                .moved = type->moved,
                .type_data = heap->types.data[header_type(header)],
                .copy = align_up((address)(self + 1) + type_prefix_bytes(type), type->alignment)};
  return self;
}

void remains_fill(remains *self, const scav_heap *heap, address object) {
  const type_info *type = type_of(&heap->types, object);
  extent whole = object_extent(&heap->types, object, load_header(object));
  self->origin = object;
  memcpy(word_at(self->copy - type_prefix_bytes(type)), word_at(whole.start), extent_bytes(whole));
  scav_value null_value = heap->options.encoding.null_value;
  for (size_t i = 0; i < type->reference_count; i++)
    *word_at(self->copy + type->reference_offsets[i]) = null_value;
  if (type->layout != SCAV_REFERENCE_ARRAY) return;
  extent slots = array_elements(self->copy, type->fixed_bytes);
  for (address slot = slots.start; slot < slots.end; slot += WORD_BYTES)
    *word_at(slot) = null_value;
}

void remains_destroy(remains *self) {
  if (self->moved) self->moved((void *)self->copy, (const void *)self->origin);
  self->destructor((void *)self->copy, self->type_data);
  free(self);
}
