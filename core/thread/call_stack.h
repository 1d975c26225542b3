// The stack of a thread or coroutine, and the lists that a heap keeps of them.
//
// A scavenge looks only at the watched stacks. Every other stack is settled: it holds nothing
// young, its object is old, and it cannot change without being watched again first. So a thread is
// never running on a stack that is not watched.
#ifndef CORE_THREAD_CALL_STACK_H
#define CORE_THREAD_CALL_STACK_H

#include "core/vector.h"

#include <pthread.h>
#include <scav/stack.h>

typedef enum stack_list {
  ALL_STACKS,
  WATCHED_STACKS,
  ABANDONED_STACKS, // Their objects have died, and the VM has yet to take them.
  STACK_LIST_COUNT
} stack_list;

typedef struct scope_stack {
  uintptr_t *base;
  uintptr_t *top;
  uintptr_t *end;
} scope_stack;

enum { SCOPE_TAG_MASK = 7 };
// The words of a SCAV_SCOPE_DERIVED entry.
enum { DERIVED_VARIABLE, DERIVED_BASE, DERIVED_OFFSET, DERIVED_WORDS };

static inline scav_slot *scope_entry_slot(uintptr_t entry) {
  return word_at(entry & ~(uintptr_t)SCOPE_TAG_MASK);
}

static inline size_t scope_entry_words(uintptr_t entry) {
  uintptr_t tag = entry & SCOPE_TAG_MASK;
  if (tag == SCAV_SCOPE_DERIVED) return DERIVED_WORDS;
  return tag == SCAV_SCOPE_RANGE ? 2 : 1;
}

typedef struct call_stack {
  scav_stack head;
  scav_stack_spec spec;
  scav_heap *heap;
  scav_thread *runner; // NULL while it is parked.
  scope_stack parked_scopes;

  // Since the last scavenge. Atomic, since one thread may touch a stack as another resumes it.
  bool ran;
  bool touched;
  // As of the last scavenge.
  bool settled;
  uintptr_t old_below; // Frames of a lesser depth held nothing young.

  bool is_coroutine;
  bool abandoned;
  bool gone; // Its thread is exiting, so its frames have ended. Atomic: a pause may be under way.
  address object;      // What it belongs to, or zero. Weak while the stack is parked.
  uint64_t reached_in; // One more than the number of the last full collection to mark that.

  uint32_t places[STACK_LIST_COUNT]; // One more than its index in each list; zero if not in it.
} call_stack;

// Running mutators change the lists, under the lock. Each has room for every stack.
typedef struct stack_registry {
  pthread_mutex_t lock;
  vector lists[STACK_LIST_COUNT];
} stack_registry;

static inline call_stack *call_stack_from(scav_stack *stack) { return (call_stack *)stack; }

static inline scope_stack call_stack_scopes(const call_stack *stack) {
  const scav_thread *runner = stack->runner;
  return runner ? (scope_stack){runner->scope_base, runner->scope_top, runner->scope_end}
                : stack->parked_scopes;
}

// The one word of a stack's object. It is NULL once the stack has been destroyed.
static inline call_stack **stack_in_object(address object) { return (call_stack **)object; }

// Aborts, naming `call`, unless the thread could run on the stack.
call_stack *call_stack_usable(scav_thread *thread, scav_stack *head, const char *call);

// These take the lock. Adding fails if out of memory; removing also frees the scopes.
bool call_stack_add(call_stack *stack);
void call_stack_remove(call_stack *stack);
void call_stack_note_run(call_stack *stack);
void call_stack_abandon(call_stack *stack);

// Drops its scopes and frames.
void call_stack_empty(call_stack *stack);

// As a scavenge ends: stops watching the stacks that have settled.
void stack_registry_prune(stack_registry *registry);

// Frees the coroutines that are left.
void stack_registry_destroy(stack_registry *registry);

#endif
