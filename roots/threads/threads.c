// Which stacks a collection scans.
//
// A parked stack that belongs to an object is traced when that object is: the object is a custom
// one, whose callback scans the stack. So chains of coroutines cost linear time. Once the object is
// old, a scavenge takes the stack for a root, as it would the object's fields. Updating and
// verifying always go through the sources, because scopes may name a slot twice.
#include "roots/threads/threads.h"

#include "core/error.h"
#include "core/thread/store_lock.h"
#include "roots/threads/stack_scan.h"

#include <scav/alloc.h>

enum { MOST_PARTS = 64, STACKS_AHEAD = 4 };

typedef void (*stack_fn)(call_stack *stack, visitor *visit);

static const vector *stacks_to_scan(const stack_registry *stacks, bool young_only) {
  return &stacks->lists[young_only ? WATCHED_STACKS : ALL_STACKS];
}

static size_t prepare_parts(thread_roots *store, bool young_only) {
  oop_map_cache_prepare(&store->oop_maps);
  return min_size(stacks_to_scan(store->stacks, young_only)->count, MOST_PARTS);
}

// What leads to its scopes and to its frames.
static void prefetch_top(const call_stack *stack) {
  __builtin_prefetch(stack->runner);
  __builtin_prefetch(stack->spec.data);
}

ALWAYS_INLINE void for_each_in_part(visitor *visit, size_t part, stack_fn scan) {
  const vector *stacks = stacks_to_scan(&visit->heap->mutators.stacks, visit->ops->young_only);
  size_t parts = min_size(stacks->count, MOST_PARTS);
  size_t end = (part + 1) * stacks->count / parts;
  for (size_t i = part * stacks->count / parts, fetched = i; i < end; i++) {
    for (; fetched < min_size(i + STACKS_AHEAD, end); fetched++)
      prefetch_bytes(stacks->items[fetched], sizeof(call_stack));
    if (i + 1 < end) prefetch_top(stacks->items[i + 1]);
    call_stack *stack = stacks->items[i];
    if (!stack->abandoned) scan(stack, visit);
  }
}

static bool depends_on_object(const call_stack *stack) { return !stack->runner && stack->object; }

// Whether this visit leaves the stack to the callback of its object, if it gets there.
static bool is_traced_from_object(const call_stack *stack, const visitor *visit) {
  if (!depends_on_object(stack)) return false;
  if (visit->ops->young_only) return spaces_is_young(&visit->heap->spaces, stack->object);
  return visit->ops->marks;
}

static bool is_root(const call_stack *stack, const visitor *visit) {
  if (is_traced_from_object(stack, visit)) return false;
  return !depends_on_object(stack) || visit->ops->young_only || visit->ops->verifies ||
         stack->reached_in > heap_collections(visit->heap);
}

static void scan_scopes_of_root(call_stack *stack, visitor *visit) {
  if (!is_root(stack, visit)) return;
  if (visit->ops->young_only) {
    scavenge_stack(stack, visit);
  } else {
    scan_scopes(stack, visit);
  }
}

static void scan_frames_of_root(call_stack *stack, visitor *visit) {
  if (is_root(stack, visit)) scan_frames(stack, visit);
}

static void scan_stack_object(void *object, scav_visitor *head) {
  visitor *visit = visitor_from(head);
  call_stack *stack = *stack_in_object((address)object);
  if (!stack || !is_traced_from_object(stack, visit)) return;
  if (visit->ops->young_only) {
    scavenge_stack(stack, visit);
    return;
  }
  // Two markers may scan one object. Relaxed: the loser touches nothing of the stack.
  uint64_t collection = heap_collections(visit->heap) + 1;
  if (__atomic_exchange_n(&stack->reached_in, collection, __ATOMIC_RELAXED) == collection) return;
  scan_frames(stack, visit);
  scan_scopes(stack, visit);
}

static void follow_object(call_stack *stack, visitor *visit) {
  if (!depends_on_object(stack)) return;
  if (visit_pointer_slot(visit, &stack->object) && visit->ops->young_only) stack->settled = false;
  if (!stack->object) call_stack_abandon(stack);
}

