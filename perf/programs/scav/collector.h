// The layer of programs/managed.h, on Scav.
#ifndef PERF_COLLECTOR_H
#define PERF_COLLECTOR_H

#include "common/figures.h"

typedef scav_thread mutator;
typedef scav_type managed_type;
typedef scav_scope managed_scope;

extern scav_type references_type, bytes_type;

#define MANAGED_STRUCT(m, type, ...) require_type(SCAV_STRUCT_TYPE((m)->heap, type, __VA_ARGS__))
#define STORE SCAV_ASSIGN
#define ROOTS SCAV_ROOTS

static inline void *new_struct(mutator *m, managed_type type) { return scav_alloc(m, type); }

static inline void *new_references(mutator *m, size_t length) {
  return scav_alloc_array(m, references_type, length);
}

static inline uint8_t *new_bytes(mutator *m, size_t length) {
  return scav_alloc_array(m, bytes_type, length);
}

static inline size_t length_of(const void *array) { return scav_length(array); }
static inline void leave_roots(mutator *m, managed_scope scope) { scav_scope_leave(m, scope); }
static inline void poll_collector(mutator *m) { scav_poll(m); }
static inline void begin_blocking(mutator *m) { scav_blocking_enter(m); }
static inline void end_blocking(mutator *m) { scav_blocking_leave(m); }

void add_static_roots(mutator *m, void *first, size_t count);

#endif
