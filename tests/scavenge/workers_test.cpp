// How workers share a collection of either kind.
#include "tests/shim/faults_shim.h"
#include "tests/support/process.h"
#include "tests/support/test_heap.h"

#include <algorithm>

namespace {

class Workers : public BothKindsTest {
protected:
  void delay_one_in(uint32_t points) {
    fault_plan plan{};
    plan.delay_one_in = points;
    plan.delays_sleep = true;
    heap_inject_faults(heap, plan);
  }

  // Scheduling decides what one pause shows, so this goes on until one does.
  void repeat_until(const std::function<void()> &build,
                    const std::function<bool(const Event &)> &shows) {
    do build();
    while (!shows(collect(GetParam())) && !HasFailure());
    RecordProperty("pauses", int(events.size()));
  }
};
INSTANTIATE_FOR_BOTH_KINDS(Workers);

bool is_shared(const Event &event) {
  uint64_t objects = event.total(&scav_worker_figures::objects);
  return std::count_if(event.per_worker.begin(), event.per_worker.end(),
                       [&](const auto &worker) { return worker.objects > objects / 16; }) > 1;
}

TEST_P(Workers, ALongListNeedsNoRecursionNoStackAndNoHelper) {
  open("limit=2g,young_size=1g,workers=4,work_stack_entries=16,verify=false");
  constexpr size_t length = scaled(10'000'000);
  Node *list = make_list(length);
  Scope scope(thread, list);
  const Event &event = collect(GetParam());
  EXPECT_EQ(event.total(&scav_worker_figures::objects), length);
  EXPECT_EQ(event.total(&scav_worker_figures::overflows), 0U);
  EXPECT_EQ(event.total(&scav_worker_figures::steals), 0U);
  EXPECT_THAT(event.per_worker,
              testing::Contains(testing::Field(&scav_worker_figures::objects, length)));
  EXPECT_TRUE(GetParam() == SCAV_FULL || event.helpers_woken == 0); // They help a list to slide.
  EXPECT_TRUE(is_list(list, length));
}

TEST_P(Workers, ShareSeveralLongLists) {
  open("young_size=64m,workers=2,verify=false");
  constexpr size_t length = 50000;
  Node **lists = nullptr;
  Scope scope(thread, lists);
  auto build = [&] {
    lists = make_array(8);
    for (size_t i = 0; i < 8; i++) SCAV_ASSIGN(thread, lists[i], make_list(length));
  };
  repeat_until(build, is_shared);
  for (size_t i = 0; i < 8; i++) EXPECT_TRUE(is_list(lists[i], length));
}

TEST_P(Workers, ShareOneBigArray) {
  open("young_size=64m,workers=2,verify=false");
  constexpr size_t length = 300000;
  Node **array = nullptr;
  Scope scope(thread, array);
  auto build = [&] {
    array = make_array(length);
    for (size_t i = 0; i < length; i++) SCAV_ASSIGN(thread, array[i], make_node(long(i)));
  };
  repeat_until(build, is_shared);
  for (size_t i = 0; i < length; i++) ASSERT_EQ(array[i]->value, long(i));
}

TEST_P(Workers, StayAsleepForATinyLiveSet) {
  open("workers=16");
  Node *list = make_list(100);
  Scope scope(thread, list);
  for (int i = 0; i < 10; i++) EXPECT_EQ(collect(GetParam()).helpers_woken, 0U);
  EXPECT_EQ(events.back().parallel_ns, 0U);
}

TEST_P(Workers, TheParallelPartLiesWithinEachPause) {
  open("workers=2,wake_all");
  Node *tree = make_tree(10);
  Scope scope(thread, tree);
  for (int i = 0; i < 10; i++) {
    const Event &event = collect(GetParam());
    EXPECT_GT(event.parallel_ns, 0U);
    EXPECT_LE(event.parallel_ns, event.pause_ns);
  }
}

TEST_P(Workers, FinishWhenTheirStacksOverflow) {
  for (const char *workers : {"workers=1", "workers=3,wake_all"}) {
    open(std::string("young_size=32m,work_stack_entries=16,") + workers);
    constexpr size_t width = 100;
    Node **rows = make_array(width);
    Node **row = nullptr;
    Scope scope(thread, rows, row);
    for (size_t i = 0; i < width; i++) {
      row = make_array(width);
      scav_store(thread, &rows[i], value_of(row));
      for (size_t j = 0; j < width; j++) SCAV_ASSIGN(thread, row[j], make_tree(3));
    }
    const Event &event = collect(GetParam());
    EXPECT_GT(event.total(&scav_worker_figures::overflows), 0U);
    EXPECT_EQ(event.total(&scav_worker_figures::objects), 1 + width + 7 * width * width);
    for (size_t i = 0; i < width * width; i++)
      ASSERT_TRUE(is_tree(reinterpret_cast<Node **>(rows[i / width])[i % width], 3));
  }
}

// Every part of the callback leads to the same objects, in the same order.
TEST_P(Workers, ThatRaceForAnObjectAgreeOnOneCopy) {
  open("workers=4,wake_all");
  delay_one_in(8);
  constexpr size_t count = 2000;
  std::vector<std::vector<Node *>> tables(4, std::vector<Node *>(count));
  scav_root_callback callback{};
  callback.parts = tables.size();
  add_roots(callback, [&](scav_visitor *visitor, size_t part) {
    scav_visit_range(visitor, tables[part].data(), count);
  });
  auto build = [&] {
    for (size_t i = 0; i < count; i++) {
      Node *list = make_list(2);
      for (auto &table : tables) table[i] = list;
    }
  };
  repeat_until(build, [&](const Event &event) {
    for (const auto &table : tables) EXPECT_TRUE(table == tables[0]);
    for (const Node *list : tables[0]) EXPECT_TRUE(is_list(list, 2));
    return GetParam() == SCAV_FULL ? is_shared(event)
                                   : event.total(&scav_worker_figures::lost_claims) > 0;
  });
}

} // namespace
