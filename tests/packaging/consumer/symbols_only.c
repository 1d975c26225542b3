// Uses Scav as Rust or Zig would: with no header, by declaring the exported symbols for itself.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifndef MINOR_VERSION
#define MINOR_VERSION 1
#endif

typedef struct scav_error {
  int status;
  char message[252];
} scav_error;

typedef struct scav_type {
  uint64_t opaque[2];
} scav_type;

typedef struct scav_abi_fact {
  const char *name;
  size_t value;
} scav_abi_fact;

bool scav_abi_check(const scav_abi_fact *facts, size_t count, scav_error *error);
void *scav_heap_create(const void *options, scav_error *error);
void scav_heap_destroy(void *heap);
void *scav_attach(void *heap);
scav_type scav_struct_type(void *heap, const char *name, size_t size, size_t alignment,
                           const size_t *reference_offsets, size_t reference_count);
bool scav_collect(void *thread, int kind);

// These are inline in the headers.
void *scav_alloc(void *thread, scav_type type);
void scav_store(void *thread, void *slot, uintptr_t value);
size_t scav_scope_enter(void *thread);
void scav_root(void *thread, void *slot);
void scav_scope_leave(void *thread, size_t scope);
void scav_poll(void *thread);

typedef struct pair {
  struct pair *next;
  long value;
} pair;

enum { YOUNG = 0, LENGTH = 40 };

// The head grows old, so that only the barrier keeps each new pair alive.
static bool list_survives(void *thread, scav_type pair_type) {
  pair *head = scav_alloc(thread, pair_type);
  if (!head) return false;
  uintptr_t first_address = (uintptr_t)head;
  size_t scope = scav_scope_enter(thread);
  scav_root(thread, &head);
  for (long value = 1; value <= LENGTH; value++) {
    pair *added = scav_alloc(thread, pair_type);
    if (!added) break;
    *added = (pair){head->next, value};
    scav_store(thread, &head->next, (uintptr_t)added);
    scav_collect(thread, YOUNG);
    scav_poll(thread);
  }
  long expected = LENGTH;
  for (const pair *each = head->next; each && each->value == expected; each = each->next)
    expected--;
  scav_scope_leave(thread, scope);
  return expected == 0 && (uintptr_t)head != first_address;
}

int main(void) {
  const scav_abi_fact assumed[] = {{"SCAV_VERSION_MAJOR", 0},
                                   {"SCAV_VERSION_MINOR", MINOR_VERSION},
                                   {"sizeof(scav_error)", sizeof(scav_error)},
                                   {"sizeof(scav_type)", sizeof(scav_type)}};
  scav_error error;
  void *heap = scav_abi_check(assumed, 4, &error) ? scav_heap_create(NULL, &error) : NULL;
  if (!heap) {
    puts(error.message);
    return 1;
  }
  const size_t references[] = {0};
  scav_type pair_type = scav_struct_type(heap, "pair", sizeof(pair), 8, references, 1);
  void *thread = scav_attach(heap);
  bool survived = thread && list_survives(thread, pair_type);
  scav_heap_destroy(heap);
  return survived ? 0 : 1;
}
