// A complete binary tree of objects with 8 to 40 fields, of 200 types. Past the two children, every
// other reference names one of the 64 objects allocated last, and the rest are null.
// perf/java/wide_types.py has the same field counts.
#include "common/figures.h"
#include "pauses/builder.h"

enum { TYPE_COUNT = 200, FEWEST_FIELDS = 8, MOST_FIELDS = 40, COMMON_FIELDS = 3, RECENT = 64 };
enum { AVERAGE_BYTES = 200 };

typedef struct wide {
  struct wide *left;
  struct wide *right;
  uint64_t id;
  struct wide *rest[]; // References and numbers, mixed as the type's wide_shape says.
} wide;

typedef struct wide_shape {
  size_t reference_count;
  size_t references[MOST_FIELDS]; // Indices into `rest`.
} wide_shape;

static wide_shape shapes[TYPE_COUNT];

static void register_wide(builder *self) {
  self->own_types = allocate(TYPE_COUNT, sizeof(scav_type));
  for (size_t type = 0; type < TYPE_COUNT; type++) {
    size_t rest = FEWEST_FIELDS + type % (MOST_FIELDS - FEWEST_FIELDS + 1) - COMMON_FIELDS;
    wide_shape *shape = &shapes[type];
    shape->reference_count = 1 + type * 7 % (rest - 1);
    size_t offsets[MOST_FIELDS] = {offsetof(wide, left), offsetof(wide, right)};
    for (size_t i = 0; i < shape->reference_count; i++) {
      shape->references[i] = i * rest / shape->reference_count;
      offsets[2 + i] = offsetof(wide, rest) + shape->references[i] * sizeof(wide *);
    }
    self->own_types[type] = require_type(
        scav_struct_type(self->thread->heap, "wide", sizeof(wide) + rest * sizeof(wide *),
                         _Alignof(wide), offsets, 2 + shape->reference_count));
  }
}

typedef struct recent_objects {
  wide *objects[RECENT];
  size_t made;
} recent_objects;

static wide *build_subtree(builder *self, recent_objects *recent, size_t index) {
  if (index >= self->size) return NULL;
  size_t type = random_below(&self->random, TYPE_COUNT);
  const wide_shape *shape = &shapes[type];
  wide *parent = new_live(self, self->own_types[type], 0);
  parent->id = index * TYPE_COUNT + type;
  for (size_t i = 0; i < shape->reference_count; i += 2)
    parent->rest[shape->references[i]] = recent->objects[random_below(&self->random, RECENT)];
  recent->objects[recent->made++ % RECENT] = parent;

  scav_scope scope = SCAV_ROOTS(self->thread, parent);
  SCAV_SET(self->thread, parent, left, build_subtree(self, recent, 2 * index + 1));
  SCAV_SET(self->thread, parent, right, build_subtree(self, recent, 2 * index + 2));
  scav_scope_leave(self->thread, scope);
  return parent;
}

static void build_wide(builder *self) {
  recent_objects recent = {0};
  scav_scope scope = scav_scope_enter(self->thread);
  scav_root_range(self->thread, (void *)recent.objects, RECENT);
  self->graph = build_subtree(self, &recent, 0);
  scav_scope_leave(self->thread, scope);
}

static void walk_subtree(census *found, const wide *parent) {
  if (parent == NULL) return;
  const wide_shape *shape = &shapes[parent->id % TYPE_COUNT];
  uint64_t ids = parent->id;
  for (size_t i = 0; i < shape->reference_count; i += 2) {
    const wide *target = parent->rest[shape->references[i]];
    if (target != NULL) ids += target->id;
  }
  census_add(found, parent, ids);
  walk_subtree(found, parent->left);
  walk_subtree(found, parent->right);
}

static void walk_wide(const builder *self, census *found) { walk_subtree(found, self->graph); }

const pause_workload wide_workload = {.name = "wide",
                                      .allocated_bytes = AVERAGE_BYTES,
                                      .live_bytes = AVERAGE_BYTES,
                                      .register_types = register_wide,
                                      .build = build_wide,
                                      .walk = walk_wide};
