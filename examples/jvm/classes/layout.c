#include "classes/layout.h"

#include "classes/descriptor.h"
#include "classes/loader.h"
#include "gc/loader_data.h"
#include "gc/references.h"

#define UNPLACED SIZE_MAX

static void place_static_field(java_thread *thread, java_field *field) {
  class_loader *loader = field->owner->loader;
  if (is_reference_type(field->descriptor[0]))
    field->address = loader_add_slot(thread, loader, NULL);
  else
    field->address = arena_allocate(&loader->memory, 1, sizeof(uint64_t));
}

// References rank first so that they lie together, which is quickest to scan.
static size_t rank(const java_field *field) {
  return type_bytes(field->descriptor[0]) + is_reference_type(field->descriptor[0]);
}

enum { REFERENCE_RANK = sizeof(slot) + 1 };

// The largest unplaced field that is aligned at `offset`, or NULL. `next` has, for each rank, the
// index from which to look, so that placing all of them takes linear time.
static java_field *best_field_for(const java_class *cls, size_t offset, size_t *next) {
  for (size_t wanted = REFERENCE_RANK; wanted > 0; wanted--) {
    for (; next[wanted] < cls->field_count; next[wanted]++) {
      java_field *field = &cls->fields[next[wanted]];
      if (field->offset != UNPLACED || rank(field) != wanted) continue;
      if (offset % type_bytes(field->descriptor[0]) == 0) return field;
      break;
    }
  }
  return NULL;
}

// Packs the fields after those of the superclass, filling its padding with small ones.
static void place_instance_fields(java_class *cls, size_t count) {
  size_t next[REFERENCE_RANK + 1] = {0};
  while (count > 0) {
    java_field *field = best_field_for(cls, cls->instance_bytes, next);
    if (!field) {
      cls->instance_bytes++;
      continue;
    }
    field->offset = cls->instance_bytes;
    cls->instance_bytes += type_bytes(field->descriptor[0]);
    if (is_reference_type(field->descriptor[0]) && !is_referent(field))
      cls->reference_offsets[cls->reference_count++] = field->offset;
    count--;
  }
}

static void place_fields(java_thread *thread, java_class *cls) {
  const java_class *super = cls->super;
  size_t inherited = super ? super->reference_count : 0;
  cls->reference_offsets =
      arena_allocate(&cls->loader->memory, inherited + cls->field_count, sizeof(size_t));
  if (super) {
    memcpy(cls->reference_offsets, super->reference_offsets, inherited * sizeof(size_t));
    cls->reference_count = inherited;
    cls->instance_bytes = super->instance_bytes;
  }
  size_t instance_fields = 0;
  for (size_t i = 0; i < cls->field_count; i++) {
    if (cls->fields[i].flags & ACC_STATIC) {
      place_static_field(thread, &cls->fields[i]);
    } else {
      cls->fields[i].offset = UNPLACED;
      instance_fields++;
    }
  }
  place_instance_fields(cls, instance_fields);
}

static scav_type_spec describe(java_class *cls, scav_weak_field *referent) {
  scav_type_spec spec = {.name = cls->name, .data = cls};
  if (!cls->element) {
    spec.layout = SCAV_STRUCT;
    spec.size = cls->instance_bytes;
    spec.reference_offsets = cls->reference_offsets;
    spec.reference_count = cls->reference_count;
    spec.weak_fields = referent;
    spec.weak_field_count = describe_referent(cls, referent) ? 1 : 0;
  } else if (cls->element->primitive_type) {
    spec.layout = SCAV_RAW_ARRAY;
    spec.element_size = type_bytes(cls->element->primitive_type);
  } else {
    spec.layout = SCAV_REFERENCE_ARRAY;
  }
  return spec;
}

bool lay_out_class(java_thread *thread, java_class *cls) {
  place_fields(thread, cls);
  cls->next_in_loader = atomic_exchange(&cls->loader->classes, cls);
  if (!cls->element && (cls->flags & (ACC_INTERFACE | ACC_ABSTRACT))) return true;

  scav_weak_field referent;
  scav_type_spec spec = describe(cls, &referent);
  return loader_add_type(thread, cls, &spec);
}
