// scav/handles.h, scav/management.h and the pins' store, beyond what kinds_test.cpp covers.
#include "tests/support/process.h"
#include "tests/support/test_heap.h"

#include <atomic>
#include <random>

namespace {

using Handles = HeapTest;
using Management = HeapTest;

Node *node_in(const scav_handle *handle) {
  return reinterpret_cast<Node *>(scav_handle_get(handle));
}

uint64_t handle_slots(const Event &event) { return event.roots[SCAV_ROOTS_JNI_HANDLES].slots; }

TEST_F(Handles, RandomUseAgreesWithAModel) {
  open("workers=2");
  std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): it must repeat.
  std::vector<std::pair<scav_handle *, long>> model;
  for (long step = 0; step < 200000; step++) {
    const bool growing = step / 25000 % 2 == 0;
    if (step % 5000 == 0) collect(random() % 4 == 0 ? SCAV_FULL : SCAV_YOUNG);
    if (model.empty() || random() % 4 < (growing ? 3U : 1U)) {
      model.emplace_back(scav_handle_new(thread, value_of(make_node(step))), step);
      continue;
    }
    auto &chosen = model[random() % model.size()];
    ASSERT_EQ(node_in(chosen.first)->value, chosen.second);
    if (random() % 8 == 0) {
      scav_handle_set(thread, chosen.first, value_of(make_node(chosen.second = step)));
    } else {
      scav_handle_free(thread, chosen.first);
      chosen = model.back();
      model.pop_back();
    }
  }
}

TEST_F(Handles, HoldValuesThatAreNotReferences) {
  open();
  static long outside;
  for (scav_value value : {scav_value{0}, scav_value{7}, value_of(&outside), ~scav_value{0}}) {
    const scav_handle *strong = scav_handle_new(thread, value);
    const scav_handle *weak = scav_handle_new_weak(thread, value);
    collect(SCAV_YOUNG);
    collect(SCAV_FULL);
    EXPECT_EQ(scav_handle_get(strong), value);
    EXPECT_EQ(scav_handle_get(weak), value);
  }
}

TEST_F(Handles, ThreadsFreeEachOthersWhileCollectionsRun) {
  open("young_size=1m,verify=false");
  std::vector<std::atomic<scav_handle *>> shared(1000);
  run_mutators(4, [&](scav_thread *self, size_t index) {
    for (size_t i = 0; i < scaled(400000); i++) {
      const size_t place = (i * 7 + index) % shared.size();
      auto *node = static_cast<Node *>(scav_alloc(self, node_type));
      node->value = static_cast<long>(place);
      scav_handle *old = shared[place].exchange(scav_handle_new(self, value_of(node)));
      ASSERT_TRUE(old == nullptr || node_in(old)->value == node->value);
      scav_handle_free(self, old);
    }
  });
  EXPECT_GT(usage().young_collections, 0U);
  for (auto &handle : shared) scav_handle_free(thread, handle);
  EXPECT_EQ(handle_slots(collect(SCAV_FULL)), 0U);
}

TEST_F(Handles, FreeingThemGivesTheMemoryBack) {
  SKIP_IF_SANITIZED();
  open();
  std::vector<scav_handle *> handles(4000000);
  const size_t before = resident_bytes();
  for (scav_handle *&handle : handles) handle = scav_handle_new(thread, 0);
  EXPECT_GT(resident_bytes(), before + 24 * MiB);
  for (scav_handle *handle : handles) scav_handle_free(thread, handle);
  EXPECT_LT(resident_bytes(), before + 6 * MiB);
}

TEST_F(Handles, LeavingAFrameFreesItsLocalsAndThoseOfInnerFrames) {
  open();
  const scav_handle *kept = scav_local_new(thread, value_of(make_node(1)));
  const scav_local_frame outer = scav_local_frame_enter(thread);
  scav_handle *early = scav_local_new(thread, value_of(make_node(2)));
  void *const &freed_early = watch(node_in(early));
  scav_local_frame_enter(thread);
  void *const &inner = watch(node_in(scav_local_new(thread, value_of(make_node(3)))));
  scav_local_free(thread, early);
  collect(SCAV_YOUNG);
  EXPECT_EQ(freed_early, nullptr);
  EXPECT_NE(inner, nullptr);
  scav_local_frame_leave(thread, outer);
  EXPECT_EQ(handle_slots(collect(SCAV_YOUNG)), 1U);
  EXPECT_EQ(inner, nullptr);
  EXPECT_EQ(node_in(kept)->value, 1);
}

