// Times each inspection of a heap of 32-byte nodes, beside a full collection of it.
#include "common/support.h"

#include <scav/scav.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct node {
  struct node *children[2];
  long value;
} node;

enum { ROUNDS = 3, MOST_NODES = 1 << 30 };

static node *root;
static scav_handle *farthest; // Weak.

static void shuffle(scav_thread *thread, node **nodes, size_t count) {
  sequence random = {1};
  for (size_t i = count; i-- > 1;) {
    scav_value other =
        scav_exchange(thread, &nodes[random_below(&random, i + 1)], (scav_value)nodes[i]);
    scav_store(thread, &nodes[i], other);
  }
}

static void *allocated(void *memory) {
  if (!memory) fail(STATUS_TOO_LARGE, "the heap is too small; raise its limit in SCAV_OPTIONS");
  return memory;
}

static void build(scav_thread *thread, size_t count, size_t fan_out, bool scattered) {
  scav_type type = SCAV_STRUCT_TYPE(thread->heap, node, children[0], children[1]);
  node **nodes =
      allocated(scav_alloc_array(thread, scav_reference_array_type(thread->heap, "nodes"), count));
  scav_scope scope = SCAV_ROOTS(thread, nodes);
  for (size_t i = 0; i < count; i++) {
    void *added = allocated(scav_alloc(thread, type));
    scav_store(thread, &nodes[i], (scav_value)added);
  }
  scav_collect(thread, SCAV_FULL); // From now on the nodes keep their order.
  if (scattered) shuffle(thread, nodes, count);
  for (size_t i = 1; i < count; i++)
    SCAV_SET(thread, nodes[(i - 1) / fan_out], children[(i - 1) % fan_out], nodes[i]);
  root = nodes[0];
  farthest = allocated(scav_handle_new_weak(thread, (scav_value)nodes[count - 1]));
  scav_scope_leave(thread, scope);
  if (!scav_globals_add(thread, &root, 1)) fail(STATUS_FAILED, "out of memory");
  scav_collect(thread, SCAV_FULL);
}

static bool collect(scav_thread *thread) { return scav_collect(thread, SCAV_FULL); }

static bool take_histogram(scav_thread *thread, scav_selection selection) {
  scav_histogram *taken = scav_histogram_take(thread, selection, NULL);
  bool succeeded = taken != NULL;
  scav_histogram_free(taken);
  return succeeded;
}
static bool count_live(scav_thread *thread) { return take_histogram(thread, SCAV_LIVE_OBJECTS); }
static bool count_with_dead(scav_thread *thread) {
  return take_histogram(thread, SCAV_ALL_OBJECTS);
}

static bool find_path(scav_thread *thread) {
  scav_path *path = scav_path_find(thread, (void *)scav_handle_get(farthest), NULL);
  bool found = path && path->reachability == SCAV_STRONGLY_REACHABLE;
  scav_path_free(path);
  return found;
}

static bool snapshot(scav_thread *thread) { return scav_snapshot_write(thread, "/dev/null", NULL); }

static void measure(scav_thread *thread, const char *name, bool (*run)(scav_thread *)) {
  uint64_t times[ROUNDS];
  for (size_t round = 0; round < ROUNDS; round++) {
    uint64_t start = now_ns();
    if (!run(thread)) fail(STATUS_FAILED, "%s failed", name);
    times[round] = now_ns() - start;
  }
  sort_times(times, ROUNDS);
  (void)printf("%-26s %10.3f ms\n", name, in_ms(percentile(times, ROUNDS, 50)));
}

int main(int count, char **arguments) {
  const char *shape = count == 3 ? arguments[1] : "";
  bool is_list = strcmp(shape, "list") == 0;
  bool is_scattered = strcmp(shape, "scattered") == 0;
  char *end = NULL;
  double nodes = count == 3 ? strtod(arguments[2], &end) : 0;
  if (!(is_list || is_scattered || strcmp(shape, "tree") == 0) || !end || *end ||
      !(nodes >= 1 && nodes <= MOST_NODES))
    fail(STATUS_USAGE, "usage: scav-inspections list|tree|scattered NODES, from 1 to 2^30");
  scav_error error;
  scav_heap *heap = scav_heap_create(NULL, &error);
  if (!heap) fail(STATUS_FAILED, "%s", error.message);
  scav_thread *thread = allocated(scav_attach(heap));
  build(thread, (size_t)nodes, is_list ? 1 : 2, is_scattered);
  measure(thread, "full collection", collect);
  measure(thread, "histogram, live and dead", count_with_dead);
  measure(thread, "histogram, live", count_live);
  measure(thread, "path to the farthest", find_path);
  measure(thread, "snapshot", snapshot);
  scav_heap_destroy(heap);
  return finish_output(EXIT_SUCCESS);
}