static size_t split_scopes(root_source *source, bool young_only) {
  return prepare_parts(CONTAINER_OF(source, thread_roots, scopes), young_only);
}

static size_t split_frames(root_source *source, bool young_only) {
  return young_only ? 0 : prepare_parts(CONTAINER_OF(source, thread_roots, frames), false);
}

static size_t split_owners(root_source *source, bool young_only) {
  return prepare_parts(CONTAINER_OF(source, thread_roots, owners), young_only);
}

static void scan_scopes_part(root_source *source, visitor *visit, size_t part) {
  (void)source;
  for_each_in_part(visit, part, scan_scopes_of_root);
}

static void scan_frames_part(root_source *source, visitor *visit, size_t part) {
  (void)source;
  for_each_in_part(visit, part, scan_frames_of_root);
}

static void scan_owners_part(root_source *source, visitor *visit, size_t part) {
  (void)source;
  for_each_in_part(visit, part, follow_object);
}

static root_source make_source(const root_source_ops *ops, const char *name, root_class strength) {
  return (root_source){.ops = ops, .name = name, .kind = SCAV_ROOTS_THREADS, .strength = strength};
}

void *thread_roots_create(scav_heap *heap) {
  static const root_source_ops scopes = {.split = split_scopes, .scan = scan_scopes_part};
  static const root_source_ops frames = {.split = split_frames, .scan = scan_frames_part};
  static const root_source_ops owners = {.split = split_owners, .scan = scan_owners_part};
  thread_roots *store = malloc(sizeof *store);
  if (!store) return NULL;
  *store = (thread_roots){.scopes = make_source(&scopes, "handle scopes", PLAIN_ROOTS),
                          .frames = make_source(&frames, "frames", EXACT_ROOTS),
                          .owners = make_source(&owners, "objects of stacks", WEAK_ROOTS),
                          .stacks = &heap->mutators.stacks,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .oop_maps.lock = PTHREAD_MUTEX_INITIALIZER};
  if (root_set_add(heap->roots, &store->scopes)) {
    if (root_set_add(heap->roots, &store->frames)) return store;
    root_set_remove(heap->roots, &store->scopes);
  }
  free(store);
  return NULL;
}

void thread_roots_destroy(void *opaque) {
  thread_roots *store = opaque;
  oop_map_cache_destroy(&store->oop_maps);
  for (size_t i = 0; i < store->llvm_maps.count; i++) llvm_maps_free(store->llvm_maps.items[i]);
  vector_destroy(&store->llvm_maps);
  address_map_destroy(&store->llvm_sites);
  free(store);
}

// The invalid type if it cannot be registered.
static scav_type stack_object_type(scav_heap *heap) {
  static const scav_type_spec spec = {
      .name = "stack", .layout = SCAV_CUSTOM, .scan = scan_stack_object};
  thread_roots *store = thread_roots_of(heap);
  store_lock(&store->lock);
  if (!scav_type_is_valid(store->object_type) && root_set_add(heap->roots, &store->owners)) {
    store->object_type = scav_type_register(heap, &spec, NULL);
    if (!scav_type_is_valid(store->object_type)) root_set_remove(heap->roots, &store->owners);
  }
  scav_type type = store->object_type;
  store_unlock(&store->lock);
  return type;
}

void *scav_stack_object(scav_thread *thread, scav_stack *head) {
  call_stack *stack = call_stack_usable(thread, head, __func__);
  if (!stack->is_coroutine) fatal("scav_stack_object was given a thread's own stack");
  if (stack->object) return (void *)stack->object;
  scav_type type = stack_object_type(thread->heap);
  void *object = scav_type_is_valid(type) ? scav_alloc_array(thread, type, WORD_BYTES) : NULL;
  if (!object) return NULL;
  stack->object = (address)object;
  *stack_in_object(stack->object) = stack;
  call_stack_note_run(stack);
  return object;
}
