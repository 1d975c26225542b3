// Work stacks over one pool, holding plain numbers. Each stack belongs to one thread.
#ifndef TESTS_SHIM_WORK_STACK_SHIM_H
#define TESTS_SHIM_WORK_STACK_SHIM_H

#include <scav/base.h>

SCAV_BEGIN_DECLS

typedef struct shim_stacks shim_stacks;
shim_stacks *shim_stacks_create(size_t count, size_t entries_each);
void shim_stacks_destroy(shim_stacks *stacks);

// Returns false, and leaves the number out, if the pool has run out.
bool shim_stack_push(shim_stacks *stacks, size_t owner, size_t number);
bool shim_stack_pop(shim_stacks *stacks, size_t owner, size_t *number);
// Moves the newest entry to the prefetch ring, if that has room.
void shim_stack_prefetch(shim_stacks *stacks, size_t owner);
// What a hot loop does as it returns for a poll.
void shim_stack_end_loop(shim_stacks *stacks, size_t owner);
bool shim_stack_share(shim_stacks *stacks, size_t owner);
// The thief's own stack must be empty.
bool shim_stack_steal(shim_stacks *stacks, size_t thief, size_t victim);

SCAV_END_DECLS

#endif
