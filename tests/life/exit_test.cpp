// Programs call exit from signal handlers, unsafe as that is. Completing the outputs must not hang.
#include "tests/support/failing_malloc.h"
#include "tests/support/rendezvous.h"
#include "tests/support/test_heap.h"

#include <fcntl.h>
#include <fstream>
#include <thread>
#include <unistd.h>

namespace {

class Exit : public HeapTest {
protected:
  ~Exit() override { unlink(file.c_str()); }

  std::string written() const {
    std::string text;
    std::getline(std::ifstream(file), text, '\0');
    return text;
  }

  std::string file = testing::TempDir() + "scav-exit-" + std::to_string(getpid());
};

// The log is a full pipe, in which another thread sleeps with the log's lock. The profile, which is
// free, is still completed.
TEST_F(Exit, DoesNotWaitForEverForAThreadThatIsStuckInAnOutput) {
  SKIP_IF_SANITIZED();
  auto exit_beside_a_stuck_writer = [&] {
    int ends[2];
    ASSERT_EQ(pipe2(ends, O_NONBLOCK), 0);
    open("workers=1,profile_interval=1,profile=" + file + ",log=/proc/self/fd/" +
         std::to_string(ends[1]));
    make_node(0);
    while (write(ends[1], "\n", 1) == 1) continue;
    scav_blocking_enter(thread);
    std::atomic<pid_t> writer{0};
    std::thread([&] {
      scav_thread *self = scav_attach(heap);
      writer = gettid();
      scav_collect(self, SCAV_YOUNG);
    }).detach();
    // Once its pause is counted, nothing but the pipe can put it to sleep.
    wait_until([&] { return usage().young_collections == 1 && thread_is_asleep(writer); });
    // NOLINTNEXTLINE(bugprone-signal-handler): the subject of the test.
    (void)signal(SIGTERM, [](int number) { exit(number); });
    (void)raise(SIGTERM);
  };
  GTEST_FLAG_SET(death_test_style, "fast"); // So that the child has this name for the file.
  EXPECT_EXIT(exit_beside_a_stuck_writer(), testing::ExitedWithCode(SIGTERM), "");
  EXPECT_THAT(written(), testing::HasSubstr("Node;[new] 32"));
}

// The signal may have interrupted malloc.
TEST_F(Exit, CompletingTheProfileNeedsNoMalloc) {
  SKIP_IF_MALLOC_CANNOT_FAIL();
  open("profile_interval=1,profile=" + file);
  make_node(0);
  bool closed = false;
  EXPECT_EQ(with_malloc_budget(0, [&] { closed = scav_outputs_close(heap, nullptr); }), 0U);
  EXPECT_TRUE(closed);
  EXPECT_THAT(written(), testing::ContainsRegex("make_node[^;]*;Node;\\[new\\] 32"));
}

} // namespace
