// Copying, ages and promotion.
#include "tests/support/process.h"
#include "tests/support/test_heap.h"

namespace {

using Scavenges = HeapTest;

TEST_F(Scavenges, CopyWhatLivesOnceAndKeepSharingAndCycles) {
  open();
  Node *ring = make_list(3);
  Scope scope(thread, ring);
  make_garbage(10 * KiB);
  ring->next->next->next = ring;
  ring->other = ring->next->other = ring->next;
  const Event &event = collect(SCAV_YOUNG);
  EXPECT_EQ(event.survived_bytes, 3 * node_bytes);
  EXPECT_EQ(event.promoted_bytes, 0U);
  EXPECT_EQ(ring->next->next->next, ring);
  EXPECT_EQ(ring->other, ring->next);
  EXPECT_EQ(ring->next->other, ring->next);
}

TEST_F(Scavenges, PromoteAnObjectThatHasSurvivedMaxAgeTimes) {
  for (unsigned age : {0U, 1U, 2U, 6U, 15U}) {
    open(age == 0 ? "always_tenure" : "max_age=" + std::to_string(age));
    Node *node = make_node(1);
    Scope scope(thread, node);
    for (unsigned survived = 0; survived < age; survived++) {
      ASSERT_EQ(collect(SCAV_YOUNG).survived_bytes, node_bytes) << survived << " of " << age;
      ASSERT_EQ(space_of(node), SCAV_YOUNG_SPACE);
    }
    const Event &event = collect(SCAV_YOUNG);
    EXPECT_EQ(event.tenuring_threshold, age);
    EXPECT_EQ(event.promoted_bytes, node_bytes);
    EXPECT_EQ(space_of(node), SCAV_OLD_SPACE);
    EXPECT_FALSE(scav_is_young(thread, node));
  }
}

TEST_F(Scavenges, LowerTheThresholdWhileMuchSurvivesAndRaiseItAgain) {
  open("young_size=4m,max_age=10,verify=false");
  Node *list = make_list(MiB / 2);
  Scope scope(thread, list);
  EXPECT_LE(collect(SCAV_YOUNG).tenuring_threshold, 2U);
  make_garbage(scaled(128 * MiB) + 32 * MiB);
  EXPECT_EQ(collect(SCAV_YOUNG).tenuring_threshold, 10U);
}

TEST_F(Scavenges, ANurseryThatAllSurvivesIsNeitherCollectedAtOnceNorCopiedManyTimes) {
  for (const char *size : {"young_size=4m", ""}) {
    open(std::string("verify=false,") + size);
    constexpr size_t length = MiB;
    Node *list = make_list(length);
    size_t copied = 0;
    for (const Event &event : events) copied += event.survived_bytes + event.promoted_bytes;
    EXPECT_LE(copied, length * node_bytes * 5 / 2);
    EXPECT_LE(events.size(), length * node_bytes / (512 * KiB));
    EXPECT_TRUE(is_list(list, length));
  }
}

TEST_F(Scavenges, FreeDeadYoungLargeObjects) {
  open("limit=32m");
  unsigned char *kept = make_bytes(MiB);
  Scope scope(thread, kept);
  ASSERT_EQ(space_of(kept), SCAV_NON_MOVING_SPACE);
  void *const &dropped = watch(make_bytes(MiB));
  collect(SCAV_YOUNG);
  EXPECT_EQ(dropped, nullptr);
  EXPECT_LT(usage().non_moving, 2 * MiB);
  for (int i = 0; i < 200; i++) make_bytes(MiB);
  EXPECT_EQ(usage().full_collections, 0U);
}

TEST_F(Scavenges, ADeadYoungLargeArrayKeepsNothingAlive) {
  open();
  Node **array = make_array(100 * KiB);
  void *const &target = watch(make_node(1));
  scav_store(thread, &array[5], value_of(target));
  collect(SCAV_YOUNG);
  EXPECT_EQ(target, nullptr);
}

TEST_F(Scavenges, LeaveOldGarbageToFullCollections) {
  open();
  Node *node = make_node(1);
  Scope scope(thread, node);
  tenure();
  void *const &watched = watch(node);
  node = nullptr;
  collect(SCAV_YOUNG);
  EXPECT_NE(watched, nullptr);
  collect(SCAV_FULL);
  EXPECT_EQ(watched, nullptr);
}

TEST_F(Scavenges, LeaveOnlyThePinnedObjectInPlace) {
  open();
  Node *list = make_list(100);
  Scope scope(thread, list);
  Node *pinned = list->next;
  const Node *const neighbour = pinned->next;
  ASSERT_TRUE(scav_pin(thread, pinned));
  const Event &event = collect(SCAV_YOUNG);
  EXPECT_EQ(event.kind, SCAV_YOUNG);
  EXPECT_EQ(event.stayed_bytes, node_bytes);
  EXPECT_EQ(event.survived_bytes, 99 * node_bytes);
  EXPECT_FALSE(event.promotion_failed);
  EXPECT_EQ(list->next, pinned);
  EXPECT_NE(pinned->next, neighbour);
  EXPECT_TRUE(is_list(list, 100));
}

TEST_F(Scavenges, ScatteredPinsDoNotEatYoungSpace) {
  open("young_size=4m,verify=false");
  auto collections_for_garbage = [&] {
    size_t before = events.size();
    make_garbage(32 * MiB);
    return events.size() - before;
  };
  size_t without_pins = collections_for_garbage();
  std::vector<Node *> pinned;
  for (int i = 0; i < 200; i++) {
    ASSERT_TRUE(scav_pin(thread, pinned.emplace_back(make_node(i))));
    make_garbage(64 * KiB);
  }
  EXPECT_LE(collections_for_garbage(), without_pins + without_pins / 4);
  for (Node *node : pinned) scav_unpin(thread, node);
  EXPECT_EQ(collect(SCAV_YOUNG).after.young, 0U);
  EXPECT_LE(collections_for_garbage(), without_pins + 1);
}

} // namespace
