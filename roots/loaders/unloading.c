// The pauses' side of class loader data: finding which loaders a full collection reaches.
#include "roots/loaders/loader.h"
#include "roots/slot_blocks.h"

enum { LOADERS_PER_PART = 16 };

static size_t split_unless_marking(root_source *source, bool young_only) {
  if (loaders_are_marking(CONTAINER_OF(source, slot_store, source)->heap)) return 0;
  return slot_store_ops.split(source, young_only);
}

static void scan_store(root_source *source, visitor *visit, size_t part) {
  slot_store_ops.scan(source, visit, part);
}

// A source has its `ops` from when it is added.
static bool add_once(scav_heap *heap, root_source *source, const root_source_ops *ops) {
  if (source->ops) return true;
  source->ops = ops;
  if (!root_set_add(heap->roots, source)) source->ops = NULL;
  return source->ops != NULL;
}

bool leave_marking_to_loaders(slot_store *store) {
  static const root_source_ops ops = {.split = split_unless_marking, .scan = scan_store};
  return add_once(store->heap, &store->source, &ops);
}

// Only queues the loader: a marker may call this in the middle of any visit.
static void reach(scav_loader *loader) {
  // Relaxed: the exchange only picks one caller, and the list is read between rounds.
  if (LOAD_RELAXED(&loader->state) == LOADER_LIVE ||
      __atomic_exchange_n(&loader->state, LOADER_LIVE, __ATOMIC_RELAXED) == LOADER_LIVE)
    return;
  vector *reached = &loader->registry->reached;
  reached->items[__atomic_fetch_add(&reached->count, 1, __ATOMIC_RELAXED)] = loader;
}

static void reach_by_instance(type_owner *types) { reach(CONTAINER_OF(types, scav_loader, types)); }

static void reach_by_object(object_watch *watch, visitor *visit) {
  (void)visit;
  reach(CONTAINER_OF(watch, scav_loader, watch));
}

void scav_visit_loader(scav_visitor *head, scav_loader *loader) {
  visitor *visit = visitor_from(head);
  if (!loader || !loaders_are_marking(visit->heap)) return;
  if (visit->ops->take_loader) {
    visit->ops->take_loader(visit, loader);
  } else {
    reach(loader);
  }
}

void loader_init_reaching(scav_loader *loader) {
  loader->types.has_instance = reach_by_instance;
  loader->watch.reached = reach_by_object;
}

// This waits for the first round, which reaches most loaders that live.
static void watch_unreached(loader_registry *registry) {
  scav_heap *heap = registry->slots.heap;
  for (size_t i = 0; i < registry->all.count; i++) {
    scav_loader *loader = registry->all.items[i];
    address object = loader->object->value - registry->object_tag;
    if (object_is_reached(heap, object, false)) reach(loader);
    if (loader->state == LOADER_UNREACHED) watch_object(heap, &loader->watch, object);
  }
  registry->watching = true;
}

static size_t split_reached(root_source *source, bool young_only) {
  loader_registry *registry = CONTAINER_OF(source, loader_registry, reached_source);
  if (young_only) return 0;
  if (!registry->watching) watch_unreached(registry);
  registry->batch_start = registry->batch_end;
  registry->batch_end = registry->reached.count;
  return divide_up(registry->batch_end - registry->batch_start, LOADERS_PER_PART);
}

static void scan_reached(root_source *source, visitor *visit, size_t part) {
  const loader_registry *registry = CONTAINER_OF(source, loader_registry, reached_source);
  size_t first = registry->batch_start + part * LOADERS_PER_PART;
  for (size_t i = first; i < min_size(registry->batch_end, first + LOADERS_PER_PART); i++) {
    const scav_loader *loader = registry->reached.items[i];
    for (loader_slot *slot = loader->slots; slot; slot = slot->next)
      scav_visit_slot(&visit->head, &slot->value);
    for (belonging *owned = loader->belongings; owned; owned = owned->next)
      owned->ops->trace(owned, visit);
  }
}

bool loaders_add_sources(loader_registry *registry) {
  static const root_source_ops ops = {.split = split_reached, .scan = scan_reached};
  if (registry->reached_source.ops) return true;
  scav_heap *heap = registry->slots.heap;
  registry->reached_source = (root_source){
      .name = "loaders", .kind = SCAV_ROOTS_CLASS_LOADER_DATA, .strength = DEPENDENT_ROOTS};
  return waiters_reserve(heap) && leave_marking_to_loaders(&registry->slots) &&
         add_once(heap, &registry->reached_source, &ops);
}

void loaders_begin_marking(scav_heap *heap) {
  loader_registry *registry = loaders_of(heap);
  registry->marking = true;
  registry->watching = false;
  registry->reached.count = registry->batch_end = 0;
  for (size_t i = 0; i < registry->all.count; i++) {
    scav_loader *loader = registry->all.items[i];
    loader->state = LOADER_UNREACHED;
    type_owner_watch(&heap->types, &loader->types);
  }
}

static void abandon(scav_loader *loader, scav_value null_value) {
  loader->state = LOADER_DEAD;
  for (loader_slot *slot = loader->slots; slot; slot = slot->next) slot->value = null_value;
  for (belonging *owned = loader->belongings; owned; owned = owned->next)
    if (owned->ops->abandon) owned->ops->abandon(owned);
  loader->next_dead = loader->registry->dead;
  loader->registry->dead = loader;
}

void loaders_end_marking(scav_heap *heap) {
  loader_registry *registry = loaders_of(heap);
  registry->marking = false;
  for (size_t i = registry->all.count; i-- > 0;) {
    scav_loader *loader = registry->all.items[i];
    type_owner_unwatch(&heap->types, &loader->types);
    if (loader->state == LOADER_LIVE) continue;
    vector_remove_at(&registry->all, i);
    abandon(loader, heap->options.encoding.null_value);
  }
}
