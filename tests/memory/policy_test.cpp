// What the sizing policy makes of programs with different lifetimes, in bytes and collections.
#include "tests/support/process.h"
#include "tests/support/test_heap.h"

#include <algorithm>
#include <cstring>
#include <sys/resource.h>
#include <unistd.h>

namespace {

class Policy : public HeapTest {
protected:
  static constexpr size_t piece_bytes = 4 * KiB;

  // Allocates `total_bytes` in pieces, each of which lives until `window_bytes` more have come.
  void slide_window(size_t window_bytes, size_t total_bytes) {
    size_t count = window_bytes / piece_bytes;
    std::vector<unsigned char *> window(count);
    scav_scope scope = scav_scope_enter(thread);
    scav_root_range(thread, window.data(), count);
    for (size_t i = 0; i < total_bytes / piece_bytes; i++)
      window[i % count] = make_bytes(piece_bytes - 16);
    scav_scope_leave(thread, scope);
  }

  void run_until_collections(size_t count) {
    for (size_t end = events.size() + count; events.size() < end;) make_bytes(piece_bytes);
  }

  size_t largest_young() const {
    size_t largest = 0;
    for (const Event &event : events) largest = std::max(largest, event.before.young);
    return largest;
  }

  size_t copied_bytes() const {
    size_t copied = 0;
    for (const Event &event : events) copied += event.survived_bytes + event.promoted_bytes;
    return copied;
  }

