// Full collections: what slides, what stays, and what is freed.
#include "tests/support/process.h"
#include "tests/support/seeded.h"
#include "tests/support/test_heap.h"

#include <algorithm>

namespace {

// Old space ends on a card.
constexpr size_t card_bytes = size_t{1} << SCAV_CARD_SHIFT;

class Compaction : public HeapTest {
protected:
  // Fills `nodes` with old objects, in order of address, whose values are their indexes.
  void make_old_nodes(size_t count) {
    nodes.resize(count);
    ASSERT_TRUE(scav_globals_add(thread, nodes.data(), count));
    for (Node *&node : nodes) node = make_node(0);
    collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
    std::sort(nodes.begin(), nodes.end());
    for (size_t i = 0; i < count; i++) nodes[i]->value = long(i);
  }

  void expect_nodes_intact() const {
    for (size_t i = 0; i < nodes.size(); i++)
      ASSERT_TRUE(nodes[i] == nullptr || nodes[i]->value == long(i)) << i;
  }

  std::vector<Node *> nodes;
};

// As in a queue: the oldest objects die, and the dense rest stays where it is.
TEST_F(Compaction, YoungObjectsFillTheGapBelowADenseStretch) {
  open("verify,min_heap=64m");
  make_old_nodes(200000);
  Node *const highest = nodes.back();
  const size_t dead = nodes.size() / 2;
  std::fill_n(nodes.begin(), dead, nullptr);
  for (size_t i = 0; i < dead / 2; i++) nodes[i] = make_node(long(i));
  collect(SCAV_FULL);
  EXPECT_EQ(nodes.back(), highest);
  EXPECT_EQ(*std::max_element(nodes.begin(), nodes.end()), highest);
  EXPECT_EQ(scav_heap_usage(heap).young, 0U);
  expect_nodes_intact();
}

TEST_F(Compaction, SlidesObjectsTogetherInTheirOrder) {
  for (const char *workers : {"workers=1", "workers=4,wake_all"}) {
    nodes.clear();
    open(workers);
    make_old_nodes(100000);
    Node *const bottom = nodes[0];
    for (size_t i = 0; i < nodes.size(); i++)
      if (i % 3 != 1) nodes[i] = nullptr;
    for (size_t i = 4; i < nodes.size(); i += 3) SCAV_SET(thread, nodes[i], next, nodes[i - 3]);
    EXPECT_LT(collect(SCAV_FULL).after.old - 33333 * node_bytes, card_bytes);
    expect_nodes_intact();
    for (size_t i = 4; i < nodes.size(); i += 3) {
      ASSERT_EQ(value_of(nodes[i]), value_of(bottom) + i / 3 * node_bytes);
      ASSERT_EQ(nodes[i]->next, nodes[i - 3]);
    }
  }
}

// Three words do not divide a block, so its edges fall before, between and after the two words
// that precede an array.
TEST_F(Compaction, SlidesArraysWhoseSizeWordAndHeaderLieInDifferentBlocks) {
  open("workers=3,wake_all");
  std::vector<Node **> arrays(60000);
  ASSERT_TRUE(scav_globals_add(thread, arrays.data(), arrays.size()));
  for (Node **&array : arrays) array = make_array(1);
  for (size_t kept = arrays.size(); kept > arrays.size() - 4; kept--) {
    collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
    std::sort(arrays.begin(), arrays.end(), std::greater<>());
    for (size_t i = 1; i < kept; i++) {
      ASSERT_EQ(value_of(arrays[i - 1]) - value_of(arrays[i]), 24U);
      ASSERT_EQ(scav_length(arrays[i]), 1U);
    }
    arrays[kept - 1] = nullptr;
  }
}

// An array whose every element follows from its place: bytes, or references to one target.
struct Patterned {
  void *object;
  size_t length;
  size_t salt;
  bool raw;

  uint8_t byte_at(size_t i) const { return uint8_t(salt + i + i / 251); }

  void fill(scav_thread *thread, Node *target) const {
    for (size_t i = 0; raw && i < length; i++) static_cast<uint8_t *>(object)[i] = byte_at(i);
    for (size_t i = 0; !raw && i < length; i += 2)
      SCAV_ASSIGN(thread, static_cast<Node **>(object)[i], target);
  }

