// Makes malloc and its relatives fail, for the whole process and the C library itself.
#ifndef TESTS_SUPPORT_FAILING_MALLOC_H
#define TESTS_SUPPORT_FAILING_MALLOC_H

#include "tests/support/process.h"

#include <functional>

#define SKIP_IF_MALLOC_CANNOT_FAIL()                                                               \
  if (sanitized) GTEST_SKIP() << "the sanitizer has its own malloc"

// Runs `body`, in which malloc refuses to have `budget` bytes more in use than before; with a
// budget of zero it refuses everything. Returns the budget that the first refused request needed,
// or zero. Assertions need memory to fail, so keep them outside.
size_t with_malloc_budget(size_t budget, const std::function<void()> &body);

#endif
