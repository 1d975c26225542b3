#include "programs/managed.h"
#include "programs/pause_log.h"

const char collector_name[] = "Scav";
scav_type references_type, bytes_type;

static scav_heap *heap;
static figures totals;

// One pause may hold several collections.
static bool pause_is_new;

static void note_pause(void *data) {
  (void)data;
  pause_is_new = true;
}

static void record(const scav_event *event, void *data) {
  (void)data;
  figures_add(&totals, event);
  if (pause_is_new)
    pause_log_add(event->pause_ns);
  else
    pause_log_extend(event->pause_ns);
  pause_is_new = false;
}

mutator *managed_open(const heap_shape *shape) {
  scav_options options = {.limit = shape->limit,
                          .min_heap = shape->limit,
                          .young_size = shape->young_size,
                          .pretouch = shape->limit != 0,
                          .workers = shape->workers};
  mutator *first = attach_to_new_heap(
      &options, &(scav_hooks){.before_pause = note_pause, .on_collection = record});
  heap = first->heap;
  references_type = require_type(scav_reference_array_type(heap, "references"));
  bytes_type = require_type(scav_raw_array_type(heap, "bytes", 1));
  return first;
}

void managed_close(mutator *first) {
  scav_heap_destroy(first->heap);
  managed_forget_figures();
}

mutator *managed_attach(void) { return attach_to(heap); }
void managed_detach(mutator *m) { scav_detach(m); }

void add_static_roots(mutator *m, void *first, size_t count) {
  if (!scav_globals_add(m, first, count)) fail(STATUS_FAILED, "out of memory for roots");
}

heap_shape managed_shape(void) {
  const scav_options *options = scav_heap_options(heap);
  return (heap_shape){.limit = options->limit,
                      .young_size = options->young_size,
                      .workers = options->workers != 0 ? options->workers : totals.worker_count};
}

size_t managed_live_bytes(mutator *m) {
  scav_collect_with(m, SCAV_FULL, SCAV_MAXIMUM_COMPACTION, "measuring");
  return scav_heap_usage(heap).used;
}

void managed_forget_figures(void) { figures_clear(&totals); }
void managed_print_figures(void) { figures_print(&totals); }
