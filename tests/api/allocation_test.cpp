// scav/alloc.h, and the sizes and places of objects.
#include "tests/support/process.h"
#include "tests/support/test_heap.h"

#include <algorithm>
#include <cstring>

namespace {

using Allocation = HeapTest;

bool is_zeroed(const unsigned char *bytes, size_t size) {
  return std::all_of(bytes, bytes + size, [](unsigned char byte) { return byte == 0; });
}

TEST(Embedding, NeedsNoMoreCeremonyThanThis) {
  struct pair {
    pair *next;
    long value;
  };
  scav_heap *heap = scav_heap_create(nullptr, nullptr);
  ASSERT_NE(heap, nullptr);
  scav_type pair_type = SCAV_STRUCT_TYPE(heap, pair, next);
  scav_thread *thread = scav_attach(heap);

  pair *list = nullptr;
  scav_scope scope = SCAV_ROOTS(thread, list);
  long length = 0;
  for (; scav_heap_usage(heap).young_collections < 2; length++) {
    auto *head = static_cast<pair *>(scav_alloc(thread, pair_type));
    head->value = length;
    SCAV_SET(thread, head, next, list);
    list = head;
  }
  for (; list != nullptr && list->value == length - 1; list = list->next) length--;
  EXPECT_EQ(length, 0);
  scav_scope_leave(thread, scope);
  scav_heap_destroy(heap);
}

TEST_F(Allocation, ReusedMemoryIsZeroed) {
  open("limit=8m");
  for (unsigned flags : {0U, unsigned{SCAV_ALLOC_NON_MOVING}})
    for (size_t size : {size_t{1}, size_t{24}, size_t{1000}, 20 * KiB, 300 * KiB}) {
      for (size_t made = 0; made < scaled(16 * MiB); made += size + 512) {
        unsigned char *bytes = make_bytes(size, flags);
        ASSERT_TRUE(is_zeroed(bytes, size)) << size << " bytes";
        std::memset(bytes, 0xa5, size);
      }
      collect(SCAV_YOUNG);
    }
}

TEST_F(Allocation, EveryLengthKeepsItsContentsAndSize) {
  open();
  constexpr size_t lengths = 1200;
  Node **all = make_array(lengths);
  Scope scope(thread, all);
  for (size_t length = 0; length < lengths; length++) {
    void *bytes = scav_alloc_array(thread, bytes_type, length);
    std::memset(bytes, static_cast<int>(length), length);
    scav_store(thread, &all[length], value_of(bytes));
  }
  for (scav_collection_kind kind : {SCAV_YOUNG, SCAV_FULL}) {
    collect(kind);
    for (size_t length = 0; length < lengths; length++) {
      ASSERT_EQ(scav_length(all[length]), length);
      ASSERT_EQ(scav_size_of(thread, all[length]), 16 + std::max<size_t>(8, (length + 7) / 8 * 8));
      ASSERT_EQ(std::string(reinterpret_cast<char *>(all[length]), length),
                std::string(length, static_cast<char>(length)));
    }
  }
}

TEST_F(Allocation, AStructCostsOneWordOfHeader) {
  open();
  EXPECT_EQ(scav_size_of(thread, make_node(1)), sizeof(Node) + 8);
  scav_type empty = scav_struct_type(heap, "empty", 0, 1, nullptr, 0);
  EXPECT_EQ(scav_size_of(thread, scav_alloc(thread, empty)), 16U);
}

TEST_F(Allocation, TheFastHalvesNeverCollect) {
  open();
  make_node(0);
  size_t made = 0;
  while (scav_try_alloc(thread, node_type) != nullptr) made++;
  EXPECT_GT(made, 0U);
  EXPECT_EQ(scav_try_alloc_array(thread, array_type, 8), nullptr);
  EXPECT_THAT(events, testing::IsEmpty());

  make_node(0);
  EXPECT_NE(scav_try_alloc_array(thread, array_type, 8), nullptr);
  EXPECT_EQ(scav_try_alloc_array(thread, array_type, SIZE_MAX), nullptr);
  EXPECT_EQ(scav_try_alloc(thread, scav_type{}), nullptr);
}

TEST_F(Allocation, ImpossibleLengthsGiveNullAndLeaveTheHeapUsable) {
  open("limit=16m");
  Node *list = make_list(100);
  Scope scope(thread, list);
  for (size_t length : {17 * MiB, SIZE_MAX, SIZE_MAX / 8, SIZE_MAX / 8 + 2, size_t{1} << 60}) {
    EXPECT_EQ(scav_alloc_array(thread, array_type, length), nullptr) << length;
    EXPECT_EQ(scav_alloc_array(thread, bytes_type, length), nullptr) << length;
  }
  EXPECT_TRUE(is_list(list, 100));
  EXPECT_TRUE(is_list(make_list(100), 100));
}

TEST_F(Allocation, NoCollectReturnsNullRatherThanCollect) {
  open("limit=8m");
  size_t made = 0;
  while (scav_alloc_with(thread, node_type, 0, SCAV_ALLOC_NO_COLLECT) != nullptr) made++;
  EXPECT_GT(made * node_bytes, 256 * KiB);
  EXPECT_THAT(events, testing::IsEmpty());
  EXPECT_NE(scav_alloc(thread, node_type), nullptr);
  EXPECT_THAT(events, testing::Not(testing::IsEmpty()));
}

TEST_F(Allocation, NonMovingObjectsKeepTheirAddress) {
  open();
  make_node(0, SCAV_ALLOC_NON_MOVING);
  Node *node = make_node(7, SCAV_ALLOC_NON_MOVING);
  Node *const address = node;
  Scope scope(thread, node);
  EXPECT_EQ(space_of(node), SCAV_NON_MOVING_SPACE);
  EXPECT_TRUE(scav_is_young(thread, node));
  SCAV_SET(thread, node, next, make_list(10));
  tenure();
  EXPECT_FALSE(scav_is_young(thread, node));
  collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
  EXPECT_EQ(node, address);
  EXPECT_TRUE(is_list(node->next, 10));
}

TEST_F(Allocation, OverAlignedObjectsAreAlignedAndDoNotMove) {
  open();
  for (size_t alignment = 16; alignment <= 4096; alignment *= 2) {
    scav_type type = scav_struct_type(heap, "aligned", 40, alignment, nullptr, 0);
    for (int i = 0; i < 3; i++) {
      void *object = scav_alloc(thread, type);
      void *const address = object;
      Scope scope(thread, object);
      EXPECT_EQ(value_of(object) % alignment, 0U);
      collect(i == 0 ? SCAV_FULL : SCAV_YOUNG);
      EXPECT_EQ(object, address);
    }
  }
}

TEST_F(Allocation, StoresIntoANewObjectOfAnySizeNeedNoBarrier) {
  for (unsigned flags : {0U, unsigned{SCAV_ALLOC_NON_MOVING}})
    for (size_t length : {size_t{1}, size_t{1000}, 64 * KiB, MiB}) {
      open();
      Node *target = make_node(5);
      Node **array = nullptr;
      Scope scope(thread, target, array);
      array = make_array(length, flags);
      array[0] = array[length / 2] = array[length - 1] = target;
      target = nullptr;
      for (int i = 0; i < 8; i++) {
        collect(SCAV_YOUNG);
        ASSERT_EQ(array[0]->value, 5);
        ASSERT_EQ(array[length / 2], array[0]);
        ASSERT_EQ(array[length - 1], array[0]);
      }
    }
}

TEST_F(Allocation, MisuseIsNamed) {
  open();
  EXPECT_DEATH(scav_alloc(thread, scav_type{}), "scav_alloc.*type");
  EXPECT_DEATH(scav_alloc_array(thread, node_type, 3), "scav_alloc.*Node");
}

} // namespace
