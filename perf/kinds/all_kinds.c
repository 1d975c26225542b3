// Each kind gets `size` young objects, numbered, which are read back through it after every pause.
#include "kinds/all_kinds.h"

#include "common/figures.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_SIZE = 1 << 16, CLASSES_PER_LOADER = 64, REFERENCES_PER_METHOD = 4 };
// An object, an entry of a store and their share of tables, for all kinds together.
enum { HEAP_BYTES_PER_ENTRY = 1024, OTHER_BYTES_PER_ENTRY = 1024 };

typedef struct box {
  size_t number;
} box;

// What there is one of for each number.
typedef struct entry {
  scav_handle *handle;
  void *monitor;
  scav_loader *loader;
  scav_slot *static_field;
} entry;

typedef struct world {
  scav_thread *thread;
  size_t size;
  scav_type box_type;
  scav_type array_type;
  entry *entries;
  box **globals;
  box **locals;
  box **code; // The constants of all methods. They are never run.
  box **preloaded;
  scav_thread_dump *dump;
  box **keeper; // An old array, which keeps alive what weak kinds refer to.
  scav_image_builder image;
  figures *recording;
} world;

enum { KEPT_TAGGED, KEPT_INTERNED, KEPT_SAMPLED, KEPT_LOADERS, KEPT_PER_NUMBER };

static void require(bool done, const char *what) {
  if (!done) fail(STATUS_FAILED, "roots: out of memory for %s", what);
}

static box *new_box(const world *self, size_t number) {
  box *made = scav_alloc(self->thread, self->box_type);
  made->number = number;
  return made;
}

static box **kept(const world *self, size_t number, size_t purpose) {
  return &self->keeper[number * KEPT_PER_NUMBER + purpose];
}

static box *new_kept_box(const world *self, size_t number, size_t purpose) {
  SCAV_ASSIGN(self->thread, *kept(self, number, purpose), new_box(self, number));
  return *kept(self, number, purpose);
}

static bool has_number(const void *object, const void *number) {
  return ((const box *)object)->number == *(const size_t *)number;
}

static void make_tables(world *self) {
  scav_thread *thread = self->thread;
  self->entries = allocate(self->size, sizeof(entry));
  self->globals = allocate(self->size, sizeof(box *));
  self->locals = allocate(self->size, sizeof(box *));
  self->code = allocate(round_up(self->size, REFERENCES_PER_METHOD), sizeof(box *));
  self->dump = scav_thread_dump_new(thread);
  size_t image_words = self->size + 2;
  self->image = (scav_image_builder){allocate(image_words, 8), 8 * image_words, 0};
  self->preloaded = scav_image_append(thread, &self->image, self->array_type, self->size, NULL);
  scav_root_range(thread, self->locals, self->size);
  require(self->dump != NULL && scav_globals_add(thread, self->globals, self->size) &&
              scav_monitors_configure(thread, &(scav_monitor_spec){.record_bytes = 8}, NULL) &&
              scav_image_add(thread, self->image.start, self->image.used, NULL) != NULL,
          "tables");
  self->keeper = scav_alloc_array(thread, self->array_type, self->size * KEPT_PER_NUMBER);
  scav_collect(thread, SCAV_FULL);
}

static void add_class(const world *self, size_t number) {
  scav_thread *thread = self->thread;
  entry *own = &self->entries[number];
  own->loader =
      number % CLASSES_PER_LOADER != 0
          ? own[-1].loader
          : scav_loader_create(
                thread, &(scav_loader_spec){.object = new_kept_box(self, number, KEPT_LOADERS)});
  require(own->loader != NULL, "a loader");
  own->static_field = scav_loader_add_slot(thread, own->loader, (scav_value)new_box(self, number));
  scav_value mirror = (scav_value)new_box(self, number);
  require(own->static_field != NULL &&
              scav_dictionary_add(thread, own->loader, &number, sizeof number, &mirror),
          "a class");
}

static void add_method(const world *self, size_t first) {
  static const size_t offsets[REFERENCES_PER_METHOD] = {0, 8, 16, 24};
  scav_code_spec spec = {.start = &self->code[first],
                         .size = sizeof offsets,
                         .reference_offsets = offsets,
                         .reference_count = REFERENCES_PER_METHOD,
                         .loader = self->entries[first].loader};
  scav_code *code = scav_code_register(self->thread, &spec, NULL);
  require(code != NULL, "code");
  for (size_t i = first; i < first + REFERENCES_PER_METHOD && i < self->size; i++) {
    self->code[i] = new_box(self, i);
    scav_code_barrier(self->thread, code);
  }
}

static void add_to_stores(const world *self, size_t number) {
  scav_thread *thread = self->thread;
  entry *own = &self->entries[number];
  own->handle = scav_handle_new(thread, (scav_value)new_box(self, number));
  own->monitor = scav_monitor_acquire(thread, new_box(self, number));
  require(own->handle != NULL && own->monitor != NULL &&
              scav_thread_dump_add(thread, self->dump, (scav_value)new_box(self, number)) &&
              scav_tag_set(thread, new_kept_box(self, number, KEPT_TAGGED), number + 1) &&
              scav_intern(thread, number, has_number, &number,
                          new_kept_box(self, number, KEPT_INTERNED)) != NULL,
          "a store");
}

