// The heap grows and shrinks with the program, and gives memory back.
#include "tests/support/process.h"
#include "tests/support/test_heap.h"

#include <algorithm>
#include <cstring>
#include <sys/resource.h>

namespace {

using Sizing = HeapTest;

TEST_F(Sizing, AnIdleHeapCostsUnder2MiB) {
  SKIP_IF_SANITIZED();
  size_t before = resident_bytes();
  size_t threads = process_threads();
  open("limit=0,verify=false");
  make_node(1);
  EXPECT_LT(resident_bytes(), before + 2 * MiB);
  EXPECT_EQ(process_threads(), threads);
}

TEST_F(Sizing, DroppingAGibibyteOfSmallObjectsGivesItBack) {
  SKIP_IF_SANITIZED();
  size_t before = resident_bytes();
  open("limit=4g,verify=false");
  Node *list = make_list(GiB / node_bytes);
  Scope scope(thread, list);
  EXPECT_GT(resident_bytes(), GiB);
  EXPECT_LT(usage().full_collections, 20U);
  list = nullptr;
  collect(SCAV_FULL);
  EXPECT_LT(resident_bytes(), before + 56 * MiB);
}

TEST_F(Sizing, DroppingAGibibyteOfLargeObjectsUnderALivingOneGivesItBack) {
  SKIP_IF_SANITIZED();
  size_t before = resident_bytes();
  open("limit=4g,verify=false");
  std::vector<unsigned char *> objects(256);
  ASSERT_TRUE(scav_globals_add(thread, objects.data(), objects.size()));
  for (unsigned char *&object : objects) std::memset(object = make_bytes(4 * MiB), 1, 4 * MiB);
  std::fill(objects.begin(), objects.end() - 1, nullptr);
  collect(SCAV_FULL);
  EXPECT_LT(resident_bytes(), before + 56 * MiB);
}

TEST_F(Sizing, ASmallProgramStaysSmallUnderALargeLimit) {
  open("limit=4g,verify=false,always_tenure");
  Node *list = nullptr;
  Scope scope(thread, list);
  for (size_t made = 0; made < scaled(GiB); made += MiB) list = make_list(MiB / node_bytes);
  for (const Event &event : events) ASSERT_LT(event.before.committed, 128 * MiB);
}

TEST_F(Sizing, YoungSpaceGrowsWhileMuchSurvivesAndShrinksAfterwards) {
  open("limit=1g,verify=false");
  Node *list = make_list((sanitized ? 64 : 128) * MiB / node_bytes);
  Scope scope(thread, list);
  size_t largest = 0;
  for (const Event &event : events) largest = std::max(largest, event.before.young);
  EXPECT_GT(largest, events[0].before.young);
  list = nullptr;
  collect(SCAV_FULL);
  for (size_t end = events.size() + 20; events.size() < end;) make_bytes(4 * KiB);
  EXPECT_LT(events.back().before.young, largest);
}

TEST_F(Sizing, AFixedYoungSizeHolds) {
  open("young_size=2m,verify=false");
  make_list(16 * MiB / node_bytes);
  make_garbage(16 * MiB);
  // When more survives than was expected, the survivors borrow blocks until they are promoted.
  for (size_t i = 1; i < events.size(); i++) {
    size_t survivors = events[i - 1].after.young;
    ASSERT_LE(events[i].before.young, std::max(2 * MiB, survivors + MiB / 2));
  }
  EXPECT_GT(events.back().before.young, MiB);
}

TEST_F(Sizing, TheMinimumHeapIsKeptAndSparesFullCollections) {
  open("min_heap=64m,young_size=4m,verify=false");
  make_list(40 * MiB / node_bytes);
  EXPECT_EQ(usage().full_collections, 0U);
  EXPECT_GE(collect(SCAV_FULL).after.committed, 40 * MiB);
}

TEST_F(Sizing, PretouchMakesTheMinimumHeapResident) {
  SKIP_IF_SANITIZED();
  size_t before = resident_bytes();
  open("min_heap=64m,young_size=16m,pretouch");
  EXPECT_GE(resident_bytes(), before + 60 * MiB);
}

TEST_F(Sizing, MostPagesThatAScavengeCopiesIntoWereTouchedBeforeIt) {
  SKIP_IF_SANITIZED();
  open("verify=false,no_huge_pages,workers=1,young_size=16m");
  static constexpr auto page_faults = [] {
    rusage used{};
    getrusage(RUSAGE_SELF, &used);
    return used.ru_minflt;
  };
  long in_pauses = 0;
  scav_hooks hooks{};
  hooks.before_pause = [](void *count) { *static_cast<long *>(count) -= page_faults(); };
  hooks.after_pause = [](void *count) { *static_cast<long *>(count) += page_faults(); };
  hooks.data = &in_pauses;
  scav_set_hooks(heap, &hooks);
  long before = page_faults();
  make_list(200 * MiB / node_bytes);
  EXPECT_LT(in_pauses, (page_faults() - before) / 4);
}

TEST_F(Sizing, ExternalMemoryIsCountedApartAndBringsOnACollection) {
  open("limit=16m");
  scav_report_external(heap, GiB);
  EXPECT_EQ(usage().external, GiB);
  EXPECT_THAT(events, testing::IsEmpty());
  make_garbage(256 * KiB);
  ASSERT_THAT(events, testing::Not(testing::IsEmpty()));
  EXPECT_EQ(events[0].cause, SCAV_CAUSE_EXTERNAL_MEMORY);
  // Memory that stays in use must not bring on one collection after another.
  make_garbage(MiB);
  EXPECT_LE(events.size(), 4U);
  scav_report_external(heap, -ptrdiff_t{GiB});
  EXPECT_EQ(usage().external, 0U);
}

TEST_F(Sizing, SmallOwnersOfLargeBuffersAreCollectedInTime) {
  for (const char *options : {"", "always_tenure"}) {
    open(options);
    std::deque<void *const *> owners;
    std::vector<Node *> recent(8);
    ASSERT_TRUE(scav_globals_add(thread, recent.data(), recent.size()));
    for (size_t i = 0; i < 4000; i++) {
      owners.push_back(&watch(recent[i % recent.size()] = make_node(0)));
      scav_report_external(heap, 4 * MiB);
      auto dead = std::remove_if(owners.begin(), owners.end(), [](auto *slot) { return !*slot; });
      scav_report_external(heap, (dead - owners.end()) * ptrdiff_t{4 * MiB});
      owners.erase(dead, owners.end());
      ASSERT_LT(usage().external, 128 * MiB) << options;
    }
  }
}

} // namespace
