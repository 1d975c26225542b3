// What old-to-young references cost a scavenge, in counted work.
#include "tests/shim/workers_shim.h"
#include "tests/support/process.h"
#include "tests/support/rendezvous.h"
#include "tests/support/test_heap.h"

namespace {

constexpr size_t card_slots = (size_t{1} << SCAV_CARD_SHIFT) / sizeof(scav_value);

using Cards = HeapTest;

TEST_F(Cards, OldObjectsCostAnEmptyScavengeNothing) {
  open("verify=false");
  Node *list = make_list(scaled(2 * MiB));
  Scope scope(thread, list);
  collect(SCAV_FULL);
  const Event &event = collect(SCAV_YOUNG);
  EXPECT_EQ(event.dirty_cards, 0U);
  EXPECT_EQ(event.cards.slots, 0U);
  EXPECT_EQ(event.total(&scav_worker_figures::objects), 0U);
  EXPECT_EQ(event.helpers_woken, 0U);
}

TEST_F(Cards, OnlyOldToYoungStoresDirtyACard) {
  open();
  Node *old = make_list(2);
  Scope scope(thread, old);
  tenure();
  Node *young = make_node(1);
  SCAV_SET(thread, old, other, old->next);
  SCAV_SET(thread, old->next, other, nullptr);
  SCAV_SET(thread, young, next, young);
  SCAV_SET(thread, young, other, old);
  EXPECT_EQ(collect(SCAV_YOUNG).dirty_cards, 0U);
}

TEST_F(Cards, StayDirtyJustAsLongAsTheTargetIsYoung) {
  for (unsigned flags : {0U, unsigned{SCAV_ALLOC_NON_MOVING}}) {
    open("max_age=3");
    Node *old = make_node(0);
    Scope scope(thread, old);
    tenure();
    SCAV_SET(thread, old, next, make_node(1, flags));
    for (int i = 0; i < 6; i++) {
      bool young = scav_is_young(thread, old->next);
      EXPECT_EQ(collect(SCAV_YOUNG).dirty_cards, young ? 1U : 0U) << i;
    }
    EXPECT_FALSE(scav_is_young(thread, old->next));
  }
}

TEST_F(Cards, WorkInAHugeArrayFollowsItsDirtyCards) {
  open("limit=2g,verify=false");
  constexpr size_t length = scaled(GiB / 8);
  Node **array = make_array(length);
  Scope scope(thread, array);
  collect(SCAV_FULL);
  const std::vector<size_t> indexes{0, length / 3, length / 2, length - 1};
  for (size_t index : indexes) SCAV_ASSIGN(thread, array[index], make_list(3));
  const Event &event = collect(SCAV_YOUNG);
  EXPECT_EQ(event.dirty_cards, indexes.size());
  EXPECT_LE(event.cards.slots, indexes.size() * card_slots);
  for (size_t index : indexes) EXPECT_TRUE(is_list(array[index], 3));
}

TEST_F(Cards, ADenselyDirtySpanIsSplitIntoManyParts) {
  open("workers=4,young_size=64m");
  constexpr size_t length = MiB / 2;
  Node **array = make_array(length);
  Scope scope(thread, array);
  collect(SCAV_FULL);
  for (size_t i = 0; i < length; i += 4) SCAV_ASSIGN(thread, array[i], make_node(long(i)));
  wait_until([&] { return shim_helpers_are_at_rest(heap); });
  const Event &event = collect(SCAV_YOUNG);
  EXPECT_GE(event.cards.parts, 8U);
  EXPECT_GT(event.helpers_woken, 0U);
  EXPECT_LE(event.cards.slots, length);
  for (size_t i = 0; i < length; i += 4) ASSERT_EQ(array[i]->value, long(i));
}

// Arrays of many lengths straddle cards and tasks, while promotion fills the cards next to them.
TEST_F(Cards, NoMarkIsLostAtTheEdgesOfTasksOrOfPromotionBuffers) {
  open("workers=4,wake_all,max_age=2");
  constexpr size_t count = sanitized ? 600 : 3000;
  std::vector<Node **> arrays(count);
  ASSERT_TRUE(scav_globals_add(thread, arrays.data(), count));
  for (size_t round = 0; round < 20; round++) {
    for (size_t i = 0; i < count; i++) {
      if (arrays[i] == nullptr || (i + round) % 7 == 0) arrays[i] = make_array(2 + i * 37 % 500);
      for (size_t index : {size_t{0}, scav_length(arrays[i]) - 1})
        if (arrays[i][index] == nullptr || (i + round) % 3 == 0)
          SCAV_ASSIGN(thread, arrays[i][index], make_node(long(i + index)));
    }
    collect(SCAV_YOUNG);
    for (size_t i = 0; i < count; i++)
      for (size_t index : {size_t{0}, scav_length(arrays[i]) - 1})
        ASSERT_EQ(arrays[i][index]->value, long(i + index));
  }
}

} // namespace