static void fill(const world *self) {
  for (size_t number = 0; number < self->size; number++) {
    self->globals[number] = new_box(self, number);
    self->locals[number] = new_box(self, number);
    self->preloaded[number] = new_box(self, number);
    add_to_stores(self, number);
    add_class(self, number);
    if (number % REFERENCES_PER_METHOD == 0) add_method(self, number);
  }
  scav_sampling_set(self->thread, &(scav_sampling){.interval_bytes = 1});
  for (size_t number = 0; number < self->size; number++) new_kept_box(self, number, KEPT_SAMPLED);
  scav_sampling_set(self->thread, NULL);
}

static void check_number(const world *self, size_t number, const scav_sample *sample) {
  scav_thread *thread = self->thread;
  const entry *own = &self->entries[number];
  scav_value mirror = 0;
  scav_dictionary_find(thread, own->loader, &number, sizeof number, &mirror);
  const box *tagged = *kept(self, number, KEPT_TAGGED);
  const box *sampled = sample->object;
  const box *found[SCAV_ROOT_KIND_COUNT] = {
      [SCAV_ROOTS_UNIVERSE] = self->globals[number],
      [SCAV_ROOTS_JNI_HANDLES] = (const box *)scav_handle_get(own->handle),
      [SCAV_ROOTS_THREADS] = self->locals[number],
      [SCAV_ROOTS_SYNCHRONIZER] = scav_monitor_object(own->monitor),
      [SCAV_ROOTS_SYSTEM_DICTIONARY] = (const box *)mirror,
      [SCAV_ROOTS_CLASS_LOADER_DATA] = (const box *)*own->static_field,
      [SCAV_ROOTS_MANAGEMENT] = (const box *)scav_thread_dump_get(self->dump, number),
      [SCAV_ROOTS_JVMTI] = scav_tag_get(thread, tagged) == number + 1 ? tagged : NULL,
      [SCAV_ROOTS_CODE_CACHE] = self->code[number],
      [SCAV_ROOTS_STRING_TABLE] = scav_intern_find(thread, number, has_number, &number),
      // Samples come in no fixed order.
      [SCAV_ROOTS_PROFILER] =
          sampled != NULL && sampled == *kept(self, sampled->number, KEPT_SAMPLED)
              ? *kept(self, number, KEPT_SAMPLED)
              : NULL,
      [SCAV_ROOTS_AOT_IMAGE] = self->preloaded[number]};
  for (scav_root_kind kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++)
    if (found[kind] == NULL || found[kind]->number != number)
      fail(STATUS_FAILED, "roots: object %zu of the %s is lost", number, scav_root_kind_name(kind));
}

static void record(const scav_event *event, void *data) {
  const world *self = data;
  if (self->recording != NULL) figures_add(self->recording, event);
}

static void show_pause(world *self, scav_collection_kind kind, const char *title) {
  figures pause = {0};
  self->recording = &pause;
  if (!scav_collect(self->thread, kind))
    fail(STATUS_FAILED, "roots: the heap ignored a request to collect");
  self->recording = NULL;

  scav_sample *samples = allocate(self->size, sizeof *samples);
  scav_samples_read(self->thread, samples, self->size);
  for (size_t number = 0; number < self->size; number++)
    check_number(self, number, &samples[number]);
  free(samples);
  printf("\n== %s: %.3f ms\n", title, in_ms(pause.pause_ns));
  figures_print(&pause);
  figures_clear(&pause);
}

void print_roots_help(void) {
  printf("\nRoots:\n"
         "  roots         --size objects in each of the twelve kinds; prints every task's work\n");
}

void run_roots(const settings *chosen) {
  accept_only(chosen, OPTION_SIZE | OPTION_WORKERS, "roots");
  if (chosen->operand_count > 1)
    fail(STATUS_USAGE, "roots takes no operand, but was given '%s'", chosen->operands[1]);
  world self = {.size = chosen->size != 0 ? chosen->size : DEFAULT_SIZE};
  size_t young = round_up(self.size * HEAP_BYTES_PER_ENTRY / 2, 16 * MIB);
  require_physical_memory(2 * young + self.size * OTHER_BYTES_PER_ENTRY);
  scav_options options = {.limit = 4 * young,
                          .min_heap = 2 * young,
                          .young_size = young,
                          .pretouch = true,
                          .workers = chosen->workers};
  scav_thread *thread = self.thread =
      attach_to_new_heap(&options, &(scav_hooks){.on_collection = record, .data = &self});
  self.box_type = require_type(SCAV_LEAF_TYPE(thread->heap, box));
  self.array_type = require_type(scav_reference_array_type(thread->heap, "boxes"));
  scav_scope scope = SCAV_ROOTS(thread, self.keeper);
  make_tables(&self);
  fill(&self);

  printf("%zu objects in each root kind\n", self.size);
  show_pause(&self, SCAV_YOUNG, "Scavenge, with every object young");
  show_pause(&self, SCAV_FULL, "Full collection");
  show_pause(&self, SCAV_YOUNG, "Scavenge, with every object old");

  scav_scope_leave(thread, scope);
  scav_heap_destroy(thread->heap);
  void *tables[] = {self.entries, self.globals, self.locals, self.code, self.image.start};
  for (size_t i = 0; i < COUNT_OF(tables); i++) free(tables[i]);
}
