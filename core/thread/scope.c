// Growing a thread's stack of handle scopes.
#include "core/error.h"
#include "core/thread/mutator.h"

#include <scav/scope.h>
#include <stdlib.h>

enum { LEAST_SCOPE_ENTRIES = 64 };

bool scav_scope_reserve(scav_thread *thread, size_t entries) {
  mutator_check_running(mutator_from(thread), "scav_scope_reserve");
  size_t used = scav_scope_enter(thread).depth / WORD_BYTES;
  size_t capacity = ((address)thread->scope_end - (address)thread->scope_base) / WORD_BYTES;
  if (entries <= capacity - used) return true;
  if (entries > PTRDIFF_MAX / WORD_BYTES / 4) return false;
  capacity = max_size(2 * capacity, used + max_size(entries, LEAST_SCOPE_ENTRIES));
  uintptr_t *base = realloc(thread->scope_base, capacity * WORD_BYTES);
  if (!base) return false;
  thread->scope_base = base;
  thread->scope_top = base + used;
  thread->scope_end = base + capacity;
  return true;
}

void scav_scope_unbalanced(const scav_thread *thread, scav_scope scope) {
  fatal(
      "scav_scope_leave was given a scope that is not open: it starts at entry %zu, and the stack "
      "has %zu. An outer scope was left first, or it belongs to another thread or coroutine",
      scope.depth / WORD_BYTES, scav_scope_enter(thread).depth / WORD_BYTES);
}

void scav_scope_grow(scav_thread *thread, size_t entries) {
  mutator_check_running(mutator_from(thread), "scav_root, or SCAV_ROOTS for a handle scope,");
  if (!scav_scope_reserve(thread, entries))
    fatal("the stack of handle scopes overflowed: there is no memory for %zu more entries",
          entries);
}
