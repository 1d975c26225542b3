#include "pauses/builder.h"

enum { DOOMED_CHUNK = 512 };

static void *new_object(builder *self, scav_type type, size_t length) {
  return length == 0 ? scav_alloc(self->thread, type)
                     : scav_alloc_array(self->thread, type, length);
}

static void new_doomed(builder *self, scav_type type, size_t length) {
  if (self->doomed == NULL || self->doomed_used == DOOMED_CHUNK) {
    void **chunk = new_object(self, self->references_type, DOOMED_CHUNK);
    chunk[0] = self->doomed;
    self->doomed = chunk;
    self->doomed_used = 1;
  }
  SCAV_ASSIGN(self->thread, self->doomed[self->doomed_used], new_object(self, type, length));
  self->doomed_used++;
}

void *new_live(builder *self, scav_type type, size_t length) {
  // A graph's one table gets no twins: their number would swing the size of the heap.
  if (self->with_twins && type.header != self->references_type.header)
    while (random_below(&self->twin_random, 2) == 0) new_doomed(self, type, length);
  return new_object(self, type, length);
}

node *new_node(builder *self, size_t value) {
  node *made = new_live(self, self->node_type, 0);
  made->value = (int32_t)value;
  return made;
}

uint8_t *new_labelled_bytes(builder *self, size_t length, size_t label) {
  uint8_t *array = new_live(self, self->bytes_type, length);
  array[0] = array[length - 1] = (uint8_t)(label & 127);
  return array;
}

void new_garbage(builder *self, size_t length) { new_object(self, self->bytes_type, length); }

void census_add(census *found, const void *object, uint64_t value) {
  size_t bytes = scav_size_of(found->thread, object);
  found->checksum = mix(found->checksum, value);
  found->objects++;
  found->bytes += bytes;
  if (scav_space_of(found->thread->heap, object) != SCAV_NON_MOVING_SPACE)
    found->movable_bytes += bytes;
}

void census_add_bytes(census *found, const uint8_t *array) {
  size_t length = scav_length(array);
  census_add(found, array, length << 16 | (size_t)array[0] << 8 | array[length - 1]);
}
