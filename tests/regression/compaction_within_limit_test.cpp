// Moving young objects out of a huge page that a pin holds takes memory and gives none back.
#include "tests/support/test_heap.h"

#include <utility>

namespace {

class CompactionWithinLimit : public HeapTest {
protected:
  void SetUp() override { open("limit=128m"); }

  // Adds to the list without collecting, and pins a node in every huge page.
  void add_pinned_young(Node *&list, size_t length) const {
    for (size_t i = 0; i < length; i++) {
      Node *node = make_node(static_cast<long>(i), SCAV_ALLOC_NO_COLLECT);
      node->next = list;
      list = node;
      if (i % (2 * MiB / node_bytes) == 0) scav_pin(thread, node);
    }
  }

  void expect_full_collection_within_limit() {
    constexpr size_t length = 44 * MiB / node_bytes;
    Node *list = nullptr;
    Scope scope(thread, list);
    add_pinned_young(list, length);
    EXPECT_LE(collect(SCAV_FULL).after.committed, usage().limit);
    EXPECT_TRUE(is_list(list, length));
  }
};

TEST_F(CompactionWithinLimit, CountsTheHolesOfNonMovingSpace) {
  constexpr size_t count = 72;
  Node **kept = make_array(count);
  Scope scope(thread, kept);
  for (size_t i = 0; i < count; i++) {
    unsigned char *bytes = make_bytes(MiB, SCAV_ALLOC_NO_COLLECT);
    if (i % 2 == 1) scav_store(thread, &kept[i], value_of(bytes));
  }
  expect_full_collection_within_limit();
}

TEST_F(CompactionWithinLimit, CountsTheGapsOfOldSpace) {
  Node *list = make_list(68 * MiB / node_bytes);
  Scope scope(thread, list);
  collect(SCAV_FULL);
  for (Node *node = list, *next = nullptr; node != nullptr; node = next) {
    next = std::exchange(node->next, nullptr);
    if (node->value % long{MiB / node_bytes} == 0) scav_pin(thread, node);
  }
  expect_full_collection_within_limit();
}

} // namespace
