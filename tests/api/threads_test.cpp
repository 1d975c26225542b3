// scav/thread.h, and heaps that share a process.
#include "tests/support/process.h"
#include "tests/support/rendezvous.h"
#include "tests/support/test_heap.h"

#include <atomic>
#include <future>
#include <thread>
#include <unistd.h>

namespace {

using Threads = HeapTest;

TEST_F(Threads, AttachmentsNest) {
  open();
  EXPECT_EQ(scav_attach(heap), thread);
  scav_detach(thread);
  EXPECT_EQ(scav_current_thread(heap), thread);
  EXPECT_EQ(std::async([&] { return scav_current_thread(heap); }).get(), nullptr);
  scav_detach(thread);
  EXPECT_EQ(scav_current_thread(heap), nullptr);
}

TEST_F(Threads, DetachingOrExitingDropsAThreadsScopes) {
  open();
  for (bool detaches : {true, false}) {
    Node *local = make_node(1);
    void *const &watched = watch(local);
    std::thread([&] {
      scav_thread *self = scav_attach(heap);
      scav_root(self, &local);
      if (detaches) scav_detach(self);
    }).join();
    collect(SCAV_YOUNG);
    EXPECT_EQ(watched, nullptr);
  }
}

TEST_F(Threads, AThreadMayExitInsideARegion) {
  open();
  for (auto *enter : {scav_blocking_enter, scav_no_collect_enter}) {
    std::thread([&] { enter(scav_attach(heap)); }).join();
    EXPECT_TRUE(scav_collect(thread, SCAV_YOUNG));
  }
}

TEST_F(Threads, ACollectionWaitsForAPollAndUpdatesThatThreadsRoots) {
  open();
  std::atomic<bool> running{false};
  run_mutators(2, [&](scav_thread *self, size_t number) {
    if (number == 0) {
      wait_until([&] { return running.load(); });
      scav_collect(self, SCAV_YOUNG);
      return;
    }
    void *object = scav_alloc(self, node_type);
    const void *const before = object;
    Scope scope(self, object);
    running = true;
    wait_until([&] { return scav_stop_pending(self); });
    EXPECT_EQ(usage().young_collections, 0U);
    scav_poll(self);
    EXPECT_EQ(usage().young_collections, 1U);
    EXPECT_NE(object, before);
  });
}

TEST_F(Threads, CollectionsRunUntilTheOutermostBlockingRegionEnds) {
  open();
  Node *list = make_list(10);
  const Node *const before = list;
  Scope scope(thread, list);
  scav_blocking_enter(thread);
  scav_blocking_enter(thread);
  scav_blocking_leave(thread);
  std::thread([&] { scav_collect(scav_attach(heap), SCAV_YOUNG); }).join();
  scav_blocking_leave(thread);
  EXPECT_NE(list, before);
  EXPECT_TRUE(is_list(list, 10));
}

TEST_F(Threads, AttachingAndLeavingABlockingRegionWaitForThePause) {
  open("verify=false");
  std::atomic<int> arrived{0};
  std::atomic<pid_t> ids[2] = {};
  std::atomic<bool> paused{false};
  std::atomic<int> resumed{0};
  int resumed_in_pause = -1;
  add_roots({}, [&](scav_visitor *, size_t) {
    paused = true;
    for (const auto &id : ids) wait_until([&] { return id != 0 && thread_is_asleep(id); });
    resumed_in_pause = resumed;
  });
  auto mutator = [&](bool blocks) {
    scav_thread *self = blocks ? scav_attach(heap) : nullptr;
    if (blocks) scav_blocking_enter(self);
    arrived++;
    wait_until([&] { return paused.load(); });
    ids[blocks ? 0 : 1] = gettid();
    if (blocks) scav_blocking_leave(self);
    if (!blocks) scav_attach(heap);
    resumed++;
  };
  std::thread leaver(mutator, true);
  std::thread joiner(mutator, false);
  wait_until([&] { return arrived == 2; });
  collect(SCAV_YOUNG);
  leaver.join();
  joiner.join();
  EXPECT_EQ(resumed_in_pause, 0);
}

TEST_F(Threads, ANoCollectRegionUsesMemoryUpToTheLimitAndThenFails) {
  open("limit=16m");
  scav_no_collect_enter(thread);
  scav_no_collect_enter(thread);
  scav_no_collect_leave(thread);
  EXPECT_FALSE(scav_collect(thread, SCAV_FULL));
  size_t bytes = 0;
  while (scav_alloc(thread, node_type) != nullptr) bytes += node_bytes;
  EXPECT_GT(bytes, 12 * MiB);
  EXPECT_LE(usage().committed, 16 * MiB);
  EXPECT_THAT(events, testing::IsEmpty());
  scav_no_collect_leave(thread);
  EXPECT_NE(scav_alloc(thread, node_type), nullptr);
}

TEST_F(Threads, OthersWaitForANoCollectRegionToEnd) {
  open();
  std::atomic<int> step{0};
  run_mutators(2, [&](scav_thread *self, size_t number) {
    if (number == 0) {
      wait_until([&] { return step == 1; });
      EXPECT_TRUE(scav_collect(self, SCAV_YOUNG));
      EXPECT_EQ(step, 2);
      return;
    }
    scav_no_collect_enter(self);
    step = 1;
    wait_until([&] { return scav_stop_pending(self); });
    for (int i = 0; i < 2000; i++) {
      scav_poll(self);
      EXPECT_NE(scav_alloc_array(self, bytes_type, KiB), nullptr);
    }
    EXPECT_EQ(usage().young_collections, 0U);
    step = 2;
    scav_no_collect_leave(self);
  });
}

TEST_F(Threads, OverlappingNoCollectRegionsDoNotStarveCollections) {
  open("limit=32m,young_size=1m,verify=false");
  run_mutators(4, [&](scav_thread *self, size_t) {
    for (size_t made = 0; made < 32 * MiB; made += 4 * KiB) {
      scav_no_collect_enter(self);
      void *bytes = scav_alloc_array(self, bytes_type, 4 * KiB);
      scav_no_collect_leave(self);
      ASSERT_NE(bytes, nullptr);
    }
  });
  EXPECT_GT(events.size(), 4U);
}

TEST_F(Threads, ManyBlockedThreadsCostAScavengeNoMoreThanTheirRoots) {
  open("verify=false");
  constexpr size_t count = scaled(2000);
  std::atomic<size_t> blocked{0};
  std::promise<void> collected;
  std::shared_future<void> done = collected.get_future();
  run_mutators(count + 1, [&](scav_thread *self, size_t number) {
    void *object = scav_alloc(self, node_type);
    Scope scope(self, object);
    scav_blocking_enter(self);
    blocked++;
    if (number == count) wait_until([&] { return blocked == count + 1; });
    if (number != count) done.wait();
    scav_blocking_leave(self);
    if (number != count) return;
    scav_collect(self, SCAV_YOUNG);
    EXPECT_LE(events.back().roots[SCAV_ROOTS_THREADS].slots, count + 1);
    collected.set_value();
  });
}

TEST_F(Threads, MisuseIsNamed) {
  open();
  EXPECT_DEATH(scav_blocking_leave(thread), "scav_blocking_leave");
  EXPECT_DEATH(scav_no_collect_leave(thread), "scav_no_collect_leave");
  EXPECT_DEATH((scav_blocking_enter(thread), scav_collect(thread, SCAV_YOUNG)), "blocking region");
}

TEST(Heaps, ShareNothing) {
  TestHeap first("");
  TestHeap second("");
  EXPECT_NE(first.thread, second.thread);
  Node *foreign = second.make_node(2);
  Node *node = first.make_node(1);
  Scope scope(first.thread, node);
  node->next = foreign;
  first.collect(SCAV_FULL);
  EXPECT_EQ(node->next, foreign);
  EXPECT_EQ(first.space_of(foreign), SCAV_OUTSIDE_HEAP);
  EXPECT_EQ(second.usage().full_collections, 0U);
  second.close();
  EXPECT_EQ(scav_current_thread(first.heap), first.thread);
}

TEST(Heaps, LeaveNoThreadsOrMemoryBehind) {
  auto use_a_heap = [] {
    TestHeap used("workers=4,wake_all");
    Node *list = used.make_list(10000);
    Scope scope(used.thread, list);
    used.collect(SCAV_YOUNG);
    used.collect(SCAV_FULL);
  };
  for (int i = 0; i < 10; i++) use_a_heap(); // The C library keeps some stacks and arenas.
  size_t threads = process_threads();
  size_t resident = resident_bytes();
  for (size_t i = 0; i < scaled(200); i++) use_a_heap();
  // A joined thread may still be counted for a moment.
  wait_until([&] { return process_threads() <= threads; });
  if (!sanitized) {
    EXPECT_LT(resident_bytes(), resident + 2 * MiB);
  }
}

} // namespace
