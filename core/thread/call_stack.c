#include "core/thread/call_stack.h"

#include "core/error.h"
#include "core/heap.h"
#include "core/os/lock.h"

static stack_registry *registry_of(const scav_heap *heap) {
  return (stack_registry *)&heap->mutators.stacks;
}

// Places are atomic for call_stack_note_run, which asks without the lock whether there is one.
static void enlist(stack_registry *registry, stack_list which, call_stack *stack) {
  vector *list = &registry->lists[which];
  if (stack->places[which]) return;
  list->items[list->count++] = stack;
  STORE_RELAXED(&stack->places[which], (uint32_t)list->count);
}

static void delist(stack_registry *registry, stack_list which, call_stack *stack) {
  if (!stack->places[which]) return;
  call_stack *moved = vector_remove_at(&registry->lists[which], stack->places[which] - 1);
  STORE_RELAXED(&moved->places[which], stack->places[which]);
  STORE_RELAXED(&stack->places[which], 0);
}

static void lock_and_enlist(call_stack *stack, stack_list which) {
  stack_registry *registry = registry_of(stack->heap);
  os_lock_briefly(&registry->lock);
  enlist(registry, which, stack);
  pthread_mutex_unlock(&registry->lock);
}

bool call_stack_add(call_stack *stack) {
  stack_registry *registry = registry_of(stack->heap);
  os_lock_briefly(&registry->lock);
  size_t total = registry->lists[ALL_STACKS].count + 1;
  bool fits = total <= UINT32_MAX;
  for (size_t which = 0; which < STACK_LIST_COUNT; which++)
    fits = fits && vector_reserve(&registry->lists[which], total);
  if (fits) {
    stack->ran = true;
    enlist(registry, ALL_STACKS, stack);
    enlist(registry, WATCHED_STACKS, stack);
  }
  pthread_mutex_unlock(&registry->lock);
  return fits;
}

void call_stack_remove(call_stack *stack) {
  stack_registry *registry = registry_of(stack->heap);
  os_lock_briefly(&registry->lock);
  for (stack_list which = 0; which < STACK_LIST_COUNT; which++) delist(registry, which, stack);
  pthread_mutex_unlock(&registry->lock);
  free(call_stack_scopes(stack).base);
}

void call_stack_note_run(call_stack *stack) {
  STORE_RELAXED(&stack->ran, true);
  if (!LOAD_RELAXED(&stack->places[WATCHED_STACKS])) lock_and_enlist(stack, WATCHED_STACKS);
}

void call_stack_abandon(call_stack *stack) {
  stack->abandoned = true;
  lock_and_enlist(stack, ABANDONED_STACKS);
}

void call_stack_empty(call_stack *stack) {
  if (stack->runner) stack->runner->scope_top = stack->runner->scope_base;
  stack->parked_scopes.top = stack->parked_scopes.base;
  stack->spec.walk = NULL;
  STORE_RELAXED(&stack->gone, false);
}

void stack_registry_prune(stack_registry *registry) {
  const vector *watched = &registry->lists[WATCHED_STACKS];
  for (size_t i = watched->count; i-- > 0;) {
    call_stack *stack = watched->items[i];
    if (stack->settled || stack->abandoned) delist(registry, WATCHED_STACKS, stack);
  }
}

void stack_registry_destroy(stack_registry *registry) {
  const vector *all = &registry->lists[ALL_STACKS];
  for (size_t i = 0; i < all->count; i++) {
    call_stack *stack = all->items[i];
    free(stack->parked_scopes.base);
    free(stack);
  }
  for (size_t which = 0; which < STACK_LIST_COUNT; which++) vector_destroy(&registry->lists[which]);
}

static call_stack *checked_stack(scav_thread *thread, scav_stack *head, const char *call) {
  mutator_check_running(mutator_from(thread), call);
  call_stack *stack = call_stack_from(head);
  if (!stack || stack->heap != thread->heap) fatal("%s was given no stack of this heap", call);
  return stack;
}

call_stack *call_stack_usable(scav_thread *thread, scav_stack *head, const char *call) {
  call_stack *stack = checked_stack(thread, head, call);
  if (stack->abandoned) fatal("%s was given a stack whose object has died", call);
  if (stack->runner && stack->runner != thread)
    fatal("%s was given a stack that another thread is running on", call);
  return stack;
}

static scav_stack_spec checked_spec(const scav_stack_spec *spec, const char *call) {
  if (!spec) return (scav_stack_spec){0};
  if ((unsigned)spec->rescan > SCAV_RESCAN_ABOVE_WATERMARK)
    fatal("%s was given %d, which is not a scav_rescan", call, (int)spec->rescan);
  return *spec;
}

scav_stack *scav_stack_current(scav_thread *thread) { return &mutator_from(thread)->stack->head; }

void *scav_stack_data(const scav_stack *stack) { return ((const call_stack *)stack)->spec.data; }

void scav_stack_touch(scav_thread *thread, scav_stack *head) {
  call_stack *stack = checked_stack(thread, head, __func__);
  STORE_RELAXED(&stack->touched, true);
  call_stack_note_run(stack);
}

void scav_stack_configure(scav_thread *thread, scav_stack *stack, const scav_stack_spec *spec) {
  call_stack_usable(thread, stack, __func__)->spec = checked_spec(spec, __func__);
  scav_stack_touch(thread, stack);
}

scav_stack *scav_stack_create(scav_thread *thread, const scav_stack_spec *spec) {
  mutator_check_running(mutator_from(thread), __func__);
  call_stack *stack = malloc(sizeof *stack);
  if (!stack) return NULL;
  *stack = (call_stack){
      .spec = checked_spec(spec, __func__), .heap = thread->heap, .is_coroutine = true};
  if (call_stack_add(stack)) return &stack->head;
  free(stack);
  return NULL;
}

void scav_stack_destroy(scav_thread *thread, scav_stack *head) {
  mutator_check_running(mutator_from(thread), __func__);
  if (!head) return;
  call_stack *stack = checked_stack(thread, head, __func__);
  if (!stack->is_coroutine) fatal("scav_stack_destroy was given a thread's own stack");
  if (stack->runner) fatal("scav_stack_destroy was given a stack that a thread is running on");
  if (stack->object) *stack_in_object(stack->object) = NULL;
  call_stack_remove(stack);
  free(stack);
}

scav_stack *scav_stack_switch(scav_thread *head, scav_stack *to) {
  mutator *thread = mutator_from(head);
  call_stack *next = call_stack_usable(head, to, __func__);
  if (!next->is_coroutine && next != &thread->own_stack)
    fatal("scav_stack_switch was given another thread's own stack");
  call_stack *previous = thread->stack;
  previous->parked_scopes = call_stack_scopes(previous);
  previous->runner = NULL;
  head->scope_base = next->parked_scopes.base;
  head->scope_top = next->parked_scopes.top;
  head->scope_end = next->parked_scopes.end;
  next->runner = head;
  thread->stack = next;
  call_stack_note_run(next);
  return &previous->head;
}

scav_stack *scav_stack_take_abandoned(scav_thread *thread) {
  mutator_check_running(mutator_from(thread), __func__);
  stack_registry *registry = registry_of(thread->heap);
  const vector *abandoned = &registry->lists[ABANDONED_STACKS];
  os_lock_briefly(&registry->lock);
  call_stack *stack = abandoned->count > 0 ? abandoned->items[abandoned->count - 1] : NULL;
  if (stack) delist(registry, ABANDONED_STACKS, stack);
  pthread_mutex_unlock(&registry->lock);
  return stack ? &stack->head : NULL;
}