  static long page_faults() {
    rusage used{};
    getrusage(RUSAGE_THREAD, &used);
    return used.ru_minflt;
  }
};

TEST_F(Policy, MuchDataThatLastsIsCopiedTwice) {
  open("young_size=8m,max_age=15,verify=false");
  constexpr size_t bytes = MiB / 2;
  for (size_t round = 0; round < 2; round++) {
    events.clear();
    Node *list = make_list(bytes / node_bytes);
    Scope scope(thread, list);
    run_until_collections(4);
    EXPECT_EQ(space_of(list), SCAV_OLD_SPACE);
    EXPECT_LE(copied_bytes(), 2 * bytes);
  }
}

TEST_F(Policy, DataThatLastedIsNoReasonToPromoteWhatComesAfterAQuietSpell) {
  open("young_size=8m,verify=false");
  Node *lasting = make_list(MiB / node_bytes);
  Scope scope(thread, lasting);
  run_until_collections(3);
  events.clear();
  slide_window(MiB, 32 * MiB);
  for (const Event &event : events) EXPECT_EQ(event.promoted_bytes, 0U);
}

TEST_F(Policy, WhatARequestedCollectionPromotedIsForgottenAfterOneQuietScavenge) {
  open("young_size=8m,verify=false");
  Node *lasting = make_list(4 * MiB / node_bytes);
  Scope scope(thread, lasting);
  ASSERT_TRUE(events.empty());
  ASSERT_EQ(collect(SCAV_FULL).promoted_bytes, 4 * MiB);
  run_until_collections(1);
  lasting = make_list(10);
  EXPECT_EQ(collect(SCAV_YOUNG).promoted_bytes, 0U);
}

TEST_F(Policy, SurvivorsThatWouldHalveEdenArePromotedIfOldSpaceHasRoom) {
  open("young_size=8m,verify=false");
  slide_window(5 * MiB / 2, 64 * MiB);
  EXPECT_LT(copied_bytes(), 26 * MiB); // Kept young, they would be copied about 20 times.
}

TEST_F(Policy, SurvivorsThatSoonDieAreNeverPromoted) {
  open("young_size=8m,verify=false");
  slide_window(MiB, 64 * MiB);
  ASSERT_GT(events.size(), 8U);
  for (const Event &event : events) EXPECT_EQ(event.promoted_bytes, 0U);
}

TEST_F(Policy, EdenGrowsBeyondAmpleOnlyForSurvivorsThatSoonDie) {
  SKIP_IF_SANITIZED();
  open("limit=4g,verify=false");
  slide_window(12 * MiB, 320 * MiB);
  EXPECT_GT(largest_young(), 160 * MiB);
  for (const Event &event : events) EXPECT_LE(event.before.committed, 288 * MiB);

  // As much survives each scavenge here, but for good.
  open("limit=4g,verify=false");
  Node *list = nullptr;
  Scope scope(thread, list);
  for (size_t made = 0; made < 256 * MiB; made += piece_bytes) {
    for (size_t i = 0; i < piece_bytes / 6 / node_bytes; i++) {
      Node *node = make_node(0);
      node->next = list;
      list = node;
    }
    make_bytes(piece_bytes / 6 * 5);
  }
  EXPECT_LT(largest_young(), 96 * MiB);
}

TEST_F(Policy, DataThatTurnsOverInATightHeapGetsOnlyFullCollectionsUntilItStops) {
  open("limit=32m,young_size=10m,verify=false");
  slide_window(17 * MiB, 160 * MiB);
  EXPECT_LT(events.size(), 22U);
  for (size_t i = 0; i < events.size(); i++) {
    EXPECT_FALSE(events[i].promotion_failed) << i;
    if (i < 6) continue;
    EXPECT_EQ(events[i].kind, SCAV_FULL);
    EXPECT_GE(events[i].before.young, 9 * MiB); // No room is kept for survivors.
  }
  run_until_collections(3);
  EXPECT_EQ(events.back().kind, SCAV_YOUNG);
}

TEST_F(Policy, ScavengesUseUpTheRoomInOldSpaceBetweenFullCollections) {
  for (const char *options : {"limit=32m,young_size=10m", "limit=44m,young_size=10m"}) {
    open(std::string(options) + ",verify=false");
    slide_window(13 * MiB, 160 * MiB);
    EXPECT_LE(usage().full_collections, 12U) << options; // One for each eden would be 15.
    for (const Event &event : events) EXPECT_FALSE(event.promotion_failed) << options;
  }
}

// Young space borrows for its first survivors, and must pay that back. Old space must find its
// gaps, though each buffer of these large objects leaves a scrap in front of them.
TEST_F(Policy, AFullHeapOfSteadySizeStopsFaulting) {
  SKIP_IF_SANITIZED();
  open("limit=44m,young_size=10m,no_huge_pages,workers=1,verify=false");
  long before = page_faults();
  slide_window(13 * MiB, 320 * MiB);
  EXPECT_LT((page_faults() - before) * getpagesize(), long{MiB} * 44 * 2);
}

TEST_F(Policy, OneChangeOfLiveDataAfterCheapScavengesIsNotTakenForTurnover) {
  open("limit=32m,young_size=10m,verify=false");
  Node *list = make_list(8 * MiB / node_bytes);
  Scope scope(thread, list);
  run_until_collections(20);
  list = nullptr;
  list = make_list(7 * MiB / node_bytes);
  collect(SCAV_FULL);
  run_until_collections(1);
  EXPECT_EQ(events.back().kind, SCAV_YOUNG);
}

// Once a node is old, it keeps all later ones alive through every scavenge, dead or not.
TEST_F(Policy, AQueueThatWasOnceOldIsNotCopiedWholeEverAfter) {
  open("young_size=16m,verify=false");
  Node *head = make_node(0);
  Node *tail = head;
  Scope scope(thread, head, tail);
  collect(SCAV_FULL);
  auto pass = [&](size_t bytes, bool consumes) {
    for (size_t i = 0; i < bytes / 256; i++) {
      SCAV_ASSIGN(thread, tail->other, reinterpret_cast<Node *>(make_bytes(256 - 16 - node_bytes)));
      SCAV_ASSIGN(thread, tail->next, make_node(0));
      tail = tail->next;
      if (consumes) head = head->next;
    }
  };
  pass(2 * MiB, false);
  pass(96 * MiB, true);
  events.clear();
  pass(64 * MiB, true);
  EXPECT_LT(copied_bytes(), 16 * MiB);
}

TEST_F(Policy, EdenGetsTheRoomThatIsTooSmallToPromoteInto) {
  open("limit=48m,verify=false");
  Node *list = make_list(14 * MiB / node_bytes);
  Scope scope(thread, list);
  slide_window(10 * MiB, 160 * MiB);
  EXPECT_EQ(events.back().kind, SCAV_FULL);
  EXPECT_GT(events.back().before.young, 15 * MiB); // Of about 21 that are free.
}

TEST_F(Policy, ScavengesReturnToAHeapThatIsMostlyYoung) {
  open("limit=32m,min_heap=32m,young_size=28m,verify=false");
  slide_window(12 * MiB, 64 * MiB);
  EXPECT_EQ(events.back().kind, SCAV_FULL);
  run_until_collections(8);
  EXPECT_EQ(events.back().kind, SCAV_YOUNG);
}

TEST_F(Policy, AProgramWithPhasesKeepsItsEdenAndOneThatStaysQuietGivesItBack) {
  SKIP_IF_SANITIZED();
  open("limit=64m,verify=false");
  for (size_t phase = 0; phase < 3; phase++) {
    slide_window(2 * MiB, 64 * MiB);
    events.clear();
    run_until_collections(20);
    bool shrank = events.back().before.young < largest_young() / 4 * 3;
    EXPECT_EQ(shrank, phase == 0) << phase;
  }
  size_t largest = largest_young();
  run_until_collections(48);
  EXPECT_LT(events.back().before.young, largest / 4 * 3);
}

TEST_F(Policy, PromotionPrefersTouchedMemoryToAGapThatWasGivenBack) {
  SKIP_IF_SANITIZED();
  open("young_size=8m,always_tenure,no_huge_pages,workers=1,verify=false");
  Node *dropped = make_list(24 * MiB / node_bytes);
  Node *kept = nullptr;
  Scope scope(thread, dropped, kept);
  tenure();
  kept = make_list(MiB / node_bytes);
  tenure();
  dropped = nullptr;
  collect(SCAV_FULL);
  ASSERT_GT(events.back().after.committed, usage().committed + 12 * MiB);
  slide_window(4 * MiB, 9 * MiB); // Shows the policy how much to expect.
  Node *promoted = make_list(MiB / node_bytes);
  Scope more(thread, promoted);
  run_until_collections(1);
  size_t in_gap = 0;
  for (const Node *node = promoted; node != nullptr; node = node->next) in_gap += node < kept;
  EXPECT_LT(in_gap * node_bytes, MiB / 2);
  EXPECT_EQ(events.back().after.committed, events.back().before.committed);
}

TEST_F(Policy, PromotionFillsWhatIsLeftOfAGapThatWasPartlyGivenBack) {
  open("limit=24m,min_heap=24m,young_size=2m,always_tenure,no_huge_pages,workers=1");
  Node *dropped = make_list(14 * MiB / node_bytes);
  Node *kept = nullptr;
  unsigned char *large = nullptr;
  Scope scope(thread, dropped, kept, large);
  tenure();
  kept = make_list(MiB / node_bytes);
  tenure();
  dropped = nullptr;
  collect(SCAV_FULL);
  large = make_bytes(10 * MiB); // Takes about half of the gap.
  long before = page_faults();
  dropped = make_list(4 * MiB / node_bytes);
  collect(SCAV_YOUNG);
  EXPECT_LT(dropped, kept);
  EXPECT_TRUE(sanitized || page_faults() - before < 300); // The list fills 1,000 pages.
}

TEST_F(Policy, RoomIsKeptForSurvivorsThatComeAtEveryOtherScavenge) {
  open("limit=64m,min_heap=64m,young_size=40m,pretouch,verify=false");
  for (size_t round = 0; round < 4; round++) {
    events.clear();
    Node *list = make_list(10 * MiB / node_bytes);
    Scope scope(thread, list);
    run_until_collections(1);
    EXPECT_TRUE(round == 0 || events.back().promoted_bytes == 0) << round;
    list = nullptr;
    run_until_collections(1);
  }
}

TEST_F(Policy, AGrowingHeapIsNotTakenForOneThatTurnsOver) {
  open("young_size=4m,verify=false");
  slide_window(48 * MiB, 48 * MiB);
  EXPECT_EQ(usage().full_collections, 1U);
  EXPECT_EQ(events.back().kind, SCAV_YOUNG);
}

TEST_F(Policy, AHeapThatOnlyGrowsIsSeldomMarkedAndHasAModestEden) {
  SKIP_IF_SANITIZED();
  open("limit=4g,verify=false");
  slide_window(400 * MiB, 400 * MiB);
  run_until_collections(1);
  EXPECT_EQ(usage().full_collections, 1U);
  EXPECT_LT(largest_young(), 200 * MiB);
}

TEST_F(Policy, UnexpectedSurvivorsOverflowIntoOldSpaceThatIsAlreadyTouched) {
  SKIP_IF_SANITIZED();
  open("limit=32m,min_heap=32m,young_size=10m,pretouch,workers=1,verify=false");
  long before = page_faults();
  slide_window(10 * MiB, 10 * MiB);
  EXPECT_EQ(usage().young_collections, 1U);
  EXPECT_LT(page_faults() - before, 500); // The survivors fill 2,000 pages.
}

TEST_F(Policy, TheTablesOfAFullCollectionWereTouchedBeforeIt) {
  SKIP_IF_SANITIZED();
  open("young_size=64m,full_only,workers=1,verify=false");
  make_garbage(60 * MiB);
  long before = page_faults();
  collect(SCAV_FULL);
  EXPECT_LT(page_faults() - before, 150); // Its marks and breaks fill 300 pages.
}

TEST_F(Policy, ASmallHeapThatStartsOnHugePagesKeepsToItsLimit) {
  SKIP_IF_SANITIZED();
  reset_peak_resident_bytes();
  size_t before = resident_bytes() - mapped_file_bytes();
  open("limit=32m,min_heap=32m,young_size=10m,pretouch,verify=false");
  for (size_t round = 0; round < 4; round++) { // Memory goes from each space to the others.
    std::memset(make_bytes(24 * MiB), 1, 24 * MiB);
    slide_window(20 * MiB, 32 * MiB);
  }
  EXPECT_LE(peak_resident_bytes() - mapped_file_bytes() - before, 33 * MiB);
}

TEST_F(Policy, ObjectsOfEverySizeAreZeroedInReusedMemory) {
  open("young_size=1m,verify=false");
  for (size_t length = 0; length < 12 * KiB; length += 1 + length / 512) {
    unsigned char *bytes = make_bytes(length);
    ASSERT_EQ(size_t(std::count(bytes, bytes + length, 0)), length);
    std::memset(bytes, 0xff, length);
  }
  EXPECT_GT(events.size(), 3U);
}

} // namespace
