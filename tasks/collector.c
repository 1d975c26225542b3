// Creating and destroying a heap.
#include "tasks/collector.h"

#include "core/error.h"
#include "core/options.h"
#include "core/os/cancellation.h"
#include "core/telemetry/telemetry.h"
#include "roots/deliveries.h"
#include "tasks/fork.h"

#define LIMIT_PER_WORKER (32 * MIB)

static size_t block_list_bytes(const scav_heap *heap) {
  return extent_bytes(heap->spaces.reservation) / BLOCK_BYTES * sizeof(address);
}

static size_t worker_figure_bytes(const collector *gc) {
  return MAX_COLLECTIONS_PER_PAUSE * gc->pool.count * sizeof *gc->worker_figures;
}

static bool create_collector(scav_heap *heap) {
  collector *gc = heap->collector = aligned_alloc(_Alignof(collector), sizeof *gc);
  if (!gc) return false;
  *gc = (collector){.heap = heap,
                    .created_ns = os_now_ns(),
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .blocks = os_map(block_list_bytes(heap)),
                    .tasks.pool = &gc->pool};
  return gc->blocks != NULL;
}

static void destroy_collector(scav_heap *heap) {
  collector *gc = heap->collector;
  if (!gc) return;
  int cancel_state = os_defer_cancellation(); // The helpers are joined.
  if (gc->has_workers) worker_pool_destroy(&gc->pool);
  os_restore_cancellation(cancel_state);
  os_unmap(gc->blocks, block_list_bytes(gc->heap));
  os_unmap(gc->worker_figures, worker_figure_bytes(gc));
  free(gc);
}

static bool init_heap(scav_heap *heap, const scav_options *options, scav_error *error) {
  registry_init(&heap->mutators);
  if (!options_resolve(&heap->options, options, error) ||
      !spaces_init(&heap->spaces, &heap->options, &heap->types, &heap->faults, error))
    return false;
  sizing_init(&heap->sizing, &heap->options, &heap->spaces);
  bool pretouch = heap->options.pretouch;
  if (!type_table_init(&heap->types, heap->options.max_types) || !root_set_create(heap) ||
      !deliveries_create(heap) || !create_collector(heap) || !telemetry_create(heap) ||
      !fork_add_heap(heap) || (pretouch && !collector_ensure_workers(heap->collector)))
    return fail_with(error, SCAV_OUT_OF_MEMORY, "there is no memory for the heap's tables");
  if (pretouch) sizing_pretouch(&heap->sizing);
  return true;
}

scav_heap *scav_heap_create_unchecked(const scav_options *options, scav_error *error) {
  scav_heap *heap = calloc(1, sizeof *heap);
  if (!heap) {
    fail_with(error, SCAV_OUT_OF_MEMORY, "there is no memory for a heap");
    return NULL;
  }
  int cancel_state = os_defer_cancellation(); // The limits are read from files.
  bool ready = init_heap(heap, options, error);
  os_restore_cancellation(cancel_state);
  if (ready) return heap;
  scav_heap_destroy(heap);
  return NULL;
}

void scav_heap_destroy(scav_heap *heap) {
  if (!heap) return;
  scav_thread *caller = scav_current_thread(heap);
  if (heap->mutators.never_collects) { // Its stores may be half changed, so they stay.
    if (caller) mutator_detach(mutator_from(caller));
    return;
  }
  pthread_mutex_lock(&heap->mutators.lock);
  size_t attached = heap->mutators.all.count - (caller != NULL);
  pthread_mutex_unlock(&heap->mutators.lock);
  if (attached > 0)
    fatal("scav_heap_destroy was called while %zu other threads were attached", attached);
  deliveries_run_all_destructors(heap);
  if (caller) mutator_detach(mutator_from(caller));
  telemetry_destroy(heap);
  // hwloc has a lock of its own, which a child must not inherit.
  fork_remove_heap(heap, destroy_collector);
  root_set_destroy(heap);
  deliveries_destroy(heap);
  waiters_destroy(heap);
  type_table_destroy(&heap->types);
  spaces_destroy(&heap->spaces);
  registry_destroy(&heap->mutators);
  free(heap);
}

static bool create_workers(collector *gc) {
  scav_heap *heap = gc->heap;
  topology *machine = topology_load();
  size_t count = heap->options.workers;
  if (machine) {
    // Each worker has buffers of its own, which a small heap cannot afford many of.
    size_t affordable = max_size(heap->options.limit / LIMIT_PER_WORKER, 2);
    if (!count) count = min_size(topology_default_workers(machine), affordable);
    spaces_lock(&heap->spaces);
    sizing_note_cache(&heap->sizing, topology_cache_bytes(machine));
    spaces_unlock(&heap->spaces);
  }
  count = max_size(count, 1);
  if (!worker_pool_init(&gc->pool, heap, count, machine)) return false;
  // Not from malloc: when that fails, a collection may be just what frees memory.
  gc->worker_figures = os_map(worker_figure_bytes(gc));
  if (!gc->worker_figures) worker_pool_destroy(&gc->pool);
  return gc->worker_figures != NULL;
}

bool collector_ensure_workers(collector *gc) {
  // Pairs with the release below.
  if (__atomic_load_n(&gc->has_workers, __ATOMIC_ACQUIRE)) return true;
  pthread_mutex_lock(&gc->lock);
  int cancel_state = os_defer_cancellation(); // The topology is read from files.
  bool ready = gc->has_workers || create_workers(gc);
  os_restore_cancellation(cancel_state);
  // Pairs with the acquire above.
  __atomic_store_n(&gc->has_workers, ready, __ATOMIC_RELEASE);
  pthread_mutex_unlock(&gc->lock);
  return ready;
}

void scav_set_hooks(scav_heap *heap, const scav_hooks *hooks) {
  collector *gc = heap->collector;
  pthread_mutex_lock(&gc->lock);
  gc->hooks = hooks ? *hooks : (scav_hooks){0};
  pthread_mutex_unlock(&gc->lock);
}

scav_hooks collector_hooks(collector *gc) {
  pthread_mutex_lock(&gc->lock);
  scav_hooks hooks = gc->hooks;
  pthread_mutex_unlock(&gc->lock);
  return hooks;
}

void scan_overflowed_blocks(collector *gc, round_plan plan, task_fn scan_block) {
  heap_spaces *spaces = &gc->heap->spaces;
  while (spaces->marks.any_unscanned) {
    spaces->marks.any_unscanned = false;
    size_t count = 0;
    for (size_t area = 0; area < SCRATCH_AREA; area++) {
      extent rest = spaces->commits.accessible[area];
      for (address block; (block = mark_bitmap_take_unscanned(&spaces->marks, rest));
           rest.start = block + BLOCK_BYTES)
        gc->blocks[count++] = block;
    }
    task_manager_enqueue(&gc->tasks, (task){scan_block, gc, count, OVERFLOW_TASK});
    task_manager_run(&gc->tasks, plan);
  }
}
