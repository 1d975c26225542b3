// The system refuses to discard pages that the program has locked, as it may lock a secret.
#include "tests/support/test_heap.h"

#include <algorithm>
#include <sys/mman.h>

namespace {

using LockedMemory = HeapTest;

TEST_F(LockedMemory, IsZeroWhenItIsAllocatedAgain) {
  constexpr size_t length = 8 * MiB;
  open("limit=16m");
  unsigned char *secret = make_bytes(length);
  std::fill_n(secret, length, 0xff);
  if (mlock(secret + length / 2, 1) != 0) GTEST_SKIP() << "this process may not lock memory";

  // The list needs the dead array's memory, which is therefore given back in between.
  make_list(12 * MiB / node_bytes);
  unsigned char *fresh = make_bytes(length);
  ASSERT_EQ(fresh, secret);
  EXPECT_EQ(std::count(fresh, fresh + length, 0), length);
}

} // namespace
