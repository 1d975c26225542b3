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
      EXPECT_FALSE(after_free && chunk.object == nullptr) << "two free chunks are adjacent";
      after_free = chunk.object == nullptr;
      if (after_free && chunk.end - chunk.start >= least_listed_bytes) listable.insert(chunk.start);
      if (after_free) continue;
      objects.insert(chunk.object);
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
    for (unsigned char *&object : kept) object = make_bytes(1008, SCAV_ALLOC_NON_MOVING);
    const unsigned char *const first = kept[0];
    for (size_t index : order) {
      kept[index] = nullptr;
      collect(index == 1 ? SCAV_FULL : SCAV_YOUNG);
    }
    collect(SCAV_FULL);
    EXPECT_EQ(make_bytes(3 * 1024 - 16, SCAV_ALLOC_NON_MOVING), first);
  } while (std::next_permutation(order.begin(), order.end()));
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
