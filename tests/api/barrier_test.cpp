// scav/barrier.h.
#include "tests/support/test_heap.h"

#include <array>

namespace {

using Store = void (*)(scav_thread *, Node **array, Node **slot, Node *value);
const std::array<Store, 6> stores{[](scav_thread *thread, Node **, Node **slot, Node *value) {
                                    scav_store(thread, slot, value_of(value));
                                  },
                                  [](scav_thread *thread, Node **, Node **slot, Node *value) {
                                    scav_barrier(thread, slot, value_of(*slot = value));
                                  },
                                  [](scav_thread *thread, Node **, Node **slot, Node *value) {
                                    scav_value expected = value_of(*slot);
                                    scav_compare_exchange(thread, slot, &expected, value_of(value));
                                  },
                                  [](scav_thread *thread, Node **, Node **slot, Node *value) {
                                    scav_exchange(thread, slot, value_of(value));
                                  },
                                  [](scav_thread *thread, Node **array, Node **slot, Node *value) {
                                    *slot = value;
                                    scav_barrier_range(thread, array,
                                                       static_cast<size_t>(slot - array) + 1);
                                  },
                                  [](scav_thread *thread, Node **array, Node **slot, Node *value) {
                                    *slot = value;
                                    scav_barrier_object(thread, array);
                                  }};

using Barriers = HeapTest;

TEST_F(Barriers, EachKeepsAYoungObjectThatOnlyAnOldOneHolds) {
  for (size_t length : {size_t{1}, size_t{100}, 100 * KiB})
    for (unsigned target_flags : {0U, unsigned{SCAV_ALLOC_NON_MOVING}}) {
      open();
      Node **array = make_array(length);
      Scope scope(thread, array);
      tenure();
      ASSERT_FALSE(scav_is_young(thread, array));
      for (Store store : stores) {
        Node *target = make_node(1, target_flags);
        void *const &watched = watch(target);
        store(thread, array, &array[length - 1], target);
        tenure();
        ASSERT_NE(watched, nullptr);
        ASSERT_EQ(array[length - 1], watched);
      }
    }
}

TEST_F(Barriers, AllAreHarmlessOutsideTheHeap) {
  open();
  static std::array<Node *, 1> in_data;
  std::array<Node *, 1> on_stack{};
  std::vector<Node *> from_malloc(1);
  for (Node **slot : {in_data.data(), on_stack.data(), from_malloc.data()})
    for (Store store : stores) {
      Node *target = make_node(1);
      store(thread, slot, slot, target);
      EXPECT_EQ(*slot, target);
    }
  EXPECT_EQ(collect(SCAV_YOUNG).dirty_cards, 0U);
}

TEST_F(Barriers, AnEmptyRangeMarksNothing) {
  open();
  Node **array = make_array(100);
  Scope scope(thread, array);
  tenure();
  scav_barrier_range(thread, array + 3, 0);
  EXPECT_EQ(collect(SCAV_YOUNG).dirty_cards, 0U);
}

TEST_F(Barriers, ExchangesReportWhatTheyFound) {
  open();
  scav_value slot = 8;
  scav_value expected = 16;
  EXPECT_FALSE(scav_compare_exchange(thread, &slot, &expected, 24));
  EXPECT_EQ(expected, 8U);
  EXPECT_TRUE(scav_compare_exchange(thread, &slot, &expected, 24));
  EXPECT_EQ(scav_exchange(thread, &slot, 32), 24U);
  EXPECT_EQ(slot, 32U);
}

TEST_F(Barriers, SetEvaluatesTheValueBeforeTheSlot) {
  open("collect_every=1,protect_evacuated");
  Node *node = make_node(1);
  Scope scope(thread, node);
  const Node *const before = node;
  SCAV_SET(thread, node, next, make_node(2));
  EXPECT_NE(node, before);
  EXPECT_EQ(node->next->value, 2);
}

TEST_F(Barriers, ThreadsPushOntoOneOldStackWithoutALock) {
  open("young_size=1m");
  constexpr long pushes = 20000;
  Node *head = make_node(0);
  Scope scope(thread, head);
  tenure();
  run_mutators(4, [&](scav_thread *self, size_t) {
    for (long i = 0; i < pushes; i++) {
      auto *node = static_cast<Node *>(scav_alloc(self, node_type));
      node->value = 1;
      scav_value expected = 0;
      while (!scav_compare_exchange(self, &head->next, &expected, value_of(node)))
        node->next = reinterpret_cast<Node *>(expected);
    }
  });
  long sum = 0;
  for (const Node *node = head; node != nullptr; node = node->next) sum += node->value;
  EXPECT_EQ(sum, 4 * pushes);
}

} // namespace
