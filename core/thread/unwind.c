// Putting a thread's state right after longjmp or an exception.
#include "core/error.h"
#include "core/heap.h"

scav_checkpoint scav_checkpoint_here(scav_thread *head) {
  const mutator *thread = mutator_from(head);
  mutator_check_running(thread, __func__);
  return (scav_checkpoint){&thread->stack->head, scav_scope_enter(head), thread->no_collect_depth};
}

void scav_unwind(scav_thread *head, scav_checkpoint checkpoint) {
  mutator *thread = mutator_from(head);
  while (thread->blocking_depth > 0) scav_blocking_leave(head);
  scav_stack_switch(head, checkpoint.stack);
  if (checkpoint.scope.depth > scav_scope_enter(head).depth ||
      checkpoint.no_collect_depth > thread->no_collect_depth)
    fatal("scav_unwind was given a checkpoint in a scope or region that has been left");
  scav_scope_leave(head, checkpoint.scope);
  thread->no_collect_depth = checkpoint.no_collect_depth;
  if (thread->no_collect_depth == 0) thread->no_collect_depth = head->heap->mutators.never_collects;
}