TEST_F(Handles, ALoopThatFreesItsLocalsDoesNotGrowItsFrame) {
  open();
  scav_handle *previous = nullptr;
  for (long i = 0; i < 10000; i++) {
    scav_handle *next = scav_local_new(thread, value_of(make_node(i)));
    scav_local_free(thread, previous);
    previous = next;
  }
  EXPECT_EQ(scav_local_frame_enter(thread).start, 1U);
  EXPECT_EQ(node_in(previous)->value, 9999);
}

TEST_F(Handles, DetachingFreesLocalsButNotGlobals) {
  open();
  const scav_handle *global = nullptr;
  run_mutators(1, [&](scav_thread *self, size_t) {
    scav_local_new(self, value_of(scav_alloc(self, node_type)));
    global = scav_handle_new(self, value_of(scav_alloc(self, node_type)));
  });
  EXPECT_EQ(collect(SCAV_YOUNG).survived_bytes, node_bytes);
  EXPECT_NE(node_in(global), nullptr);
}

TEST_F(Handles, OldPinsAddNothingToAScavenge) {
  open("limit=2g,verify=false");
  const size_t count = scaled(10000000);
  Node *list = make_list(count);
  Scope scope(thread, list);
  collect(SCAV_FULL);
  for (Node *node = list; node != nullptr; node = node->next) ASSERT_TRUE(scav_pin(thread, node));
  ASSERT_TRUE(scav_pin(thread, make_node(1)));
  EXPECT_EQ(handle_slots(collect(SCAV_YOUNG)), 1U);
}

TEST_F(Handles, MisuseIsNamed) {
  open();
  scav_handle *freed = scav_handle_new(thread, 0);
  scav_handle *global = scav_handle_new(thread, 0);
  scav_handle_free(thread, freed);
  EXPECT_DEATH(scav_handle_free(thread, freed), "scav_handle_free .* has been freed");
  EXPECT_DEATH(scav_handle_set(thread, freed, 0), "scav_handle_set .* has been freed");
  EXPECT_DEATH(scav_handle_free(thread, scav_local_new(thread, 0)), "use scav_local_free");
  EXPECT_DEATH(scav_local_free(thread, global), "not a local handle of this thread");
  EXPECT_DEATH(scav_local_frame_leave(thread, {5, 0}), "not open on this thread");
  EXPECT_DEATH(scav_handle_free(TestHeap("").thread, global), "another heap");
  *reinterpret_cast<Node **>(global) = make_node(1);
  EXPECT_DEATH(collect(SCAV_YOUNG), "global handles holds a young object that was not stored");
  scav_blocking_enter(thread);
  EXPECT_DEATH(scav_handle_new(thread, 0), "scav_handle_new was called inside a blocking region");
  scav_blocking_leave(thread);
}

TEST_F(Management, ThreadsThatRaceToInstallGetOneObject) {
  open();
  std::vector<void *> winners(4);
  run_mutators(winners.size(), [&](scav_thread *self, size_t index) {
    winners[index] =
        scav_management_install(self, SCAV_FULL_COLLECTOR, scav_alloc(self, node_type));
  });
  ASSERT_NE(winners[0], nullptr);
  EXPECT_THAT(winners, testing::Each(scav_management_get(thread, SCAV_FULL_COLLECTOR)));
  EXPECT_EQ(scav_management_get(thread, SCAV_YOUNG_POOL), nullptr);
  EXPECT_DEATH(scav_management_get(thread, SCAV_MANAGED_PART_COUNT), "not a scav_managed_part");
}

TEST_F(Management, ADumpKeepsItsValuesInOrder) {
  open();
  scav_thread_dump *dump = scav_thread_dump_new(thread);
  for (long i = 0; i < 2000; i++)
    ASSERT_TRUE(scav_thread_dump_add(thread, dump, value_of(make_node(i))));
  collect(SCAV_YOUNG);
  ASSERT_EQ(scav_thread_dump_count(dump), 2000U);
  for (size_t i = 0; i < 2000; i++)
    ASSERT_EQ(reinterpret_cast<Node *>(scav_thread_dump_get(dump, i))->value, i);
  EXPECT_DEATH(scav_thread_dump_get(dump, 2000), "index 2000 in a dump of 2000");
}

} // namespace
