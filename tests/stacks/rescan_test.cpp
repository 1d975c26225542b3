// scav_rescan: stacks that have not run, and frames below the watermark, cost a scavenge nothing.
#include "tests/stacks/toy_stack.h"
#include "tests/support/process.h"
#include "tests/support/seeded.h"

#include <future>
#include <thread>

namespace {

using Rescan = HeapTest;

// Threads that each hold a node in a frame and one in a scope, and block until released.
class BlockedThreads {
public:
  BlockedThreads(const TestHeap &test, size_t count, scav_rescan rescan) : test_(test) {
    for (size_t i = 0; i < count; i++) {
      std::promise<void> blocked;
      std::future<void> is_blocked = blocked.get_future();
      scav_blocking_enter(test.thread);
      threads_.emplace_back(&BlockedThreads::run, this, rescan, std::move(blocked));
      is_blocked.wait();
      scav_blocking_leave(test.thread);
    }
  }
  BlockedThreads(const BlockedThreads &) = delete;
  BlockedThreads &operator=(const BlockedThreads &) = delete;
  ~BlockedThreads() {
    scav_blocking_enter(test_.thread);
    release_.set_value();
    for (std::thread &each : threads_) each.join();
    scav_blocking_leave(test_.thread);
  }

private:
  void run(scav_rescan rescan, std::promise<void> blocked) {
    scav_thread *thread = scav_attach(test_.heap);
    ToyStack toy;
    toy.adopt(thread, rescan);
    toy.frames.push_back(static_cast<Node *>(scav_alloc(thread, test_.node_type)));
    Node *local = toy.frames[0];
    local->value = 7;
    scav_root(thread, &local);
    scav_blocking_enter(thread);
    blocked.set_value();
    released_.wait();
    scav_blocking_leave(thread);
    EXPECT_EQ(local->value, 7);
    EXPECT_EQ(toy.frames[0], local);
    scav_detach(thread);
  }

