// The VM's memory outside the heap. Running out of it ends the process.
#ifndef JVM_RUNTIME_MEMORY_H
#define JVM_RUNTIME_MEMORY_H

#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

// Prints the message and exits with status 1.
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1, 2);

// Zeroed memory, to be given to free.
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);
char *format_text_list(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

// Memory that is freed all at once. Any thread may add to it.
typedef struct arena {
  _Atomic(struct arena_block *) blocks;
} arena;

void *arena_allocate(arena *owner, size_t count, size_t size) __attribute__((returns_nonnull));
// The copy is followed by a zero byte.
void *arena_copy(arena *owner, const void *bytes, size_t size);
char *arena_format(arena *owner, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_free(arena *owner);

#endif
