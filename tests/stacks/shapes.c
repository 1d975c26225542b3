// Runs the functions of shapes.ll, as LLVM compiled them, across both kinds of collection.
#include <scav/scav.h>

#include <stdio.h>
#include <stdlib.h>

enum { FIRST = 40, SECOND = 2, MOST_ANCHORS = 2 };

typedef int64_t shape_fn(int64_t *first, int64_t *second);
shape_fn pushed_arguments, variable_frame, aligned_frame, deopt_state, vector, shared_base,
    reentered, call_back;
void collect(void);
void collect_with_arguments(int64_t first, ...);
void use(const char *space);

extern const char stack_maps_start[] __asm__("__start_llvm_stackmaps");
extern const char stack_maps_stop[] __asm__("__stop_llvm_stackmaps");

static scav_thread *thread;
static scav_collection_kind kind;
static const void *anchors[MOST_ANCHORS];
static size_t anchor_count;

static void walk_frames(scav_walk *walk, void *data) {
  (void)data;
  for (size_t i = anchor_count; i-- > 0 && scav_frames_llvm(walk, anchors[i]);) continue;
}

static void collect_below(const void *anchor) {
  anchors[anchor_count++] = anchor;
  scav_collect(thread, kind);
  anchor_count--;
}

// The empty statements keep the call from becoming a jump, which would give up the frame.
void collect(void) {
  collect_below(__builtin_frame_address(0));
  __asm__ volatile("");
}

void collect_with_arguments(int64_t first, ...) {
  (void)first;
  collect_below(__builtin_frame_address(0));
  __asm__ volatile("");
}

int64_t call_back(int64_t *first, int64_t *second) {
  anchors[anchor_count++] = __builtin_frame_address(0);
  int64_t sum = variable_frame(first, second);
  anchor_count--;
  return sum;
}

void use(const char *space) { (void)space; }

// Young blocks that a collection has emptied cannot be read, so a stale pointer faults.
static bool holds(shape_fn *shape) {
  scav_error error;
  scav_heap *heap =
      scav_heap_create(&(scav_options){.verify = true, .protect_evacuated = true}, &error);
  if (heap == NULL) return false;
  thread = scav_attach(heap);
  size_t bytes = (uintptr_t)stack_maps_stop - (uintptr_t)stack_maps_start;
  bool right = scav_llvm_maps_add(thread, stack_maps_start, bytes, &error) != NULL;
  if (right) {
    scav_stack_configure(thread, scav_stack_current(thread),
                         &(scav_stack_spec){.walk = walk_frames});
    scav_type number = SCAV_LEAF_TYPE(heap, int64_t);
    int64_t *first = scav_alloc(thread, number);
    int64_t *second = scav_alloc_with(thread, number, 0, SCAV_ALLOC_NO_COLLECT);
    *first = FIRST;
    *second = SECOND;
    right = shape(first, second) == FIRST + SECOND;
    scav_usage usage = scav_heap_usage(heap);
    right &= usage.young_collections + usage.full_collections == 1;
  } else {
    puts(error.message);
  }
  scav_heap_destroy(heap);
  return right;
}

int main(void) {
  shape_fn *const shapes[] = {pushed_arguments, variable_frame, aligned_frame, deopt_state,
                              vector,           shared_base,    reentered};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
    for (kind = SCAV_YOUNG; kind <= SCAV_FULL; kind++) {
      if (holds(shapes[i])) continue;
      printf("shape %zu failed in a %s collection\n", i, kind == SCAV_FULL ? "full" : "young");
      return EXIT_FAILURE;
    }
  }
  return EXIT_SUCCESS;
}
