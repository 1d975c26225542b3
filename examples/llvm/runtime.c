// The runtime of a program in LLVM IR: it registers the stack maps, and allocates for the program.
// Usage: scav-llvm-example    (SCAV_OPTIONS applies)
#include <scav/scav.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { TREES = 20, HEIGHT = 12, YOUNG_BYTES = 1 << 20 };

typedef struct node {
  struct node *left;
  struct node *right;
  int64_t value;
} node;

// The compiled program, and what it calls.
int64_t sum_forest(int64_t count, int64_t height);
node *new_node(int64_t value);
node **new_array(int64_t length);
void store_reference(node **slot, node *value);
void poll_for_stop(void);

// The linker defines these for a section whose name is a C identifier.
extern const char stack_maps_start[] __asm__("__start_llvm_stackmaps");
extern const char stack_maps_stop[] __asm__("__stop_llvm_stackmaps");

// A runtime with several threads keeps `thread` and `anchor` for each.
static scav_thread *thread;
static const void *anchor; // The frame of the last call that could collect.
static scav_type node_type;
static scav_type array_type;

static _Noreturn void quit(const char *message) {
  (void)fprintf(stderr, "scav-llvm-example: %s\n", message);
  exit(EXIT_FAILURE); // NOLINT(concurrency-mt-unsafe): the program has one thread.
}

static void walk_frames(scav_walk *walk, void *data) {
  (void)data;
  if (anchor != NULL) scav_frames_llvm(walk, anchor);
}

// Clearing the anchor afterwards also keeps the compiler from making the call a jump, which would
// give up the frame that the anchor points to.
static void *allocated(void *object) {
  anchor = NULL;
  if (object == NULL) quit("the heap is full");
  return object;
}

node *new_node(int64_t value) {
  anchor = __builtin_frame_address(0);
  node *made = allocated(scav_alloc(thread, node_type));
  made->value = value;
  return made;
}

node **new_array(int64_t length) {
  anchor = __builtin_frame_address(0);
  return allocated(scav_alloc_array(thread, array_type, (size_t)length));
}

void poll_for_stop(void) {
  anchor = __builtin_frame_address(0);
  scav_poll(thread);
  anchor = NULL;
}

void store_reference(node **slot, node *value) { SCAV_ASSIGN(thread, *slot, value); }

int main(void) {
  scav_error error;
  scav_heap *heap = scav_heap_create(&(scav_options){.young_size = YOUNG_BYTES}, &error);
  if (heap == NULL) quit(error.message);
  thread = scav_attach(heap);
  node_type = SCAV_STRUCT_TYPE(heap, node, left, right);
  array_type = scav_reference_array_type(heap, "array");
  if (thread == NULL || !scav_type_is_valid(node_type) || !scav_type_is_valid(array_type))
    quit("out of memory");

  size_t bytes = (uintptr_t)stack_maps_stop - (uintptr_t)stack_maps_start;
  if (scav_llvm_maps_add(thread, stack_maps_start, bytes, &error) == NULL) quit(error.message);
  scav_stack_configure(thread, scav_stack_current(thread), &(scav_stack_spec){.walk = walk_frames});

  int64_t sum = sum_forest(TREES, HEIGHT);
  scav_usage usage = scav_heap_usage(heap);
  printf("sum %" PRId64 " after %" PRIu64 " young and %" PRIu64 " full collections\n", sum,
         usage.young_collections, usage.full_collections);
  scav_heap_destroy(heap);
  return EXIT_SUCCESS;
}
