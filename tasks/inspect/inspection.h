// Stopping the world for an inspection, and walking the heap in it.
#ifndef TASKS_INSPECT_INSPECTION_H
#define TASKS_INSPECT_INSPECTION_H

#include "tasks/inspect/graph.h"

// Whether the thread may stop the world now. `call` is for the message.
bool inspection_may_start(scav_thread *thread, const char *call, scav_error *error);

typedef void (*inspection_fn)(heap_graph *graph, void *context);

// Both give `work` an open graph. The first stops the world for it, and so is a safepoint.
bool inspect(scav_thread *thread, const char *call, inspection_fn work, void *context,
             scav_error *error);
bool inspect_stopped_heap(scav_heap *heap, inspection_fn work, void *context, scav_error *error);

// For such work: calls `each` for the selected objects, until it returns false.
void for_each_selected_object(heap_graph *graph, scav_selection selection, scav_object_fn each,
                              void *data);

bool check_selection(scav_selection selection, const char *call, scav_error *error);

#endif
