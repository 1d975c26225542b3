#include "programs/managed.h"
#include "programs/pause_log.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

const char collector_name[] = "Boehm";

static heap_shape opened;

// Sweeping is lazy, and so not part of the pause.
static void record(GC_EventType event) {
  static uint64_t stopped_ns;
  if (event == GC_EVENT_PRE_STOP_WORLD) stopped_ns = now_ns();
  if (event == GC_EVENT_POST_START_WORLD) pause_log_add(now_ns() - stopped_ns);
}

// A stale word on a stack can keep a whole earlier run alive. Rather than lose the row to that, the
// limit gives way, and resident memory shows it.
static void *outgrow_limit(size_t bytes) {
  static _Thread_local bool retrying;
  if (retrying) fail(STATUS_TOO_LARGE, "out of memory for %zu more bytes", bytes);
  GC_set_max_heap_size(GC_get_heap_size() / 4 * 5 + bytes);
  retrying = true;
  void *object = GC_MALLOC(bytes);
  retrying = false;
  return object;
}

// The collector has no such options, so take the heap as one object and give it back.
static void reserve_and_touch(size_t limit) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  size_t bytes = limit - GC_get_heap_size();
  GC_expand_hp(bytes);
  uint8_t *whole = GC_MALLOC_ATOMIC_IGNORE_OFF_PAGE(bytes - page);
  madvise(whole, bytes - page, MADV_HUGEPAGE);
  memset(whole, 1, bytes - page);
  GC_FREE(whole);
  GC_set_max_heap_size(limit);
  GC_set_max_retries(2); // At the limit, collect before giving up.
}

mutator *managed_open(const heap_shape *shape) {
  if (GC_is_init_called())
    fail(STATUS_USAGE, "Boehm's collector has one heap for life, so give its size with --limit");
  opened = *shape;
  // Otherwise every object is padded, for pointers just past its end.
  GC_set_all_interior_pointers(0);
  GC_set_markers_count((unsigned)shape->workers);
  GC_INIT();
  GC_REGISTER_DISPLACEMENT(sizeof(size_t));
  GC_start_mark_threads();
  GC_set_oom_fn(outgrow_limit);
  GC_set_warn_proc(GC_ignore_warn_proc);
  if (shape->limit != 0) reserve_and_touch(shape->limit);
  GC_set_on_collection_event(record);
  return NULL;
}

void managed_close(mutator *first) {
  (void)first;
  GC_set_on_collection_event(NULL);
}

mutator *managed_attach(void) { return NULL; }
void managed_detach(mutator *m) { (void)m; }

heap_shape managed_shape(void) {
  return (heap_shape){.limit = opened.limit, .workers = (size_t)GC_get_parallel() + 1};
}

size_t managed_live_bytes(mutator *m) {
  (void)m;
  GC_gcollect();
  return GC_get_memory_use();
}

void managed_forget_figures(void) {}
void managed_print_figures(void) { printf("Heap        %.1f MiB\n", in_mib(GC_get_heap_size())); }
