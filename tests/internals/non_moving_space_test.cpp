// The free lists of non-moving space, as objects of every size and alignment come and go.
#include "tests/shim/non_moving_shim.h"
#include "tests/support/process.h"
#include "tests/support/rendezvous.h"
#include "tests/support/seeded.h"
#include "tests/support/test_heap.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace {

class NonMovingSpace : public HeapTest {
protected:
  // Returns the objects that it holds.
  std::multiset<void *> expect_coalesced() const {
    constexpr size_t least_listed_bytes = 24;
    std::multiset<void *> objects;
    std::multiset<uintptr_t> listable;
    size_t used = 0;
    bool after_free = false;
    for (shim_chunk chunk{}; (chunk = shim_next_chunk(heap, chunk)).end != 0;) {
      EXPECT_EQ(scav_find_object(thread, reinterpret_cast<void *>(chunk.end - 1)), chunk.object);
      const bool is_free = chunk.object == nullptr && !chunk.buffered;
      EXPECT_FALSE(after_free && is_free) << "two free chunks are adjacent";
      after_free = is_free;
      if (is_free && chunk.end - chunk.start >= least_listed_bytes) listable.insert(chunk.start);
      if (is_free) continue;
      if (!chunk.buffered) objects.insert(chunk.object);
      used += chunk.end - chunk.start;
    }
    EXPECT_FALSE(after_free) << "a free chunk touches the top";
    EXPECT_EQ(usage().non_moving, used);

    std::multiset<uintptr_t> listed;
    shim_each_listed_chunk(
        heap,
        [](uintptr_t start, void *set) { static_cast<decltype(listed) *>(set)->insert(start); },
        &listed);
    EXPECT_EQ(listed, listable);
    return objects;
  }
};

TEST_F(NonMovingSpace, FreeChunksAreAlwaysCoalescedAndListed) {
  open("max_age=2");
  scav_type_spec aligned{};
  aligned.name = "aligned";
  aligned.layout = SCAV_RAW_ARRAY;
  aligned.alignment = 256;
  const std::vector<scav_type> types{bytes_type, array_type, register_type(aligned)};
  std::vector<void *> kept(300);
  ASSERT_TRUE(scav_globals_add(thread, kept.data(), kept.size()));
  Seeded random(1);
  for (int round = 0; round < 100 && !HasFailure(); round++) {
    for (size_t left = random.size(9); left > 0; left--) {
      scav_type type = types[random.below(types.size())];
      size_t length = random.size(14);
      kept[random.below(kept.size())] =
          scav_alloc_with(thread, type, length, SCAV_ALLOC_NON_MOVING);
    }
    expect_coalesced();
    bool full = random.one_in(4);
    collect(full ? SCAV_FULL : SCAV_YOUNG);
    std::multiset<void *> expected(kept.begin(), kept.end());
    expected.erase(nullptr);
    std::multiset<void *> found = expect_coalesced();
    EXPECT_TRUE(std::includes(found.begin(), found.end(), expected.begin(), expected.end()));
    EXPECT_TRUE(!full || found.size() == expected.size());
  }
}

TEST_F(NonMovingSpace, NeighboursThatDieInAnyOrderMakeRoomForOneLargerObject) {
  std::vector<size_t> order{0, 1, 2};
  do {
    open();
    std::vector<unsigned char *> kept(4);
    ASSERT_TRUE(scav_globals_add(thread, kept.data(), kept.size()));
    for (unsigned char *&object : kept) object = make_bytes(4096 - 16, SCAV_ALLOC_NON_MOVING);
    const unsigned char *const first = kept[0];
    for (size_t index : order) {
      kept[index] = nullptr;
      collect(index == 1 ? SCAV_FULL : SCAV_YOUNG);
    }
    collect(SCAV_FULL);
    EXPECT_EQ(make_bytes(3 * 4096 - 16, SCAV_ALLOC_NON_MOVING), first);
  } while (std::next_permutation(order.begin(), order.end()));
}

TEST_F(NonMovingSpace, SmallObjectsFillTheHolesThatOthersLeft) {
  open("verify=false");
  std::vector<void *> kept(5000);
  ASSERT_TRUE(scav_globals_add(thread, kept.data(), kept.size()));
  auto top = [&] { return *std::max_element(kept.begin(), kept.end(), std::less<>()); };
  for (void *&object : kept) object = scav_alloc_with(thread, node_type, 0, SCAV_ALLOC_NON_MOVING);
  const void *const first_top = top();
  Seeded random(2);
  for (int round = 0; round < 10; round++) {
    for (void *&object : kept) {
      if (object == first_top || !random.one_in(2)) continue;
      std::memset(&static_cast<Node *>(object)->value, 0xff, sizeof(Node::value));
      object = nullptr;
    }
    collect(SCAV_FULL);
    ASSERT_EQ(usage().non_moving,
              expect_coalesced().size() * scav_size_of(thread, first_top)); // No buffer is left.
    for (void *&object : kept) {
      if (object != nullptr) continue;
      object = scav_alloc_with(thread, node_type, 0, SCAV_ALLOC_NON_MOVING);
      ASSERT_EQ(static_cast<Node *>(object)->value, 0);
    }
    EXPECT_EQ(top(), first_top);
  }
}

