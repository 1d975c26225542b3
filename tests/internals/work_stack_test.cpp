// The work-stealing stack: whatever is pushed comes out exactly once.
#include "tests/shim/work_stack_shim.h"
#include "tests/support/process.h"
#include "tests/support/seeded.h"

#include <gmock/gmock.h>

#include <atomic>
#include <memory>
#include <thread>

namespace {

class WorkStack : public testing::Test {
protected:
  void create(size_t count, size_t entries_each) {
    owned_.reset(stacks = shim_stacks_create(count, entries_each));
  }

  std::vector<size_t> drain(size_t owner) const {
    std::vector<size_t> numbers;
    for (size_t number = 0; shim_stack_pop(stacks, owner, &number);) numbers.push_back(number);
    return numbers;
  }

  shim_stacks *stacks = nullptr;

private:
  std::unique_ptr<shim_stacks, void (*)(shim_stacks *)> owned_{nullptr, shim_stacks_destroy};
};

TEST_F(WorkStack, IsLastInFirstOutUpToItsBoundAndCanBeFilledAgain) {
  for (size_t entries : {16U, 17U, 100U, 20000U}) {
    create(1, entries);
    for (int round = 0; round < 2; round++) {
      std::vector<size_t> pushed;
      while (shim_stack_push(stacks, 0, pushed.size())) pushed.push_back(pushed.size());
      EXPECT_LE(pushed.size(), entries);
      EXPECT_GE(pushed.size(), entries * 3 / 4);
      EXPECT_EQ(drain(0), std::vector(pushed.rbegin(), pushed.rend()));
    }
  }
}

TEST_F(WorkStack, AThiefGetsNothingUntilTheOwnerSharesAndThenGetsTheOldest) {
  create(2, 4096);
  for (size_t number = 0; number < 100; number++) shim_stack_push(stacks, 0, number);
  EXPECT_FALSE(shim_stack_steal(stacks, 1, 0));
  ASSERT_TRUE(shim_stack_share(stacks, 0));
  ASSERT_TRUE(shim_stack_steal(stacks, 1, 0));
  std::vector<size_t> stolen = drain(1);
  EXPECT_THAT(stolen, testing::Contains(0));
  EXPECT_THAT(stolen.size(), testing::AllOf(testing::Ge(25U), testing::Le(50U)));
  EXPECT_EQ(stolen.size() + drain(0).size(), 100U);
}

TEST_F(WorkStack, EntriesInThePrefetchRingCanBeShared) {
  create(2, 4096);
  for (size_t number = 0; number < 4; number++) {
    shim_stack_push(stacks, 0, number);
    shim_stack_prefetch(stacks, 0);
  }
  ASSERT_TRUE(shim_stack_share(stacks, 0));
  ASSERT_TRUE(shim_stack_steal(stacks, 1, 0));
  EXPECT_EQ(drain(1).size(), 2U);
  EXPECT_EQ(drain(0).size(), 2U);
}

TEST_F(WorkStack, AnEntryThatLingersInTheRingIsSharedBeforeADeepStack) {
  create(2, 4096);
  shim_stack_push(stacks, 0, 1000);
  shim_stack_prefetch(stacks, 0);
  shim_stack_end_loop(stacks, 0);
  for (size_t number = 0; number < 100; number++) shim_stack_push(stacks, 0, number);
  shim_stack_end_loop(stacks, 0);
  ASSERT_TRUE(shim_stack_share(stacks, 0));
  ASSERT_TRUE(shim_stack_steal(stacks, 1, 0));
  EXPECT_THAT(drain(1), testing::ElementsAre(1000));
  EXPECT_EQ(drain(0).size(), 100U);
}

// The numbers form a tree: whoever pops one pushes its children.
struct TreeWalk {
  static constexpr size_t threads = 4;
  static constexpr size_t total = scaled(1000000);
  static constexpr size_t children = 5;

  // Children that do not fit the stack are visited at once.
  void visit(size_t self, size_t number) {
    visits[number]++;
    visited.fetch_add(1, std::memory_order_relaxed);
    size_t end = std::min(children * (number + 1) + 1, total);
    for (size_t child = children * number + 1; child < end; child++)
      if (!shim_stack_push(stacks, self, child)) visit(self, child);
  }

  void work(size_t self) {
    Seeded random(self);
    if (self == 0) visit(self, 0);
    for (size_t number = 0; visited.load(std::memory_order_relaxed) < total;) {
      if (random.one_in(4)) shim_stack_prefetch(stacks, self);
      if (random.one_in(16)) shim_stack_share(stacks, self);
      if (shim_stack_pop(stacks, self, &number))
        visit(self, number);
      else if (!shim_stack_steal(stacks, self, random.below(threads)))
        std::this_thread::yield();
    }
  }

  shim_stacks *stacks;
  std::vector<unsigned char> visits = std::vector<unsigned char>(total);
  std::atomic<size_t> visited{0};
};

TEST_F(WorkStack, ThreadsThatStealFromOneAnotherSeeEachEntryOnce) {
  for (size_t entries : {16U, 4096U}) {
    create(TreeWalk::threads, entries);
    TreeWalk walk{stacks};
    std::vector<std::thread> workers(TreeWalk::threads);
    for (size_t i = 0; i < workers.size(); i++) workers[i] = std::thread(&TreeWalk::work, &walk, i);
    for (std::thread &worker : workers) worker.join();
    EXPECT_EQ(size_t(std::count(walk.visits.begin(), walk.visits.end(), 1)), TreeWalk::total);
  }
}

} // namespace
