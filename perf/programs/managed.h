// The thin layer that the whole programs are written over, so that one source runs on Scav and on
// Boehm's collector. The build puts scav/ or boehm/ on the include path, and its collector.h adds:
//
//   mutator, managed_type, managed_scope
//   MANAGED_STRUCT(m, type, reference fields...)   registers a struct
//   new_struct, new_references, new_bytes          zeroed, never NULL; safepoints
//   length_of                                      of either kind of array
//   STORE(m, lvalue, value)                        with a barrier; evaluates the value first
//   ROOTS(m, variables...), leave_roots
//   add_static_roots(m, first, count)              for life, in static storage
//   poll_collector, begin_blocking, end_blocking
//
// The rules are Scav's, which are the stricter. A store into a new object is a plain assignment.
#ifndef PERF_MANAGED_H
#define PERF_MANAGED_H

#include "collector.h"
#include "common/support.h"

// Zeroes mean the collector's defaults. With a limit, the heap is fixed and pre-touched.
typedef struct heap_shape {
  size_t limit;
  size_t young_size;
  size_t workers;
} heap_shape;

extern const char collector_name[];

// One heap at a time. The caller becomes its first mutator.
mutator *managed_open(const heap_shape *shape);
void managed_close(mutator *first);

// Makes another thread a mutator of the same heap.
mutator *managed_attach(void);
void managed_detach(mutator *m);

// The shape in force. Workers are known once there has been a collection.
heap_shape managed_shape(void);

// Collects fully, and returns the bytes in use.
size_t managed_live_bytes(mutator *m);

// What the collector can tell beyond the pauses, since it was last forgotten.
void managed_forget_figures(void);
void managed_print_figures(void);

#endif
