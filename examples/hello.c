// Builds a list among ten times as much garbage, and adds it up.
#include <scav/scav.h>
#include <stdio.h>

typedef struct pair {
  struct pair *next;
  long value;
} pair;

int main(void) {
  scav_error error;
  scav_heap *heap = scav_heap_create(NULL, &error);
  if (!heap) {
    (void)fprintf(stderr, "hello: %s\n", error.message);
    return 1;
  }
  scav_type pair_type = SCAV_STRUCT_TYPE(heap, pair, next);
  scav_thread *thread = scav_attach(heap);
  if (!thread) return 1;

  pair *list = NULL;
  scav_scope scope = SCAV_ROOTS(thread, list); // Collections now keep `list` up to date.
  for (long i = 1; i <= 10000000; i++) {
    pair *p = scav_alloc(thread, pair_type); // Zeroed. It may collect.
    if (!p) break;                           // The heap is full.
    if (i % 10 != 0) continue;
    p->value = i / 10;
    SCAV_SET(thread, p, next, list);
    list = p;
  }

  long sum = 0;
  for (const pair *p = list; p; p = p->next) sum += p->value;
  printf("sum %ld after %lu scavenges\n", sum, scav_heap_usage(heap).young_collections);
  scav_scope_leave(thread, scope);
  scav_heap_destroy(heap);
  return 0;
}
