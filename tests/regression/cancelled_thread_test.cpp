// A thread that is cancelled inside a call of Scav's must not take a lock with it.
#include "tests/support/test_heap.h"

#include <pthread.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace {

// AddressSanitizer does not notice that cancelling unwinds frames, and leaves their guards behind.
struct StackCleaner {
#ifdef __SANITIZE_ADDRESS__
  ~StackCleaner() {
    constexpr size_t reach = 16 * KiB;
    __asan_unpoison_memory_region(static_cast<char *>(__builtin_frame_address(0)) - reach,
                                  reach + KiB);
  }
#endif
};

class CancelledThread : public HeapTest {
protected:
  // Runs `body` on a new attached thread, which ends at its first cancellation point.
  void run_cancelled(const std::function<void(scav_thread *)> &body) const {
    std::function<void()> whole = [&] {
      scav_thread *self = scav_attach(heap);
      pthread_cancel(pthread_self());
      body(self);
      pthread_testcancel();
    };
    auto start = [](void *function) -> void * {
      [[maybe_unused]] StackCleaner cleaner;
      (*static_cast<std::function<void()> *>(function))();
      return nullptr;
    };
    pthread_t id{};
    void *result = nullptr;
    scav_blocking_enter(thread);
    if (pthread_create(&id, nullptr, start, &whole) == 0) pthread_join(id, &result);
    scav_blocking_leave(thread);
    ASSERT_EQ(result, PTHREAD_CANCELED);
  }
};

TEST_F(CancelledThread, StopsAwaitingDeliveries) {
  open();
  run_cancelled(scav_await_delivery);
  ASSERT_TRUE(scav_finalizer_add(thread, make_node(7), nullptr));
  collect(SCAV_YOUNG);
  scav_delivery delivery{};
  ASSERT_TRUE(scav_next_delivery(thread, &delivery));
  EXPECT_EQ(static_cast<Node *>(delivery.object)->value, 7);
}

// liburcu grows a large table with threads of its own, and joins them.
TEST_F(CancelledThread, FinishesGrowingATable) {
  constexpr size_t count = 40000;
  open();
  size_t freed = 0;
  scav_tags_on_freed(
      thread, [](uint64_t, void *total) { ++*static_cast<size_t *>(total); }, &freed);
  collect(SCAV_YOUNG);
  run_cancelled([&](scav_thread *self) {
    for (size_t i = 1; i <= count; i++) scav_tag_set(self, scav_alloc(self, node_type), i);
  });
  collect(SCAV_FULL);
  scav_tags_flush(thread);
  EXPECT_EQ(freed, count);
}

// That reads the machine's topology from files.
TEST_F(CancelledThread, FinishesTheFirstCollection) {
  open();
  run_cancelled([](scav_thread *self) { scav_collect(self, SCAV_YOUNG); });
  collect(SCAV_YOUNG);
  EXPECT_EQ(usage().young_collections, 2U);
}

} // namespace
