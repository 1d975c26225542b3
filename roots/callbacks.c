// Roots of any kind that the VM keeps in tables of its own.
#include "core/error.h"
#include "core/heap.h"
#include "roots/root_set.h"

#include <string.h>

struct scav_root_registration {
  root_source source;
  scav_roots_fn scan;
  void *data;
  size_t parts;
  char name[];
};

static scav_root_registration *registration_of(root_source *source) {
  return CONTAINER_OF(source, scav_root_registration, source);
}

static size_t split(root_source *source, bool young_only) {
  (void)young_only;
  return registration_of(source)->parts;
}

static void scan(root_source *source, visitor *visit, size_t part) {
  const scav_root_registration *registration = registration_of(source);
  registration->scan(&visit->head, registration->data, part);
}

static void destroy(root_source *source) { free(registration_of(source)); }

static const root_source_ops callback_ops = {split, scan, destroy};

static const char *find_fault(const scav_root_callback *callback) {
  if (!callback->scan) return "scan is NULL";
  if ((unsigned)callback->kind >= SCAV_ROOT_KIND_COUNT) return "kind is not a scav_root_kind";
  if (callback->parts > UINT32_MAX) return "parts is over 2^32 - 1";
  return NULL;
}

scav_root_registration *
scav_root_callback_add(scav_thread *thread, const scav_root_callback *callback, scav_error *error) {
  mutator_check_running(mutator_from(thread), __func__);
  const char *name = callback->name ? callback->name : "unnamed";
  const char *fault = find_fault(callback);
  if (fault) {
    fail_with(error, SCAV_INVALID_ARGUMENT, "root callback \"%.100s\": %s", name, fault);
    return NULL;
  }
  size_t name_bytes = strlen(name) + 1;
  scav_root_registration *registration = malloc(sizeof *registration + name_bytes);
  if (registration) {
    *registration =
        (scav_root_registration){.source = {.ops = &callback_ops,
                                            .name = registration->name,
                                            .kind = callback->kind,
                                            .strength = callback->weak ? WEAK_ROOTS : EXACT_ROOTS},
                                 .scan = callback->scan,
                                 .data = callback->data,
                                 .parts = max_size(callback->parts, 1)};
    memcpy(registration->name, name, name_bytes);
    if (root_set_add(thread->heap->roots, &registration->source)) return registration;
  }
  free(registration);
  fail_with(error, SCAV_OUT_OF_MEMORY, "root callback \"%.100s\": out of memory", name);
  return NULL;
}

void scav_root_callback_remove(scav_thread *thread, scav_root_registration *registration) {
  mutator_check_running(mutator_from(thread), __func__);
  if (!registration) return;
  root_set_remove(thread->heap->roots, &registration->source);
  free(registration);
}
