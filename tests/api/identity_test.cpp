// scav/object.h: pins, hashes, and finding an object from an address.
#include "tests/support/test_heap.h"

#include <set>

namespace {

using Pins = BothKindsTest;
INSTANTIATE_FOR_BOTH_KINDS(Pins);
using Hashes = HeapTest;
using Addresses = HeapTest;

TEST_P(Pins, KeepAnObjectAliveAndInPlaceInAnySpace) {
  for (scav_space space : {SCAV_YOUNG_SPACE, SCAV_OLD_SPACE, SCAV_NON_MOVING_SPACE}) {
    open();
    Node *below = make_list(10000);
    Node *node = make_node(7, space == SCAV_NON_MOVING_SPACE ? SCAV_ALLOC_NON_MOVING : 0);
    {
      Scope scope(thread, below, node);
      if (space == SCAV_OLD_SPACE) tenure();
    }
    ASSERT_EQ(space_of(node), space);
    ASSERT_TRUE(scav_pin(thread, node));
    void *const &watched = watch(node);
    SCAV_SET(thread, node, next, make_list(5));
    for (int i = 0; i < 10; i++) {
      collect(GetParam(), SCAV_MAXIMUM_COMPACTION);
      ASSERT_EQ(watched, node);
      ASSERT_TRUE(is_list(node->next, 5));
    }
    scav_unpin(thread, node);
    collect(SCAV_FULL);
    EXPECT_EQ(watched, nullptr);
  }
}

TEST_P(Pins, NestAndMayBeUndoneByAnotherThread) {
  open();
  Node *node = make_node(1);
  const Node *const pinned_at = node;
  Scope scope(thread, node);
  for (int i = 0; i < 1000; i++) ASSERT_TRUE(scav_pin(thread, node));
  run_mutators(3, [&](scav_thread *self, size_t) {
    for (int i = 0; i < 333; i++) scav_unpin(self, node);
  });
  collect(GetParam());
  EXPECT_EQ(node, pinned_at);
  scav_unpin(thread, node);
  collect(GetParam());
  EXPECT_NE(node, pinned_at);
}

TEST_P(Pins, AnOldObjectKeepsItsYoungTargetAfterThePinEnds) {
  open();
  Node *old = make_node(1);
  Scope scope(thread, old);
  tenure();
  Node *target = make_list(3);
  ASSERT_TRUE(scav_pin(thread, target));
  SCAV_SET(thread, old, next, target);
  for (int i = 0; i < 10; i++) collect(GetParam());
  scav_unpin(thread, target);
  collect(SCAV_YOUNG);
  EXPECT_NE(old->next, target);
  EXPECT_TRUE(is_list(old->next, 3));
}

TEST_P(Pins, UnpinningWithoutAPinIsNamed) {
  open();
  EXPECT_DEATH(scav_unpin(thread, make_node(1)), "scav_unpin");
}

TEST_F(Hashes, SurviveEveryKindOfMove) {
  open();
  constexpr size_t count = 2000;
  Node **nodes = make_array(count);
  Scope scope(thread, nodes);
  std::vector<uint32_t> hashes(count);
  for (size_t i = 0; i < count; i++) {
    SCAV_ASSIGN(thread, nodes[i], make_node(0, i % 10 == 0 ? SCAV_ALLOC_NON_MOVING : 0));
    hashes[i] = scav_identity_hash(thread, nodes[i]);
  }
  EXPECT_THAT(hashes, testing::Each(testing::AllOf(testing::Gt(0U), testing::Lt(1U << 31))));
  EXPECT_GT(std::set<uint32_t>(hashes.begin(), hashes.end()).size(), count - 5);

  for (size_t round = 0; round < 12; round++) {
    nodes[round] = nullptr;
    if (round == 3) scav_pin(thread, nodes[100]);
    if (round == 5) scav_unpin(thread, nodes[100]);
    collect(round < 9 ? SCAV_YOUNG : SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
    for (size_t i = round + 1; i < count; i++)
      ASSERT_EQ(scav_identity_hash(thread, nodes[i]), hashes[i]);
  }
}

TEST_F(Hashes, SpreadOverTheLowBitsThatTablesUse) {
  open();
  std::vector<int> buckets(64);
  for (int i = 0; i < 6400; i++) buckets[scav_identity_hash(thread, make_node(0)) % 64]++;
  EXPECT_THAT(buckets, testing::Each(testing::AllOf(testing::Gt(40), testing::Lt(180))));
}

TEST_F(Hashes, ThreadsThatRaceToHashAndPinAgree) {
  open();
  constexpr size_t count = 20000;
  Node **nodes = make_array(count);
  Scope scope(thread, nodes);
  for (size_t i = 0; i < count; i++) SCAV_ASSIGN(thread, nodes[i], make_node(0));
  std::vector<std::vector<uint32_t>> seen(4);
  run_mutators(4, [&](scav_thread *self, size_t number) {
    for (size_t i = 0; i < count; i++) {
      scav_pin(self, nodes[i]);
      seen[number].push_back(scav_identity_hash(self, nodes[i]));
      scav_unpin(self, nodes[i]);
    }
  });
  for (const auto &hashes : seen) EXPECT_TRUE(hashes == seen[0]);
  EXPECT_EQ(collect(SCAV_YOUNG).stayed_bytes, 0U);
}

TEST_F(Addresses, EveryByteOfAPayloadLeadsToItsObject) {
  for (unsigned flags : {0U, unsigned{SCAV_ALLOC_NON_MOVING}}) {
    open();
    std::vector<unsigned char *> objects(40);
    ASSERT_TRUE(scav_globals_add(thread, objects.data(), objects.size()));
    for (size_t i = 0; i < objects.size(); i++) objects[i] = make_bytes(8 + 8 * i * i, flags);
    tenure();
    for (size_t round = 0; round < 2; round++) {
      for (unsigned char *&object : objects) {
        if (object == nullptr) continue;
        for (size_t byte = 0; byte < scav_length(object); byte += 7)
          ASSERT_EQ(scav_find_object(thread, object + byte), object) << byte;
        ASSERT_EQ(scav_find_object(thread, object - 1), nullptr);
        ASSERT_EQ(scav_find_object(thread, object + scav_length(object)), nullptr);
        if (scav_length(object) % 16 == 0) object = nullptr;
      }
      collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
    }
  }
}

TEST_F(Addresses, NothingIsFoundInYoungFreeOrForeignMemory) {
  open();
  EXPECT_EQ(scav_find_object(thread, make_node(1)), nullptr);
  EXPECT_EQ(scav_find_object(thread, nullptr), nullptr);
  EXPECT_EQ(scav_find_object(thread, this), nullptr);
  EXPECT_EQ(space_of(this), SCAV_OUTSIDE_HEAP);
  EXPECT_EQ(space_of(nullptr), SCAV_OUTSIDE_HEAP);

  Node *old = make_node(1);
  Scope scope(thread, old);
  unsigned char *large = make_bytes(4 * MiB);
  EXPECT_EQ(scav_find_object(thread, large + 3 * MiB), large);
  collect(SCAV_FULL);
  EXPECT_EQ(scav_find_object(thread, large), nullptr);
  EXPECT_EQ(scav_find_object(thread, large + 3 * MiB), nullptr);
  EXPECT_EQ(scav_find_object(thread, large + 100 * MiB), nullptr);
  EXPECT_EQ(scav_find_object(thread, reinterpret_cast<char *>(old) + 100 * MiB), nullptr);
}

} // namespace
