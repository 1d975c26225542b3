#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char **argv) {
  // Sanitizers do not support new threads after a fork, so a death test starts the program afresh.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // Tests choose their own options.
  unsetenv("SCAV_OPTIONS"); // NOLINT(concurrency-mt-unsafe): no other thread exists yet.
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
