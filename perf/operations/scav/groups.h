// Scav's own operations, a group to a file.
#ifndef PERF_GROUPS_H
#define PERF_GROUPS_H

#include "operations/operation.h"

extern const operation core_operations[], store_operations[], loader_operations[],
    stack_operations[], weak_operations[], twin_operations[];

#endif
