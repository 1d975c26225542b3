// A small run, repeated with the Nth promotion or the Nth commit failing, for every N.
#include "tests/shim/faults_shim.h"
#include "tests/support/seeded.h"
#include "tests/support/test_heap.h"

namespace {

// The heap holds a table of arrays that refer to one another; the model holds their indexes.
class InjectedFailures : public HeapTest,
                         public testing::WithParamInterface<std::tuple<int, bool>> {
protected:
  void for_every_failure(uint64_t fault_plan::*nth, size_t big_length, uint64_t at_least) {
    auto [workers, keep_failing] = GetParam();
    fault_plan plan{};
    plan.keep_failing = keep_failing;
    do {
      SCOPED_TRACE(++(plan.*nth));
      open("limit=32m,max_age=1,wake_all,workers=" + std::to_string(workers));
      run(plan, big_length);
    } while (failures > 0 && !HasFailure());
    EXPECT_GT(plan.*nth, at_least);
  }

  uint64_t failures = 0;

private:
  static constexpr size_t count = 24;
  struct Record {
    size_t length = 0; // 0 if its allocation failed.
    size_t first = 0;
    size_t last = 0;
  };

  void run(const fault_plan &plan, size_t big_length) {
    table_.assign(count, nullptr);
    model_.assign(count, {});
    ASSERT_TRUE(scav_globals_add(thread, table_.data(), count));
    heap_inject_faults(heap, plan);
    Seeded random(1);
    for (size_t i = 0; i < count; i++) {
      size_t length = i % 4 == 0 ? big_length : 2 + random.below(30);
      table_[i] = static_cast<void **>(
          scav_alloc_with(thread, array_type, length, i % 8 == 3 ? SCAV_ALLOC_NON_MOVING : 0));
      model_[i] = {table_[i] != nullptr ? length : 0, i, i};
      link(i, random.below(i + 1), i);
      link(random.below(i + 1), i, random.below(i + 1));
      if (i % 6 == 5) collect_and_compare(i == 17 ? SCAV_FULL : SCAV_YOUNG);
    }
    failures = heap_injected_failures(heap);
    heap_inject_faults(heap, {});
    collect_and_compare(SCAV_YOUNG);
    collect_and_compare(SCAV_FULL);
    EXPECT_TRUE(is_list(make_list(100), 100));
  }

  void link(size_t from, size_t first, size_t last) {
    Record &record = model_[from];
    if (record.length == 0) return;
    record.first = first;
    record.last = last;
    SCAV_ASSIGN(thread, table_[from][0], table_[first]);
    SCAV_ASSIGN(thread, table_[from][record.length - 1], table_[last]);
  }

  void collect_and_compare(scav_collection_kind kind) {
    collect(kind);
    for (size_t i = 0; i < count; i++) {
      const Record &record = model_[i];
      if (record.length == 0) continue;
      ASSERT_EQ(scav_length(table_[i]), record.length);
      ASSERT_EQ(table_[i][0], table_[record.first]);
      ASSERT_EQ(table_[i][record.length - 1], table_[record.last]);
    }
  }

  std::vector<void **> table_;
  std::vector<Record> model_;
};

INSTANTIATE_TEST_SUITE_P(, InjectedFailures,
                         testing::Combine(testing::Values(1, 3), testing::Bool()),
                         [](const auto &setting) {
                           return "Workers" + std::to_string(std::get<0>(setting.param)) +
                                  (std::get<1>(setting.param) ? "FromThenOn" : "Once");
                         });

TEST_P(InjectedFailures, OfEveryPromotionLoseNothing) {
  for_every_failure(&fault_plan::fail_promotion, 1000, 15);
}

TEST_P(InjectedFailures, OfEveryCommitLoseNothing) {
  for_every_failure(&fault_plan::fail_commit, 40000, 4);
}

using PromotionFailure = HeapTest;

TEST_F(PromotionFailure, LeavesObjectsInPlaceAndBringsAFullCollection) {
  for (const char *options : {"workers=1", "workers=3,wake_all,work_stack_entries=16"})
    for (uint64_t nth : {1U, 2U, 500U, 4095U}) {
      open(options);
      Node *tree = make_tree(12);
      Scope scope(thread, tree);
      fault_plan plan{};
      plan.fail_promotion = nth;
      plan.keep_failing = true;
      heap_inject_faults(heap, plan);
      collect(SCAV_YOUNG);
      ASSERT_EQ(events.size(), 2U);
      EXPECT_TRUE(events[0].promotion_failed);
      EXPECT_EQ(events[0].stayed_bytes, (4096 - nth) * node_bytes);
      EXPECT_EQ(events[1].kind, SCAV_FULL);
      EXPECT_EQ(events[1].cause, SCAV_CAUSE_PROMOTION_FAILURE);
      EXPECT_TRUE(is_tree(tree, 12));
    }
}

} // namespace
