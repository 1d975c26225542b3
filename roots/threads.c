#include "roots/threads.h"

#include "core/error.h"
#include "core/heap.h"
#include "roots/root_set.h"

#include <scav/scope.h>

enum { SCOPE_TAG_MASK = 7, MOST_PARTS = 256 };

typedef struct thread_roots {
  root_source source;
  const vector *threads;
} thread_roots;

static const vector *threads_of(root_source *source) {
  return CONTAINER_OF(source, thread_roots, source)->threads;
}

static size_t split(root_source *source, bool young_only) {
  (void)young_only;
  return min_size(threads_of(source)->count, MOST_PARTS);
}

static void scan_scopes(const scav_thread *thread, visitor *visit) {
  for (const uintptr_t *entry = thread->scope_base; entry != thread->scope_top; entry++) {
    scav_slot *slot = word_at(*entry & ~(uintptr_t)SCOPE_TAG_MASK);
    switch (*entry & SCOPE_TAG_MASK) {
    case SCAV_SCOPE_VALUE: scav_visit_slot(&visit->head, slot); break;
    case SCAV_SCOPE_POINTER: visit_pointer_slot(visit, slot); break;
    case SCAV_SCOPE_RANGE: scav_visit_range(&visit->head, slot, *++entry); break;
    default: fatal("a handle scope holds the misaligned slot %p", (void *)*entry);
    }
  }
}

static void scan(root_source *source, visitor *visit, size_t part) {
  const vector *threads = threads_of(source);
  for (size_t i = part; i < threads->count; i += MOST_PARTS)
    scan_scopes(&((const mutator *)threads->items[i])->head, visit);
}

void *thread_roots_create(scav_heap *heap) {
  static const root_source_ops ops = {split, scan, NULL};
  thread_roots *store = malloc(sizeof *store);
  if (!store) return NULL;
  *store = (thread_roots){
      {.ops = &ops, .name = "handle scopes", .kind = SCAV_ROOTS_THREADS, .strength = PLAIN_ROOTS},
      &heap->mutators.all};
  if (root_set_add(heap->roots, &store->source)) return store;
  free(store);
  return NULL;
}
