// scav/heap.h, and what a heap leaves alone in its process.
#include "tests/support/test_heap.h"

#include <csignal>
#include <cstdlib>
#include <thread>

namespace {

using Heap = HeapTest;

TEST_F(Heap, ReportsTheOptionsInForce) {
  setenv("SCAV_OPTIONS", "limit=48 MB", 1);
  open("workers=3");
  unsetenv("SCAV_OPTIONS");
  EXPECT_EQ(scav_heap_options(heap)->limit, 48 * MiB);
  EXPECT_EQ(scav_heap_options(heap)->workers, 3U);
  EXPECT_EQ(usage().limit, 48 * MiB);
}

TEST_F(Heap, IsNotCreatedFromBadOptions) {
  scav_options options{};
  options.max_age = 16;
  scav_error error{};
  EXPECT_EQ(scav_heap_create(&options, nullptr), nullptr);
  EXPECT_EQ(scav_heap_create(&options, &error), nullptr);
  EXPECT_EQ(error.status, SCAV_INVALID_ARGUMENT);
  EXPECT_THAT(error.message, testing::HasSubstr("max_age"));
}

TEST_F(Heap, AnswersThreadsThatAreNotAttachedWhileItCollects) {
  open("young_size=1m,workers=2,wake_all");
  scav_set_hooks(heap, nullptr);
  std::thread outsider([&] {
    for (scav_usage now{}; now.young_collections < 20; now = usage()) {
      EXPECT_EQ(now.used, now.young + now.old + now.non_moving);
      EXPECT_LE(now.committed, now.limit);
      EXPECT_EQ(space_of(&now), SCAV_OUTSIDE_HEAP);
      EXPECT_STREQ(scav_type_name(heap, scav_type_index(node_type)), "Node");
      scav_report_external(heap, 100);
      scav_report_external(heap, -100);
      scav_set_hooks(heap, nullptr);
      std::this_thread::yield();
    }
  });
  while (usage().young_collections < 20) EXPECT_TRUE(is_list(make_list(5000), 5000));
  outsider.join();
  EXPECT_EQ(usage().external, 0U);
}

TEST_F(Heap, CannotBeDestroyedUnderAnotherThread) {
  open();
  EXPECT_DEATH(std::thread([&] { scav_heap_destroy(heap); }).join(), "scav_heap_destroy.*attached");
}

std::vector<void (*)(int)> signal_handlers() {
  std::vector<void (*)(int)> handlers;
  for (int number = 1; number < 32; number++) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    handlers.push_back(action.sa_handler);
  }
  return handlers;
}

TEST_F(Heap, PrintsNothingAndHandlesNoSignal) {
  const auto handlers = signal_handlers();
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  open("limit=8m,workers=2,wake_all,protect_evacuated");
  collect(SCAV_YOUNG);
  collect(SCAV_FULL);
  void *too_large = scav_alloc_array(thread, bytes_type, 8 * MiB);
  std::string printed = testing::internal::GetCapturedStdout();
  EXPECT_EQ(printed + testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(too_large, nullptr);
  EXPECT_EQ(signal_handlers(), handlers);
}

} // namespace
