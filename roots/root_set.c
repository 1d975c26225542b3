#include "roots/root_set.h"

#include "core/heap.h"
#include "core/thread/store_lock.h"
#include "roots/root_kinds.h"

bool root_set_create(scav_heap *heap) {
  heap->roots = calloc(1, sizeof *heap->roots);
  if (!heap->roots) return false;
  pthread_mutex_init(&heap->roots->lock, NULL);
  for (size_t kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++) {
    if (!root_kinds[kind].create_store) continue;
    heap->roots->stores[kind] = root_kinds[kind].create_store(heap);
    if (!heap->roots->stores[kind]) return false;
  }
  return true;
}

void root_set_destroy(scav_heap *heap) {
  root_set *roots = heap->roots;
  if (!roots) return;
  for (size_t strength = 0; strength < ROOT_CLASS_COUNT; strength++) {
    for (size_t kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++) {
      vector *sources = &roots->groups[strength][kind].sources;
      for (size_t i = 0; i < sources->count; i++) {
        root_source *source = sources->items[i];
        if (source->ops->destroy) source->ops->destroy(source);
      }
      vector_destroy(sources);
    }
  }
  for (size_t kind = SCAV_ROOT_KIND_COUNT; kind-- > 0;)
    if (roots->stores[kind]) root_kinds[kind].destroy_store(roots->stores[kind]);
  free(roots);
}

bool root_set_add(root_set *roots, root_source *source) {
  vector *sources = &roots->groups[source->strength][source->kind].sources;
  store_lock(&roots->lock);
  source->index = sources->count;
  bool added = vector_push(sources, source);
  if (added) roots->kinds_in_use[source->strength] |= 1U << source->kind;
  store_unlock(&roots->lock);
  return added;
}

void root_set_remove(root_set *roots, root_source *source) {
  vector *sources = &roots->groups[source->strength][source->kind].sources;
  store_lock(&roots->lock);
  root_source *moved = vector_remove_at(sources, source->index);
  moved->index = source->index;
  if (sources->count == 0) roots->kinds_in_use[source->strength] &= ~(1U << source->kind);
  store_unlock(&roots->lock);
}

size_t root_group_split(root_group *group, bool young_only) {
  size_t parts = 0;
  for (size_t i = 0; i < group->sources.count; i++) {
    root_source *source = group->sources.items[i];
    source->first_part = parts;
    parts += source->ops->split(source, young_only);
  }
  return parts;
}

root_source *root_group_source(const root_group *group, size_t part) {
  // The last source that starts at or before the part; those without parts start with the next.
  size_t low = 0;
  for (size_t high = group->sources.count; high - low > 1;) {
    size_t middle = (low + high) / 2;
    const root_source *source = group->sources.items[middle];
    *(source->first_part <= part ? &low : &high) = middle;
  }
  return group->sources.items[low];
}

void root_group_scan(const root_group *group, visitor *visit, size_t part) {
  root_source *source = root_group_source(group, part);
  source->ops->scan(source, visit, part - source->first_part);
  visitor_finish(visit);
}