  const TestHeap &test_;
  std::promise<void> release_;
  const std::shared_future<void> released_ = release_.get_future();
  std::vector<std::thread> threads_;
};

TEST_F(Rescan, BlockedThreadsAddNothingToAScavenge) {
  open();
  const size_t count = sanitized ? 200 : 5000;
  BlockedThreads threads(*this, count, SCAV_RESCAN_IF_RUN);
  collect(SCAV_YOUNG);
  collect(SCAV_YOUNG);
  const Event &later = collect(SCAV_YOUNG);
  EXPECT_EQ(stack_slots(later), 0U);
  EXPECT_EQ(later.roots[SCAV_ROOTS_THREADS].parts, 1U);
  EXPECT_GE(stack_slots(collect(SCAV_FULL)), 2 * count);
  EXPECT_EQ(stack_slots(collect(SCAV_YOUNG)), 0U);
}

TEST_F(Rescan, ManyThreadsToScanWakeAHelperThoughLittleSurvives) {
  if (sanitized) GTEST_SKIP() << "threads are slow to start";
  open("workers=2");
  BlockedThreads threads(*this, 600, SCAV_RESCAN_IF_RUN);
  EXPECT_GE(collect(SCAV_YOUNG).helpers_woken, 1U);
  collect(SCAV_YOUNG);
  EXPECT_EQ(collect(SCAV_YOUNG).helpers_woken, 0U);
}

TEST_F(Rescan, WithoutOptingInEveryStackIsScanned) {
  open();
  BlockedThreads threads(*this, 10, SCAV_RESCAN_ALWAYS);
  tenure();
  EXPECT_EQ(stack_slots(collect(SCAV_YOUNG)), 20U);
}

TEST_F(Rescan, AMillionParkedCoroutinesAddNothingToAScavenge) {
  for (bool owned : {false, true}) {
    open("verify=false");
    const size_t count = sanitized ? 20'000 : 1'000'000;
    Node **objects = make_array(count);
    Scope scope(thread, objects);
    std::vector<Node *> slots(count);
    auto walk = [](scav_walk *each, void *slot) { scav_frame_tagged(each, slot, 1); };
    for (size_t i = 0; i < count; i++) {
      slots[i] = make_node(static_cast<long>(i));
      const scav_stack_spec spec{walk, &slots[i], SCAV_RESCAN_IF_RUN};
      scav_stack *stack = scav_stack_create(thread, &spec);
      if (owned)
        SCAV_ASSIGN(thread, objects[i], static_cast<Node *>(scav_stack_object(thread, stack)));
    }
    collect(SCAV_FULL);
    collect(SCAV_YOUNG);
    const Event &later = collect(SCAV_YOUNG);
    EXPECT_EQ(stack_slots(later), 1U);
    EXPECT_LE(later.roots[SCAV_ROOTS_THREADS].parts, 2U);
    EXPECT_EQ(later.dirty_cards, 0U);
    for (size_t i = 0; i < count; i++) ASSERT_EQ(slots[i]->value, static_cast<long>(i));
  }
}

TEST_F(Rescan, AStackIsScannedWhileWhatItHoldsCannotBecomeOld) {
  open();
  ToyStack toy;
  toy.create(thread, SCAV_RESCAN_IF_RUN);
  toy.frames = {make_node(1), make_node(2, SCAV_ALLOC_NON_MOVING)};
  ASSERT_TRUE(scav_pin(thread, toy.frames[0]));
  for (int i = 0; i < 20; i++) EXPECT_EQ(stack_slots(collect(SCAV_YOUNG)), 2U);
  scav_unpin(thread, toy.frames[0]);
  collect(SCAV_YOUNG);
  EXPECT_EQ(stack_slots(collect(SCAV_YOUNG)), 0U);
  EXPECT_EQ(toy.frames[0]->value + toy.frames[1]->value, 3);
}

TEST_F(Rescan, RunningOrTouchingAStackHasItScannedAgain) {
  open();
  ToyStack toy;
  toy.create(thread, SCAV_RESCAN_IF_RUN);
  for (bool runs : {false, true}) {
    tenure();
    Node *young = make_node(1);
    scav_stack *own = runs ? scav_stack_switch(thread, toy.stack) : nullptr;
    toy.frames = {young};
    if (runs) {
      scav_stack_switch(thread, own);
    } else {
      EXPECT_DEATH(collect(SCAV_YOUNG), "missed scav_stack_touch");
      scav_stack_touch(thread, toy.stack);
    }
    EXPECT_EQ(collect(SCAV_YOUNG).survived_bytes, node_bytes);
    EXPECT_NE(toy.frames[0], young);
  }
}

TEST_F(Rescan, AFrameOfAnySizeIsScannedUntilItHoldsNothingYoung) {
  // Around the size of the visitor's batch, and of a range that is queued whole.
  for (size_t count : {1U, 63U, 64U, 65U, 128U, 1000U}) {
    open();
    std::vector<Node *> slots(count);
    auto walk = [](scav_walk *each, void *data) {
      auto *frame = static_cast<std::vector<Node *> *>(data);
      if (scav_frame_begin(each, 0)) scav_frame_tagged(each, frame->data(), frame->size());
    };
    const scav_stack_spec spec{walk, &slots, SCAV_RESCAN_ABOVE_WATERMARK};
    scav_stack *stack = scav_stack_create(thread, &spec);
    for (Node *&slot : slots) slot = make_node(1);
    EXPECT_EQ(collect(SCAV_YOUNG).survived_bytes, count * node_bytes);
    EXPECT_EQ(collect(SCAV_YOUNG).promoted_bytes, count * node_bytes);
    EXPECT_EQ(stack_slots(collect(SCAV_YOUNG)), 0U);
    scav_stack_touch(thread, stack);
    EXPECT_EQ(stack_slots(collect(SCAV_YOUNG)), count);
    EXPECT_EQ(stack_slots(collect(SCAV_YOUNG)), 0U);
  }
}

TEST_F(Rescan, AllocatingWhileRecursingEverDeeperIsLinear) {
  open("verify=false");
  ToyStack toy;
  toy.adopt(thread, SCAV_RESCAN_ABOVE_WATERMARK);
  const long depth = 100'000;
  uint64_t slots = 0;
  for (long i = 0; i < depth; i++) {
    toy.frames.push_back(make_node(i));
    if (i % 500 == 0) slots += stack_slots(collect(SCAV_YOUNG));
  }
  EXPECT_LE(slots, 2.1 * depth);
  for (long i = 0; i < depth; i++) ASSERT_EQ(toy.frames[static_cast<size_t>(i)]->value, i);
}

TEST_F(Rescan, ReturningLowersTheWatermark) {
  open();
  ToyStack toy;
  toy.adopt(thread, SCAV_RESCAN_ABOVE_WATERMARK);
  for (long i = 0; i < 100; i++) toy.frames.push_back(make_node(i));
  tenure();
  EXPECT_EQ(stack_slots(collect(SCAV_YOUNG)), 1U);
  toy.frames[90] = make_node(-1);
  EXPECT_DEATH(collect(SCAV_YOUNG), "missed scav_stack_return_to");
  scav_stack_return_to(toy.stack, 90);
  EXPECT_EQ(stack_slots(collect(SCAV_YOUNG)), 10U);
  EXPECT_EQ(toy.frames[90]->value, -1);
}

TEST_F(Rescan, RandomCallsAndReturnsLoseNothing) {
  open("max_age=3");
  ToyStack toy;
  toy.adopt(thread, SCAV_RESCAN_ABOVE_WATERMARK);
  std::vector<long> expected;
  Seeded random(4);
  for (long step = 0; step < 5000; step++) {
    const size_t choice = random.below(100);
    if (choice < 70 || expected.empty()) {
      toy.frames.push_back(make_node(step, choice == 0 ? SCAV_ALLOC_NON_MOVING : 0));
      expected.push_back(step);
    } else if (choice < 85) {
      expected.resize(expected.size() - random.below(std::min<size_t>(expected.size(), 8)));
      toy.return_to(expected.size() - 1);
      toy.frames.back() = make_node(expected.back() = step);
    } else {
      collect(choice == 99 ? SCAV_FULL : SCAV_YOUNG);
      for (size_t i = 0; i < expected.size(); i++) ASSERT_EQ(toy.frames[i]->value, expected[i]);
    }
  }
}

} // namespace
