// Allocation, the barrier and the poll as a JIT would emit them: from the descriptor alone.
#ifndef TESTS_STRESS_COMPILED_H
#define TESTS_STRESS_COMPILED_H

#include <scav/scav.h>

// NULL means that the slow path is needed.
void *compiled_try_alloc(scav_thread *thread, scav_type type, size_t length);
void compiled_barrier(scav_thread *thread, const scav_value *slot);
void compiled_poll(scav_thread *thread);

#endif
