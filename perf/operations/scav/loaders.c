// Class loaders, the system dictionary, the code cache and AOT images.
#include "operations/scav/groups.h"

static scav_loader *permanent;

static void create_permanent(mutator *m) {
  permanent = scav_loader_create(m, &(scav_loader_spec){0});
  require(permanent != NULL);
}

static void loader(mutator *m, loop *self) {
  for (size_t turn = 0; turn < self->count; turn++) {
    scav_loader *made = scav_loader_create(m, &(scav_loader_spec){.object = new_box(m, turn)});
    require(made != NULL && scav_loader_add_slot(m, made, 0) != NULL);
  }
}

static void loader_store(mutator *m, loop *self) {
  scav_slot *slot = scav_loader_add_slot(m, permanent, 0);
  require(slot != NULL);
  scav_value young = (scav_value)new_box(m, 0);
  for (size_t turn = 0; turn < self->count; turn++) scav_loader_store(m, slot, young);
}

static void define(mutator *m, size_t name, const box *class_object) {
  scav_value value = (scav_value)class_object;
  require(scav_dictionary_add(m, permanent, &name, sizeof name, &value));
}

static void add_class(mutator *m, size_t index) { define(m, index, boxes[index]); }

static void dictionary_find(mutator *m, loop *self) {
  for (size_t turn = 0; turn < self->count; turn++) {
    size_t name = random_below(&self->random, self->entries);
    scav_value found = 0;
    require(scav_dictionary_find(m, permanent, &name, sizeof name, &found));
  }
}

static void dictionary_add(mutator *m, loop *self) {
  for (size_t name = self->first_id; name < self->first_id + self->count; name++) {
    define(m, name, boxes[0]);
    require(scav_dictionary_remove(m, permanent, &name, sizeof name));
    scav_poll(m);
  }
}

static scav_code *register_literal(mutator *m, scav_value *literal) {
  const size_t offset = 0;
  *literal = (scav_value)boxes[0];
  scav_code_spec spec = {.start = literal,
                         .size = sizeof *literal,
                         .reference_offsets = &offset,
                         .reference_count = 1};
  scav_code *registered = scav_code_register(m, &spec, NULL);
  require(registered != NULL);
  return registered;
}

EACH_TURN(code, scav_value literal; scav_code_unregister(m, register_literal(m, &literal)))

static void code_barrier(mutator *m, loop *self) {
  scav_value literal = 0;
  scav_code *registered = register_literal(m, &literal);
  for (size_t turn = 0; turn < self->count; turn++) scav_code_barrier(m, registered);
  scav_code_unregister(m, registered);
}

static void image(mutator *m, loop *self) {
  uint64_t memory[4];
  for (size_t turn = 0; turn < self->count; turn++) {
    scav_image_builder builder = {memory, sizeof memory, 0};
    require(scav_image_append(m, &builder, box_type, 0, NULL) != NULL);
    scav_image *added = scav_image_add(m, memory, builder.used, NULL);
    require(added != NULL);
    scav_image_remove(m, added);
  }
}

const operation loader_operations[] = {
    {"loader", "make a loader with one slot, which is unloaded", .run = loader},
    {"loader-store", "store a young object in a static", .run = loader_store,
     .prepare = create_permanent},
    {"dictionary-find", "look up a random class", .run = dictionary_find, .fill = add_class,
     .prepare = create_permanent},
    {"dictionary-add", "add and remove a class", .run = dictionary_add, .fill = add_class,
     .prepare = create_permanent},
    {"code", "register and unregister code with one reference", .run = code},
    {"code-barrier", "the barrier for such code", .run = code_barrier},
    {"image", "build, add and remove an image of one object", .run = image},
    {0},
};
