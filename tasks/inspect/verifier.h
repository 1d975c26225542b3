// Checking a heap's invariants, and the VM's side of the contracts.
#ifndef TASKS_INSPECT_VERIFIER_H
#define TASKS_INSPECT_VERIFIER_H

#include <scav/base.h>

// Aborts with a message that names the first fault, and `when`. The world is stopped, and
// allocation buffers are retired.
void verify_heap(scav_heap *heap, const char *when);

#endif