TEST_F(NonMovingSpace, AThreadsBufferIsFreedByTheNextScavengeThoughTheThreadHasGone) {
  open();
  run_mutators(2, [&](scav_thread *self, size_t) {
    for (size_t length = 0; length < 100; length++)
      scav_alloc_with(self, bytes_type, length, SCAV_ALLOC_NON_MOVING);
  });
  EXPECT_EQ(expect_coalesced().size(), 200U);
  collect(SCAV_YOUNG);
  EXPECT_EQ(usage().non_moving, 0U);
}

TEST_F(NonMovingSpace, EverySmallSurvivorWithoutSlotsStaysYoung) {
  open("max_age=4,young_size=8m");
  std::vector<void *> kept(3000);
  ASSERT_TRUE(scav_globals_add(thread, kept.data(), kept.size()));
  for (void *&object : kept) object = make_bytes(1, SCAV_ALLOC_NON_MOVING);
  collect(SCAV_YOUNG);
  for (size_t i = 0; i < kept.size(); i += 2) kept[i] = nullptr;
  collect(SCAV_YOUNG);
  EXPECT_EQ(expect_coalesced().size(), kept.size() / 2);
}

TEST_F(NonMovingSpace, ReportedExternalMemoryInterruptsABuffer) {
  open();
  for (int i = 0; i < 4; i++) scav_alloc_with(thread, node_type, 0, SCAV_ALLOC_NON_MOVING);
  scav_report_external(heap, ptrdiff_t{1} << 32);
  scav_alloc_with(thread, node_type, 0, SCAV_ALLOC_NON_MOVING);
  EXPECT_EQ(usage().young_collections + usage().full_collections, 1U);
}

// No collection falls due, so the objects need no roots.
TEST_F(NonMovingSpace, ObjectsAreFoundWhileTheirNeighboursAreBeingMade) {
  open("young_size=16m,verify=false");
  std::atomic<char *> latest{nullptr};
  std::atomic<bool> done{false};
  run_mutators(2, [&](scav_thread *self, size_t number) {
    for (size_t i = 0; number == 0 && i < 10000; i++)
      latest = static_cast<char *>(
          scav_alloc_with(self, bytes_type, 8 + i * 37 % 700, SCAV_ALLOC_NON_MOVING));
    if (number == 0) done = true;
    for (bool last = number == 0; !last;) {
      last = done;
      char *object = latest;
      if (object == nullptr) continue;
      ASSERT_EQ(scav_find_object(self, object + scav_length(object) - 1), object);
      const void *below = scav_find_object(self, object - 17);
      ASSERT_TRUE(below == nullptr || scav_type_of(below) == scav_type_index(bytes_type));
    }
  });
  EXPECT_EQ(usage().young_collections, 0U);
}

// The allocating thread is held halfway through the array until the other has collected.
TEST_F(NonMovingSpace, PausesRunWhileAThreadZeroesAHugeArray) {
  open("limit=1g,min_heap=512m");
  constexpr size_t size = scaled(100 * MiB);
  unsigned char *const used = make_bytes(size);
  std::memset(used, 1, size);
  collect(SCAV_FULL);

  std::atomic<bool> collected{false};
  PageTrap halfway(used + size / 2, [&] { wait_until([&] { return collected.load(); }); });
  run_mutators(2, [&](scav_thread *self, size_t number) {
    if (number == 0) {
      auto *bytes = static_cast<unsigned char *>(scav_alloc_array(self, bytes_type, size));
      ASSERT_EQ(bytes, used);
      EXPECT_EQ(std::count(bytes, bytes + size, 0), ptrdiff_t{size});
      return;
    }
    scav_blocking_enter(self);
    wait_until([&] { return halfway.caught() > 0; });
    scav_blocking_leave(self);
    for (scav_collection_kind kind : {SCAV_YOUNG, SCAV_FULL}) {
      EXPECT_TRUE(scav_collect(self, kind));
      EXPECT_TRUE(shim_next_chunk(heap, {}).claimed);
    }
    collected = true;
  });
}

} // namespace
