// Fails each of an inspection's calls to the allocator in turn. The linker sends them here.
#include <scav/scav.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct entry {
  struct entry *key, *value, *soft;
} entry;

enum { ENTRIES = 40 };

static _Thread_local long calls_until_failure = -1;

static bool fails(void) { return calls_until_failure >= 0 && calls_until_failure-- == 0; }

void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
char *__real_strdup(const char *text);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);
char *__wrap_strdup(const char *text);
void *__wrap_calloc(size_t count, size_t size) {
  return fails() ? NULL : __real_calloc(count, size);
}
void *__wrap_realloc(void *memory, size_t size) {
  return fails() ? NULL : __real_realloc(memory, size);
}
char *__wrap_strdup(const char *text) { return fails() ? NULL : __real_strdup(text); }

static void require(bool condition, const char *expectation) {
  if (condition) return;
  (void)fprintf(stderr, "expected %s\n", expectation);
  exit(EXIT_FAILURE);
}

static entry *first;

static bool take_histogram(scav_thread *thread, scav_error *error) {
  scav_histogram *taken = scav_histogram_take(thread, SCAV_LIVE_OBJECTS, error);
  if (!taken) return false;
  require(taken->objects == ENTRIES && taken->rows[0].name, "a whole histogram");
  scav_histogram_free(taken);
  return true;
}

static bool find_path(scav_thread *thread, scav_error *error) {
  const entry *last = first;
  while (last->value || last->soft) last = last->value ? last->value : last->soft;
  scav_path *path = scav_path_find(thread, last, error);
  if (!path) return false;
  require(path->length == ENTRIES && path->steps[ENTRIES - 1].field, "a whole path");
  scav_path_free(path);
  return true;
}

static bool take_snapshot(scav_thread *thread, scav_error *error) {
  return scav_snapshot_write(thread, "/dev/null", error);
}

// A chain whose links are soft fields and ephemerons by turns, with a loader at its head.
static void build_chain(scav_thread *thread) {
  static const scav_weak_field fields[] = {{offsetof(entry, key), SCAV_EPHEMERON_KEY, false},
                                           {offsetof(entry, value), SCAV_EPHEMERON_VALUE, false},
                                           {offsetof(entry, soft), SCAV_SOFT, false}};
  scav_type_spec spec = {.size = sizeof(entry), .weak_fields = fields, .weak_field_count = 3};
  scav_type type = scav_type_register(thread->heap, &spec, NULL);
  scav_globals_add(thread, &first, 1);
  for (int i = 0; i < ENTRIES; i++) {
    entry *added = scav_alloc(thread, type);
    *added = i % 2 ? (entry){.key = added, .value = first} : (entry){.soft = first};
    first = added;
  }
  scav_loader_create(thread, &(scav_loader_spec){.object = first});
}

int main(void) {
  scav_heap *heap = scav_heap_create(&(scav_options){.limit = 8 << 20, .verify = true}, NULL);
  require(heap != NULL, "a heap");
  scav_thread *thread = scav_attach(heap);
  build_chain(thread);
  bool (*const inspections[])(scav_thread *, scav_error *) = {take_histogram, find_path,
                                                              take_snapshot};
  for (size_t i = 0; i < sizeof inspections / sizeof *inspections; i++) {
    long failures = 0;
    for (scav_error error = {0}; calls_until_failure = failures, !inspections[i](thread, &error);
         failures++) {
      require(error.status == SCAV_OUT_OF_MEMORY, "an error that names the cause");
      calls_until_failure = -1;
      scav_collect(thread, SCAV_FULL); // The verifier finds any mark that was left.
    }
    require(failures > 0 && calls_until_failure == 0, "every failed call to give an error");
  }
  calls_until_failure = -1;
  scav_heap_destroy(heap);
  return EXIT_SUCCESS;
}
