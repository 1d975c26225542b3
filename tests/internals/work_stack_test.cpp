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

// The numbers form a tree: whoever pops one pushes its children.
TEST_F(WorkStack, ThreadsThatStealFromOneAnotherSeeEachEntryOnce) {
  constexpr size_t threads = 4;
  constexpr size_t total = scaled(1000000);
  constexpr size_t children = 5;
  for (size_t entries : {16U, 4096U}) {
    create(threads, entries);
    std::vector<unsigned char> visits(total);
    std::atomic<size_t> visited{0};
    auto work = [&](size_t self) {
      Seeded random(self);
      std::vector<size_t> set_aside(self == 0 ? 1 : 0);
      while (visited.load(std::memory_order_relaxed) < total) {
        size_t number = 0;
        if (!set_aside.empty()) {
          number = set_aside.back();
          set_aside.pop_back();
        } else if (!shim_stack_pop(stacks, self, &number)) {
          if (!shim_stack_steal(stacks, self, random.below(threads))) std::this_thread::yield();
          continue;
        }
        visits[number]++;
        visited.fetch_add(1, std::memory_order_relaxed);
        for (size_t child = children * number + 1;
             child <= children * (number + 1) && child < total; child++)
          if (!shim_stack_push(stacks, self, child)) set_aside.push_back(child);
        if (random.one_in(4)) shim_stack_prefetch(stacks, self);
        if (random.one_in(16)) shim_stack_share(stacks, self);
      }
    };
    std::vector<std::thread> workers(threads);
    for (size_t i = 0; i < threads; i++) workers[i] = std::thread(work, i);
    for (std::thread &worker : workers) worker.join();
    EXPECT_EQ(size_t(std::count(visits.begin(), visits.end(), 1)), total);
  }
}

} // namespace
