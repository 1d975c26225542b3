// Handle scopes make a thread's local variables roots, so that collections update them:
//
//   pair *list = NULL;
//   scav_scope scope = SCAV_ROOTS(thread, list);
//   ...
//   scav_scope_leave(thread, scope);
//
// A variable must hold a valid value at every safepoint in its scope. Rooting it twice is harmless.
#ifndef SCAV_SCOPE_H
#define SCAV_SCOPE_H

#include <scav/macros.h>
#include <scav/thread.h>

SCAV_BEGIN_DECLS

// A depth of the thread's stack of roots.
typedef struct scav_scope {
  size_t depth;
} scav_scope;

// An entry of that stack is a slot's address plus one of these. A range is followed by its length,
// and a derived pointer by its base and a word for the library.
enum { SCAV_SCOPE_VALUE, SCAV_SCOPE_POINTER, SCAV_SCOPE_RANGE, SCAV_SCOPE_DERIVED };

// Makes room for `entries` more, or returns false. The calls below grow the stack themselves and
// treat a failure like an overflow of the C stack; reserve first to handle it instead.
SCAV_API bool scav_scope_reserve(scav_thread *thread, size_t entries);

// The slow path of scav_scope_push.
SCAV_API void scav_scope_grow(scav_thread *thread, size_t entries);

// The slow path of scav_scope_leave, which aborts.
SCAV_API __attribute__((noreturn, cold)) void scav_scope_unbalanced(const scav_thread *thread,
                                                                    scav_scope scope);

// Opens an empty scope.
SCAV_INLINE scav_scope scav_scope_enter(const scav_thread *thread) {
  scav_scope scope = {(uintptr_t)thread->scope_top - (uintptr_t)thread->scope_base};
  return scope;
}

// Leaves `scope` and every scope opened after it, so it also unwinds after longjmp or an exception.
SCAV_INLINE void scav_scope_leave(scav_thread *thread, scav_scope scope) {
  uintptr_t top = (uintptr_t)thread->scope_base + scope.depth;
  if (SCAV_UNLIKELY(top > (uintptr_t)thread->scope_top)) scav_scope_unbalanced(thread, scope);
  thread->scope_top = (uintptr_t *)top;
}

// Adds `entries` to the innermost scope, for the caller to fill.
SCAV_INLINE uintptr_t *scav_scope_push(scav_thread *thread, size_t entries) {
  if (SCAV_UNLIKELY((uintptr_t)thread->scope_top + entries * sizeof(uintptr_t) >
                    (uintptr_t)thread->scope_end))
    scav_scope_grow(thread, entries);
  uintptr_t *first = thread->scope_top;
  thread->scope_top = first + entries;
  return first;
}

// Adds a slot to the innermost scope.
SCAV_INLINE void scav_root(scav_thread *thread, void *slot) {
  *scav_scope_push(thread, 1) = (uintptr_t)slot + SCAV_SCOPE_VALUE;
}

// Adds a variable that holds an untagged address, whatever the heap's encoding.
SCAV_INLINE void scav_root_pointer(scav_thread *thread, void *variable) {
  *scav_scope_push(thread, 1) = (uintptr_t)variable + SCAV_SCOPE_POINTER;
}

// Adds `count` adjacent slots.
SCAV_INLINE void scav_root_range(scav_thread *thread, void *first_slot, size_t count) {
  uintptr_t *entry = scav_scope_push(thread, 2);
  entry[0] = (uintptr_t)first_slot + SCAV_SCOPE_RANGE;
  entry[1] = count;
}

// Adds a variable that holds NULL or any address computed from `object`, even one outside it. The
// object, an untagged address, stays alive, and the variable moves as far as it does.
SCAV_INLINE void scav_root_derived(scav_thread *thread, void *variable, const void *object) {
  uintptr_t *entry = scav_scope_push(thread, 3);
  entry[0] = (uintptr_t)variable + SCAV_SCOPE_DERIVED;
  entry[1] = (uintptr_t)object;
}

// Opens a scope that holds 1 to 12 variables, which are in the heap's encoding.
#define SCAV_ROOTS(thread, ...) SCAV_OPEN_SCOPE_(thread, SCAV_SCOPE_VALUE, __VA_ARGS__)

// The same for untagged addresses, in a heap whose encoding would take them for immediates.
#define SCAV_POINTER_ROOTS(thread, ...) SCAV_OPEN_SCOPE_(thread, SCAV_SCOPE_POINTER, __VA_ARGS__)

#define SCAV_OPEN_SCOPE_(thread, tag, ...)                                                         \
  __extension__({                                                                                  \
    scav_thread *scav_thread_ = (thread);                                                          \
    scav_scope scav_scope_ = scav_scope_enter(scav_thread_);                                       \
    uintptr_t *scav_entry_ = scav_scope_push(scav_thread_, SCAV_COUNT_(__VA_ARGS__));              \
    SCAV_EACH_(SCAV_SCOPE_ENTRY_, tag, __VA_ARGS__)                                                \
    scav_scope_;                                                                                   \
  })
#define SCAV_SCOPE_ENTRY_(tag, variable)                                                           \
  *scav_entry_++ = (uintptr_t)(&(variable)) + (tag) + SCAV_CHECK_SLOT_(variable);

SCAV_END_DECLS

#endif
