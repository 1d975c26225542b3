// An AOT image, whose one array all mutators load from and store to.
#include "tests/stress/feature.h"

enum { IMAGE_SLOTS = 80 };

static scav_value memory[IMAGE_SLOTS + 2];
static root_table table;
static scav_image *image;

static void add_image(scav_thread *thread) {
  scav_error error;
  image = scav_image_add(thread, memory, sizeof memory, &error);
  REQUIRE(image != NULL, "%s", error.message);
}

static void start(scav_thread *thread, random_source *random) {
  (void)random;
  scav_image_builder builder = {.start = memory, .capacity = sizeof memory};
  scav_type type = scav_reference_array_type(this_round.heap, "preloaded array");
  scav_error error;
  table = (root_table){"the image", IMAGE_SLOTS,
                       scav_image_append(thread, &builder, type, IMAGE_SLOTS, &error),
                       zeroed(IMAGE_SLOTS, sizeof(model_value))};
  REQUIRE(table.slots != NULL, "%s", error.message);
  add_image(thread);
  share_roots(&table);
}

static void trace(void) { model_reach_table(&table); }

static void add_again(mutator *self) {
  pthread_mutex_lock(model_lock(table.expected));
  scav_image_remove(self->thread, image);
  add_image(self->thread);
  pthread_mutex_unlock(model_lock(table.expected));
}

static const operation operations[] = {{.run = add_again, .weight = 10}, {0}};

const feature image_feature = {.operations = operations, .start = start, .trace = trace};
