#include "tests/shim/work_stack_shim.h"

#include "workers/work_stack.h"

#include <stdlib.h>

struct shim_stacks {
  segment_pool pool;
  work_stack each[];
};

shim_stacks *shim_stacks_create(size_t count, size_t entries_each) {
  shim_stacks *stacks =
      aligned_alloc(_Alignof(shim_stacks), sizeof *stacks + count * sizeof(work_stack));
  if (stacks == NULL || !segment_pool_init(&stacks->pool, NULL, 1024 * MIB, count, entries_each))
    abort();
  for (size_t i = 0; i < count; i++) work_stack_init(&stacks->each[i], &stacks->pool);
  return stacks;
}

void shim_stacks_destroy(shim_stacks *stacks) {
  segment_pool_destroy(&stacks->pool);
  free(stacks);
}

bool shim_stack_push(shim_stacks *stacks, size_t owner, size_t number) {
  work_stack *stack = &stacks->each[owner];
  *stack->top++ = (work_entry){.object = number};
  if (work_stack_offload(stack)) return true;
  stack->top--;
  return false;
}

bool shim_stack_pop(shim_stacks *stacks, size_t owner, size_t *number) {
  work_stack *stack = &stacks->each[owner];
  if (work_stack_private_entries(stack) == 0 && !work_stack_reclaim(stack)) return false;
  *number = stack->top > stack->entries ? (--stack->top)->object
                                        : stack->ring[stack->ring_out++ % RING_ENTRIES].object;
  return true;
}

void shim_stack_prefetch(shim_stacks *stacks, size_t owner) {
  work_stack *stack = &stacks->each[owner];
  if (stack->top > stack->entries && stack->ring_in - stack->ring_out < RING_ENTRIES)
    stack->ring[stack->ring_in++ % RING_ENTRIES] = *--stack->top;
}

void shim_stack_end_loop(shim_stacks *stacks, size_t owner) {
  work_stack *stack = &stacks->each[owner];
  prefetch_plan_adapt(&stack->prefetch, (walk_position){stack->previous, stack->ring_in}, 0);
}

bool shim_stack_share(shim_stacks *stacks, size_t owner) {
  return work_stack_share(&stacks->each[owner]);
}

bool shim_stack_steal(shim_stacks *stacks, size_t thief, size_t victim) {
  return work_stack_steal(&stacks->each[thief], &stacks->each[victim]);
}
