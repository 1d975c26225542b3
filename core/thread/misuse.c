#include "core/thread/misuse.h"

#include "core/error.h"

// The bounds of an unlimited stack may take in memory that has been put to other uses since.
#define FARTHEST_DEAD_FRAME_BYTES (8 * MIB)

void mutator_check_call(const mutator *thread, const char *call, address stack_pointer) {
  if (thread->blocking_depth > 0) fatal("%s was called inside a blocking region", call);
  // A query may be given a constant thread; these notes are no part of its state.
  call_checks *checks = (call_checks *)&thread->checks;
  checks->call = call;
  checks->stack_pointer = extent_holds(thread->machine_stack, stack_pointer) ? stack_pointer : 0;
}

void check_scopes_are_live(const mutator *thread) {
  if (thread->stack != &thread->own_stack) return;
  address live = thread->checks.stack_pointer;
  extent dead = extent_overlap(thread->machine_stack,
                               (extent){subtract_or_zero(live, FARTHEST_DEAD_FRAME_BYTES), live});
  if (extent_is_empty(dead)) return;
  const uintptr_t *base = thread->head.scope_base;
  for (const uintptr_t *entry = base; entry != thread->head.scope_top;
       entry += scope_entry_words(*entry))
    if (extent_holds(dead, *entry))
      fatal("verification failed in %s: entry %td of the thread's handle scopes is the variable at "
            "%p, whose function has returned: a missed scav_scope_leave",
            thread->checks.call, entry - base, (void *)scope_entry_slot(*entry));
}

void close_fast_paths(mutator *thread) {
  scav_thread *head = &thread->head;
  thread->checks.end = head->end;
  thread->checks.scope_top = head->scope_top;
  thread->checks.scope_end = head->scope_end;
  head->end = 0;
  head->scope_end = NULL;
}

void reopen_fast_paths(mutator *thread) {
  scav_thread *head = &thread->head;
  if (head->scope_top != thread->checks.scope_top && !thread->exiting)
    fatal("scav_scope_leave was called inside a blocking region");
  if (head->top) head->end = thread->checks.end; // Unless a pause has taken the buffer.
  head->scope_end = thread->checks.scope_end;
}
