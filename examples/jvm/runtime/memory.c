#include "runtime/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct arena_block {
  struct arena_block *next;
  max_align_t payload[];
} arena_block;

void fatal(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)fputs("scav-jvm: ", stderr);
  (void)vfprintf(stderr, format, arguments);
  (void)fputc('\n', stderr);
  va_end(arguments);
  _Exit(1);
}

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count != 0 ? count : 1, size);
  if (!memory) fatal("out of memory outside the Java heap");
  return memory;
}

char *format_text_list(const char *format, va_list arguments) {
  char *text = NULL;
  if (vasprintf(&text, format, arguments) < 0) fatal("out of memory outside the Java heap");
  return text;
}

char *format_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments);
  va_end(arguments);
  return text;
}

void *arena_allocate(arena *owner, size_t count, size_t size) {
  arena_block *block = allocate(1, sizeof *block + count * size);
  // Only arena_free follows the links, when no other thread can reach the arena.
  block->next = atomic_exchange(&owner->blocks, block);
  return block->payload;
}

void *arena_copy(arena *owner, const void *bytes, size_t size) {
  return memcpy(arena_allocate(owner, size + 1, 1), bytes, size);
}

char *arena_format(arena *owner, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments);
  va_end(arguments);
  char *copy = arena_copy(owner, text, strlen(text));
  free(text);
  return copy;
}

void arena_free(arena *owner) {
  for (arena_block *block = owner->blocks, *next; block; block = next) {
    next = block->next;
    free(block);
  }
}
