// Interleavings of workers that would lose a mark or expose half an object, each brought about on
// purpose.
#include "tests/hazards/steered_heap.h"

#include <algorithm>
#include <unistd.h>

namespace {

constexpr size_t card_bytes = size_t{1} << SCAV_CARD_SHIFT;
constexpr size_t task_bytes = 256 * KiB;            // Of old space, for one part of the card task.
constexpr auto relaxed = std::memory_order_relaxed; // Any more would hide races from a sanitizer.

using Races = SteeredTest;

// Worker A has claimed an array and is held as it starts to copy. B learns the new address, and
// guards the copy. Two more then reach the array from a slot, a range and a card.
TEST_F(Races, NobodyTouchesACopyBetweenItsClaimAndItsEnd) {
  constexpr size_t length = 3000;
  for (bool at_once : {false, true}) {
    open_steered(4, "wake_all");
    Node *old = make_node(0);
    Scope scope(thread, old);
    collect(SCAV_FULL);
    Node **const original = make_array(length);
    for (size_t i = 0; i < length; i++) original[i] = make_node(long(i));
    scav_store(thread, &old->next, value_of(original));
    std::vector<Node **> slots(100, original);

    std::atomic<bool> guarded{false};
    std::atomic<bool> released{false};
    size_t touches = SIZE_MAX;
    PageTrap copying(&original[length / 2],
                     [&] { wait_until([&] { return released.load(relaxed); }); });
    auto guard_the_copy = [&](scav_visitor *visitor) {
      wait_until([&] { return copying.caught() > 0; });
      scav_visit_slot_now(visitor, &slots[1]);
      {
        PageTrap half_made(slots[1], [] {});
        guarded.store(true, relaxed);
        wait_until_awake(2);
        touches = half_made.caught();
      }
      released.store(true, relaxed);
    };
    scav_root_callback callback{};
    callback.parts = 4;
    add_roots(callback, [&](scav_visitor *visitor, size_t part) {
      if (part > 1) wait_until([&] { return guarded.load(relaxed); });
      if (part == 0 && at_once) scav_visit_slot_now(visitor, slots.data());
      if (part == 0 && !at_once) scav_visit_slot(visitor, slots.data());
      if (part == 1) guard_the_copy(visitor);
      if (part == 2) scav_visit_slot(visitor, &slots[2]);
      if (part == 3) scav_visit_range(visitor, &slots[3], slots.size() - 3);
    });

    const Event &event = collect_steered(SCAV_YOUNG, nullptr);
    EXPECT_EQ(touches, 0U);
    EXPECT_EQ(copying.caught(), 1U);
    EXPECT_EQ(event.total(&scav_worker_figures::objects), 1 + length);
    ASSERT_NE(slots[0], original);
    EXPECT_THAT(slots, testing::Each(slots[0]));
    EXPECT_EQ(value_of(old->next), value_of(slots[0]));
    for (size_t i = 0; i < length; i++) ASSERT_EQ(slots[0][i]->value, long(i));
  }
}

// A worker reads an array's header, then its length, and then claims it. With the length on a page
// of its own, all four are held between the first step and the last.
TEST_F(Races, OfWorkersThatAllFindAnObjectUnclaimedOneWins) {
  constexpr size_t workers = 4;
  open_steered(workers, "wake_all");
  Node **original = make_array(1);
  while ((value_of(original) - 8) % size_t(getpagesize()) != 0) original = make_array(1);
  original[0] = make_list(3);
  std::vector<Node **> slots(workers, original);
  std::vector<Node *> own(workers);
  for (Node *&node : own) node = make_node(0);
  scav_root_callback callback{};
  callback.parts = workers;
  add_roots(callback, [&](scav_visitor *visitor, size_t part) {
    scav_visit_slot_now(visitor, &own[part]); // The copy loop claims only if it has a buffer.
    if (part % 2 == 0) scav_visit_slot(visitor, &slots[part]);
    if (part % 2 == 1) scav_visit_slot_now(visitor, &slots[part]);
  });
  PageTrap length(original - 2, [&] { wait_until([&] { return length.caught() == workers; }); });

  const Event &event = collect(SCAV_YOUNG);
  EXPECT_EQ(event.total(&scav_worker_figures::lost_claims), workers - 1);
  EXPECT_EQ(event.total(&scav_worker_figures::objects), workers + 4);
  EXPECT_THAT(slots, testing::Each(slots[0]));
  EXPECT_TRUE(is_list(slots[0][0], 3));
}

// One worker is held while it scans the last card of old space. The other promotes objects to just
// above it, and marks their cards, for they refer to objects that stay young.
TEST_F(Races, PromotionBesideACardThatIsBeingScannedLosesNoMark) {
  constexpr size_t count = 50;
  for (size_t padding = 0; padding < card_bytes; padding += 8) {
    SCOPED_TRACE(padding);
    open_steered(2, "wake_all,max_age=1");
    unsigned char *below = make_bytes(8 + padding);
    Node *last = make_milestone();
    Scope scope(thread, below, last);
    collect(SCAV_FULL);

    std::atomic<bool> scanning{true};
    Node *list = make_list(count);
    add_roots({}, [&](scav_visitor *visitor, size_t) {
      wait_until([&] { return scanning.load(relaxed); });
      scav_visit_slot(visitor, &list);
    });
    collect(SCAV_YOUNG);
    for (Node *node = list; node != nullptr; node = node->next) node->other = make_list(2);
    auto *milestone = reinterpret_cast<Milestone *>(last);
    SCAV_SET(thread, milestone, target, make_list(2));

    scanning = false;
    const Event &event = collect_steered(SCAV_YOUNG, [&] {
      scanning.store(true, relaxed);
      wait_until_awake(1);
    });
    ASSERT_EQ(event.promoted_bytes, count * node_bytes);
    ASSERT_LT(value_of(list) - value_of(last), 2 * card_bytes);
    ASSERT_EQ(collect(SCAV_YOUNG).promoted_bytes, (count + 1) * 2 * node_bytes);
    EXPECT_TRUE(is_list(milestone->target, 2));
    for (Node *node = list; node != nullptr; node = node->next)
      ASSERT_TRUE(is_list(node->other, 2));
  }
}

// Every layout is a plain run of slots here. Each is dirty at its start, at its end, or throughout.
TEST_F(Races, ObjectsThatStraddleCardTasksLoseNoMark) {
  constexpr size_t length = 2500;
  std::vector<size_t> offsets(length);
  for (size_t i = 0; i < length; i++) offsets[i] = 8 * i;
  scav_type_spec specs[3] = {};
  specs[0].size = 8 * length;
  specs[0].reference_offsets = offsets.data();
  specs[0].reference_count = length;
  specs[1].layout = SCAV_REFERENCE_ARRAY;
  specs[2].layout = SCAV_CUSTOM;
  specs[2].scan = [](void *object, scav_visitor *visitor) {
    scav_visit_range(visitor, object, length);
  };
  const size_t sizes[3] = {0, length, 8 * length};

  for (size_t layout = 0; layout < 3; layout++) {
    open("workers=4,wake_all,max_age=1,young_size=32m");
    specs[layout].name = "straddler";
    const scav_type type = register_type(specs[layout]);
    std::vector<Node **> objects(30);
    ASSERT_TRUE(scav_globals_add(thread, objects.data(), objects.size()));
    for (Node **&object : objects)
      object = static_cast<Node **>(scav_alloc_with(thread, type, sizes[layout], 0));
    collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
    ASSERT_TRUE(std::any_of(objects.begin(), objects.end(), [](Node **object) {
      return value_of(object) / task_bytes != value_of(&object[length - 1]) / task_bytes;
    }));

    using Span = std::pair<size_t, size_t>;
    for (auto [first, end] : {Span{0, 1}, Span{length - 1, length}, Span{0, length}}) {
      SCOPED_TRACE(testing::Message() << "layout " << layout << ", slots " << first << "-" << end);
      for (Node **object : objects)
        for (size_t i = first; i < end; i++) SCAV_ASSIGN(thread, object[i], make_node(long(i)));
      const size_t bytes = objects.size() * (end - first) * node_bytes;
      size_t promoted = 0;
      for (int age = 0; age < 2; age++) promoted += collect(SCAV_YOUNG).promoted_bytes;
      ASSERT_EQ(promoted, bytes);
      for (Node **object : objects)
        for (size_t i = first; i < end; i++) ASSERT_EQ(object[i]->value, long(i));
    }
  }
}

// A thread leaves its region only once the other has entered a later one, or a pause is waiting.
TEST_F(Races, NoCollectRegionsThatAlwaysOverlapDoNotStarveCollections) {
  open("limit=8m,young_size=1m,verify=false");
  constexpr size_t total = 32 * MiB;
  constexpr size_t each = 64 * KiB;
  std::atomic<size_t> entered{0};
  std::atomic<size_t> failures{0};
  run_mutators(2, [&](scav_thread *self, size_t) {
    for (size_t turn = 0; turn < total / each;) {
      scav_no_collect_enter(self);
      turn = ++entered;
      for (size_t made = 0; made < each; made += KiB)
        if (scav_alloc_array(self, bytes_type, KiB) == nullptr) failures++;
      wait_until([&] { return entered > turn || turn >= total / each || scav_stop_pending(self); });
      scav_no_collect_leave(self);
    }
  });
  EXPECT_EQ(failures, 0U);
  EXPECT_GE(events.size(), total / (2 * MiB));
}

// As with JNI's critical sections: each array is pinned before the one before it is let go.
TEST_F(Races, PinsThatAlwaysOverlapDoNotStarveCollections) {
  open("limit=8m,young_size=1m,verify=false");
  constexpr size_t rounds = 200;
  run_mutators(4, [&](scav_thread *self, size_t number) {
    unsigned char *held = nullptr;
    for (size_t round = 0; round < rounds; round++) {
      auto *next = static_cast<unsigned char *>(scav_alloc_array(self, bytes_type, KiB));
      ASSERT_TRUE(next != nullptr && scav_pin(self, next));
      if (held != nullptr) scav_unpin(self, held);
      std::fill_n(held = next, KiB, number + 1);
      for (int i = 0; i < 64; i++) ASSERT_NE(scav_alloc_array(self, bytes_type, KiB), nullptr);
      ASSERT_EQ(std::count(held, held + KiB, number + 1), ptrdiff_t{KiB});
    }
  });
  EXPECT_GE(usage().young_collections, 4 * rounds * 64 * KiB / (2 * MiB));
  EXPECT_EQ(usage().full_collections, 0U);
}

} // namespace
