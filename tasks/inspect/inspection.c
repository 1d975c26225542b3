#include "tasks/inspect/inspection.h"

#include "core/error.h"
#include "core/os/cancellation.h"
#include "tasks/collector.h"
#include "tasks/inspect/heap_walk.h"
#include "tasks/inspect/search.h"

#include <scav/jit.h>

typedef struct inspection {
  inspection_fn work;
  void *context;
  scav_error *error;
  bool succeeded;
} inspection;

bool inspection_may_start(scav_thread *thread, const char *call, scav_error *error) {
  mutator_check_running(mutator_from(thread), call);
  return mutator_from(thread)->no_collect_depth == 0 ||
         fail_with(error, SCAV_INVALID_ARGUMENT,
                   "%s cannot stop the world from a no-collect region or a hook", call);
}

bool inspect_stopped_heap(scav_heap *heap, inspection_fn work, void *context, scav_error *error) {
  int cancel_state = os_defer_cancellation(); // Threads' names are read from files.
  heap_graph graph;
  graph_open(&graph, heap);
  if (!graph.out_of_memory) work(&graph, context);
  os_restore_cancellation(cancel_state);
  return graph_close(&graph, error);
}

// A VM's root callbacks may count on what its before_pause hook prepares.
static void run_stopped(scav_thread *thread, void *data) {
  inspection *self = data;
  scav_hooks hooks = collector_hooks(thread->heap->collector);
  if (hooks.before_pause) hooks.before_pause(hooks.data);
  self->succeeded = inspect_stopped_heap(thread->heap, self->work, self->context, self->error);
  if (hooks.after_pause) hooks.after_pause(hooks.data);
}

bool inspect(scav_thread *thread, const char *call, inspection_fn work, void *context,
             scav_error *error) {
  inspection self = {.work = work, .context = context, .error = error};
  return inspection_may_start(thread, call, error) && scav_stop_world(thread, run_stopped, &self) &&
         self.succeeded;
}

static void walk_chunks(extent range, void *context) {
  object_walk *walk = context;
  for (chunk found; walk->goes_on && range.start < range.end; range.start = found.end) {
    found = chunk_at(walk->spaces->types, range.start);
    if (found.object) walk->goes_on = walk->each((void *)found.object, walk->data);
  }
}

void for_each_selected_object(heap_graph *graph, scav_selection selection, scav_object_fn each,
                              void *data) {
  if (selection == SCAV_ALL_OBJECTS) {
    object_walk walk = {&graph->heap->spaces, each, data, .goes_on = true};
    for_each_walkable_range(&graph->heap->spaces, walk_chunks, &walk);
    return;
  }
  search_all(graph);
  for_each_reached_object(graph, each, data);
  search_end(graph);
}

bool check_selection(scav_selection selection, const char *call, scav_error *error) {
  return (unsigned)selection <= SCAV_ALL_OBJECTS ||
         fail_with(error, SCAV_INVALID_ARGUMENT, "%s: %d is not a scav_selection", call,
                   (int)selection);
}

typedef struct heap_walk {
  const mutator *thread;
  scav_selection selection;
  scav_object_fn each;
  void *data;
} heap_walk;

// The walk could not parse an allocation buffer.
static bool call_guarded(void *object, void *data) {
  const heap_walk *walk = data;
  bool goes_on = walk->each(object, walk->data);
  if (walk->thread->buffer_end) fatal("the function that scav_walk_heap was given allocated");
  return goes_on;
}

static void walk_heap(heap_graph *graph, void *context) {
  for_each_selected_object(graph, ((const heap_walk *)context)->selection, call_guarded, context);
}

bool scav_walk_heap(scav_thread *thread, scav_selection selection, scav_object_fn each, void *data,
                    scav_error *error) {
  if (!each) return fail_with(error, SCAV_INVALID_ARGUMENT, "scav_walk_heap: `each` is NULL");
  heap_walk walk = {mutator_from(thread), selection, each, data};
  return check_selection(selection, __func__, error) &&
         inspect(thread, __func__, walk_heap, &walk, error);
}
