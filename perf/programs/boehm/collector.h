// The layer of programs/managed.h, on Boehm's collector, which finds roots by itself and stops
// threads by signal. Its header also makes pthread_create register the new thread.
#ifndef PERF_COLLECTOR_H
#define PERF_COLLECTOR_H

#define GC_THREADS
#include <gc/gc.h>
#include <stdint.h>
#include <string.h>

typedef struct mutator mutator;
typedef size_t managed_type; // The size.
typedef int managed_scope;

#define MANAGED_STRUCT(m, type, ...) ((void)(m), sizeof(type))
#define STORE(m, lvalue, value) ((void)(m), (lvalue) = (value))
#define ROOTS(m, ...) ((void)(m), 0)

static inline void *new_struct(mutator *m, managed_type type) {
  (void)m;
  return GC_MALLOC(type);
}

// An array's length is the word before it.
static inline void *with_length(size_t *block, size_t length) {
  *block = length;
  return block + 1;
}

static inline void *new_references(mutator *m, size_t length) {
  (void)m;
  return with_length(GC_MALLOC(sizeof(size_t) + length * sizeof(void *)), length);
}

static inline uint8_t *new_bytes(mutator *m, size_t length) {
  (void)m;
  return memset(with_length(GC_MALLOC_ATOMIC(sizeof(size_t) + length), length), 0, length);
}

static inline size_t length_of(const void *array) { return ((const size_t *)array)[-1]; }
static inline void leave_roots(mutator *m, managed_scope scope) { (void)m, (void)scope; }
static inline void poll_collector(mutator *m) { (void)m; }
static inline void begin_blocking(mutator *m) { (void)m; }
static inline void end_blocking(mutator *m) { (void)m; }

static inline void add_static_roots(mutator *m, void *first, size_t count) {
  (void)m, (void)first, (void)count;
}

#endif