  bool is_intact(const Node *target) const {
    bool intact = scav_length(object) == length;
    for (size_t i = 0; intact && i < length; i++)
      intact = raw ? static_cast<uint8_t *>(object)[i] == byte_at(i)
                   : static_cast<Node **>(object)[i] == (i % 2 != 0 ? nullptr : target);
    return intact;
  }
};

class MixedArrays : public HeapTest, public testing::WithParamInterface<const char *> {};
INSTANTIATE_TEST_SUITE_P(, MixedArrays, testing::Values("workers=1", "workers=3,wake_all"));

// Sizes fall on both sides of every threshold of packing and streaming. The verifier checks the
// offsets, and the share that dies decides whether blocks are solid and how far regions slide.
// Only the full count is enough to bypass the caches.
TEST_P(MixedArrays, MoveWordForWord) {
  open(std::string("young_size=64m,") + GetParam());
  Seeded random(1);
  Node *target = make_node(7);
  Scope scope(thread, target);
  std::vector<Patterned> arrays(sanitized ? 500 : 12000);
  for (Patterned &array : arrays) {
    const size_t bytes = random.size(15);
    array = random.one_in(&array < &arrays[arrays.size() / 2] ? 8 : 200)
                ? Patterned{make_array(bytes / 8), bytes / 8, 0, false}
                : Patterned{make_bytes(bytes), bytes, random.below(256), true};
    array.fill(thread, target);
    scav_root(thread, &array.object);
  }
  for (size_t dead_one_in : {arrays.size(), size_t{200}, size_t{2}, size_t{2}}) {
    for (Patterned &array : arrays)
      if (random.one_in(dead_one_in)) array.object = nullptr;
    collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
    for (const Patterned &array : arrays)
      ASSERT_TRUE(array.object == nullptr || array.is_intact(target)) << &array - arrays.data();
  }
}

TEST_F(Compaction, LeavesDenseStretchesUnlessTheMaximumIsAskedFor) {
  open("workers=4,wake_all");
  make_old_nodes(200000);
  const Node *const top = nodes.back();
  nodes[0] = nullptr;
  collect(SCAV_FULL);
  EXPECT_EQ(nodes[1000], reinterpret_cast<const Node *>(value_of(top) - 198999 * node_bytes));
  collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
  EXPECT_EQ(value_of(nodes.back()), value_of(top) - node_bytes);
  expect_nodes_intact();
}

TEST_F(Compaction, APinAtTheTopDoesNotStrandTheRoomUnderIt) {
  open("limit=32m,verify=false");
  make_old_nodes(20 * MiB / node_bytes);
  Node *const pinned = nodes.back();
  ASSERT_TRUE(scav_pin(thread, pinned));
  std::fill(nodes.begin(), nodes.end() - 1, nullptr);
  collect(SCAV_FULL);
  EXPECT_EQ(nodes.back(), pinned);
  EXPECT_LT(usage().old, MiB);
  EXPECT_TRUE(is_list(make_list(24 * MiB / node_bytes), 24 * MiB / node_bytes));
}

// Each round leaves a pin above the last one, so old space must reuse the room between them.
TEST_F(Compaction, ARisingSeriesOfPinsDoesNotExhaustOldSpace) {
  open("limit=16m,verify=false");
  Node *pinned = nullptr;
  constexpr size_t length = 6 * MiB / node_bytes;
  for (int round = 0; round < (sanitized ? 10 : 30); round++) {
    Node *list = make_list(length);
    Scope scope(thread, list);
    collect(SCAV_FULL);
    Node *highest = list;
    for (Node *node = list; node != nullptr; node = node->next) highest = std::max(highest, node);
    ASSERT_TRUE(is_list(list, length));
    highest->next = nullptr;
    ASSERT_TRUE(scav_pin(thread, highest));
    if (pinned != nullptr) scav_unpin(thread, pinned);
    pinned = highest;
  }
}

TEST_F(Compaction, FreesCyclesThroughEverySpace) {
  open();
  Node *old = make_node(1);
  Node **large = nullptr;
  {
    Scope scope(thread, old, large);
    large = make_array(100 * KiB);
    tenure();
    SCAV_SET(thread, old, next, make_node(2));
    scav_store(thread, &old->next->next, value_of(large));
    SCAV_ASSIGN(thread, large[0], old);
  }
  EXPECT_EQ(collect(SCAV_FULL).after.used, 0U);
}

TEST_F(Compaction, SweepingCoalescesTheNonMovingSpace) {
  open("limit=16m");
  for (size_t size : {size_t{200}, 5 * KiB, 100 * KiB, 10 * MiB}) {
    std::vector<unsigned char *> chunks(10 * MiB / size);
    ASSERT_TRUE(scav_globals_add(thread, chunks.data(), chunks.size()));
    for (unsigned char *&chunk : chunks) chunk = make_bytes(size, SCAV_ALLOC_NON_MOVING);
    for (size_t i = 0; i < chunks.size(); i += 2) chunks[i] = nullptr;
    collect(SCAV_FULL);
    ASSERT_TRUE(scav_globals_remove(thread, chunks.data(), chunks.size()));
    EXPECT_EQ(collect(SCAV_FULL).after.non_moving, 0U);
  }
}

// Each task is claimed by one write, and a round that is shared is also opened and left.
TEST_F(Compaction, OnlySharedRoundsWriteToThePoolBeyondTheirClaims) {
  auto further_writes = [&](const char *workers) {
    open(workers);
    Node *list = make_list(1);
    Scope scope(thread, list);
    const scav_worker_figures first = collect(SCAV_FULL).per_worker[0];
    return first.shared_writes - first.tasks;
  };
  EXPECT_EQ(further_writes("workers=2"), 0U);
  EXPECT_GE(further_writes("workers=2,wake_all"), 2 * 4U); // To mark, count, slide and reset.
}

using PastFourGiB = HeapTest;

TEST_F(PastFourGiB, AnArrayIsAllocatedHashedScannedAndWalked) {
  SKIP_IF_SANITIZED();
  open("limit=6g,verify=false,no_huge_pages");
  constexpr size_t length = (4 * GiB + 64 * MiB) / 8;
  Node **array = make_array(length);
  Scope scope(thread, array);
  uint32_t hash = scav_identity_hash(thread, array);
  array[length - 2] = make_node(1, SCAV_ALLOC_NO_COLLECT);
  collect(SCAV_FULL);
  SCAV_ASSIGN(thread, array[length - 1], make_list(3));
  EXPECT_EQ(collect(SCAV_YOUNG).dirty_cards, 1U);
  EXPECT_TRUE(is_list(array[length - 1], 3));
  EXPECT_EQ(array[length - 2]->value, 1);
  EXPECT_EQ(scav_length(array), length);
  EXPECT_EQ(scav_size_of(thread, array), 8 * length + 16);
  EXPECT_EQ(scav_identity_hash(thread, array), hash);
  EXPECT_EQ(scav_find_object(thread, &array[length - 1]), array);
}

TEST_F(PastFourGiB, SmallObjectsSlide) {
  SKIP_IF_SANITIZED();
  open("limit=0,verify=false");
  if (usage().limit < 6 * GiB) GTEST_SKIP() << "it needs a default limit of 6 GiB";
  // Each node is followed by padding, which makes for fewer of them.
  constexpr size_t object_bytes = 512;
  constexpr size_t length = (4 * GiB + 64 * MiB) / object_bytes;
  const size_t next = offsetof(Node, next);
  node_type = scav_struct_type(heap, "padded node", object_bytes - 8, 8, &next, 1);
  Node *below = make_list(1000);
  Node *list = nullptr;
  Scope scope(thread, below, list);
  collect(SCAV_FULL);
  list = make_list(length);
  below = nullptr;
  const Event &event = collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
  EXPECT_EQ(event.after.old, length * object_bytes);
  EXPECT_GT(event.total(&scav_worker_figures::bytes_copied), 4 * GiB);
  EXPECT_TRUE(is_list(list, length));
}

} // namespace
