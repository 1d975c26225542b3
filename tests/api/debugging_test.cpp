// The options that help to port a VM and to find its mistakes.
#include "tests/support/test_heap.h"

namespace {

using Debugging = HeapTest;

TEST_F(Debugging, VerifyNamesTheObjectWhoseBarrierWasMissed) {
  open();
  Node *old = make_node(1);
  Scope scope(thread, old);
  tenure();
  Node *young = make_node(2);
  EXPECT_DEATH((old->other = young, collect(SCAV_YOUNG)), "Node.*barrier|barrier.*Node");
}

TEST_F(Debugging, VerifyCatchesAStaleOrInteriorReference) {
  open();
  Node *stale = make_node(1);
  collect(SCAV_YOUNG);
  Node *root = nullptr;
  Scope scope(thread, root);
  EXPECT_DEATH((root = stale, collect(SCAV_YOUNG)), "threads");
  auto *interior = reinterpret_cast<Node *>(&make_node(2)->other);
  EXPECT_DEATH((root = interior, collect(SCAV_YOUNG)), "threads");
}

TEST_F(Debugging, VerifyCatchesACallbackThatReportsASlotTwice) {
  open();
  Node *slot = make_node(1);
  scav_root_callback callback{};
  callback.name = "stutterer";
  add_roots(callback, [&](scav_visitor *visitor, size_t) {
    scav_visit_slot(visitor, &slot);
    scav_visit_range(visitor, &slot, 1);
  });
  EXPECT_DEATH(collect(SCAV_FULL), "stutterer.*twice|twice.*stutterer");
}

TEST_F(Debugging, AMissedRootFaultsAtOnceWhenEvacuatedMemoryIsProtected) {
  for (scav_collection_kind kind : {SCAV_YOUNG, SCAV_FULL}) {
    open("protect_evacuated");
    Node *rooted = make_node(1);
    const volatile long *missed = &rooted->value;
    Scope scope(thread, rooted);
    collect(kind);
    make_node(2);
    EXPECT_EQ(rooted->value, 1);
    EXPECT_DEATH(rooted->value = *missed, "");
  }
}

TEST_F(Debugging, CollectEveryCountsAllocationsOfEveryKind) {
  for (size_t every : {size_t{1}, size_t{7}}) {
    open("collect_every=" + std::to_string(every));
    for (int i = 0; i < 35; i++) {
      make_node(0);
      make_node(0, SCAV_ALLOC_NON_MOVING);
      scav_alloc_array(thread, bytes_type, 3);
    }
    EXPECT_EQ(events.size(), 105 / every);
    for (const Event &event : events) EXPECT_EQ(event.cause, SCAV_CAUSE_COLLECT_EVERY);
  }
}

TEST_F(Debugging, AFullOnlyHeapNeedsNoBarriers) {
  open("full_only,limit=16m");
  Node **table = make_array(100);
  Scope scope(thread, table);
  EXPECT_EQ(collect(SCAV_YOUNG).kind, SCAV_FULL);
  for (size_t i = 0; events.size() < 6; i++) {
    Node *list = make_list(i % 100);
    table[i % 100] = list;
  }
  for (size_t i = 0; i < 100; i++) EXPECT_TRUE(is_list(table[i], i));
  EXPECT_EQ(usage().young_collections, 0U);
}

} // namespace
