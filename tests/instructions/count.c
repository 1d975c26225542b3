// Counts the instructions that the fast paths execute, by having the processor trap after each.
#include "fast_paths.h"

#include <signal.h>
#include <stdio.h>
#include <x86intrin.h>

enum { TRAP_FLAG = 0x100, MOST_TO_ALLOCATE = 12, MOST_FOR_YOUNG_SLOT = 3 };

static volatile sig_atomic_t steps;

static void count_step(int signal) {
  (void)signal;
  steps++;
}

__attribute__((noinline)) static int steps_of(fast_path *path, scav_thread *thread, node *object,
                                              node *value) {
  steps = 0;
  __writeeflags(__readeflags() | TRAP_FLAG);
  path(thread, object, value);
  __writeeflags(__readeflags() & ~(unsigned long long)TRAP_FLAG);
  return steps;
}

static bool is_within(const char *what, int count, int most) {
  printf("%s: %d instructions, of at most %d\n", what, count, most);
  return count > 0 && count <= most;
}

int main(void) {
  scav_heap *heap = scav_heap_create(NULL, NULL);
  scav_thread *thread = heap ? scav_attach(heap) : NULL;
  if (!thread || sigaction(SIGTRAP, &(struct sigaction){.sa_handler = count_step}, NULL) != 0)
    return 2;
  node_type = SCAV_STRUCT_TYPE(heap, node, next);
  node *young = scav_alloc(thread, node_type); // This one takes the slow path, for a buffer.

  // Beyond a bare return: do_nothing also moves its result into place.
  int allocating =
      steps_of(allocate_node, thread, NULL, NULL) - steps_of(do_nothing, thread, NULL, NULL) + 1;
  int barrier = steps_of(store_with_barrier, thread, young, young) -
                steps_of(store_bare, thread, young, young);
  bool allocation_is_short = is_within("allocating a struct", allocating, MOST_TO_ALLOCATE);
  bool barrier_is_short = is_within("the barrier on a young slot", barrier, MOST_FOR_YOUNG_SLOT);
  scav_detach(thread);
  scav_heap_destroy(heap);
  return allocation_is_short && barrier_is_short ? 0 : 1;
}
