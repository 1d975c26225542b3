#include "core/object/weak_layout.h"

#include <stdlib.h>

static const char *find_field_fault(const scav_type_spec *spec) {
  size_t counts[SCAV_EPHEMERON_VALUE + 1] = {0};
  for (size_t i = 0; i < spec->weak_field_count; i++) {
    scav_weak_field field = spec->weak_fields[i];
    if ((unsigned)field.kind > SCAV_EPHEMERON_VALUE)
      return "a weak field's kind is not a scav_weakness";
    if (field.kind == SCAV_EPHEMERON_VALUE && field.notify)
      return "an ephemeron notifies through its key, not its value";
    counts[field.kind]++;
  }
  if (counts[SCAV_EPHEMERON_KEY] > 1) return "it has more than one ephemeron key";
  if (counts[SCAV_EPHEMERON_VALUE] && !counts[SCAV_EPHEMERON_KEY])
    return "it has an ephemeron value but no key";
  return NULL;
}

const char *weak_layout_find_fault(const scav_type_spec *spec) {
  if (spec->weak_elements && spec->layout != SCAV_REFERENCE_ARRAY)
    return "only a reference array takes weak_elements";
  if (spec->weak_field_count == 0) return NULL;
  if (spec->layout != SCAV_STRUCT) return "only a struct takes weak_fields";
  if (!spec->weak_fields) return "weak_fields is NULL";
  if (spec->weak_field_count > spec->size / WORD_BYTES)
    return "there are more weak fields than its size has room for";
  return find_field_fault(spec);
}

static int compare_fields(const void *a, const void *b) {
  size_t first = ((const scav_weak_field *)a)->offset;
  size_t second = ((const scav_weak_field *)b)->offset;
  return (first > second) - (first < second);
}

bool weak_layout_attach(scav_heap *heap, type_info *type, const scav_type_spec *spec) {
  if (!spec->weak_elements && spec->weak_field_count == 0) return true;
  weak_layout *weak = malloc(sizeof *weak + spec->weak_field_count * sizeof *weak->fields);
  if (!weak) return false;
  type->weak = weak;
  *weak = (weak_layout){.elements = spec->weak_elements, .count = spec->weak_field_count};
  for (size_t i = 0; i < weak->count; i++) {
    scav_weak_field field = weak->fields[i] = spec->weak_fields[i];
    if (field.notify) weak->queue_offset = align_up(type->fixed_bytes, WORD_BYTES);
    if (field.kind != SCAV_EPHEMERON_KEY) continue;
    weak->is_ephemeron = true;
    weak->key_offset = field.offset;
  }
  qsort(weak->fields, weak->count, sizeof *weak->fields, compare_fields);

  type->hidden_bytes = WORD_BYTES + (weak->is_ephemeron ? sizeof(waiter) : 0);
  if (weak->queue_offset) {
    type->hidden_bytes += WORD_BYTES;
    type->reference_offsets[type->reference_count++] = weak->queue_offset;
  }
  return !weak->is_ephemeron || waiters_reserve(heap);
}
