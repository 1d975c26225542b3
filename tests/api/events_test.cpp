// scav/collect.h and scav/events.h.
#include "tests/support/test_heap.h"

#include <atomic>
#include <numeric>
#include <set>
#include <thread>

namespace {

using Requests = HeapTest;
using Events = BothKindsTest;
INSTANTIATE_FOR_BOTH_KINDS(Events);

TEST_P(Events, DescribeTheCollection) {
  open("workers=3");
  collect(SCAV_YOUNG);
  Node *list = make_list(1000);
  Scope scope(thread, list);
  make_garbage(100 * KiB);
  ASSERT_TRUE(scav_collect_with(thread, GetParam(), 0, "a reason"));

  ASSERT_EQ(events.size(), 2U);
  const Event &event = events[1];
  EXPECT_EQ(event.number, 1U);
  EXPECT_EQ(event.kind, GetParam());
  EXPECT_EQ(event.cause, SCAV_CAUSE_EXPLICIT);
  EXPECT_EQ(event.reason_text, "a reason");
  EXPECT_EQ(events[0].reason_text, scav_cause_name(SCAV_CAUSE_EXPLICIT));
  EXPECT_GE(event.start_ns, events[0].start_ns + events[0].pause_ns);
  EXPECT_EQ(std::accumulate(event.phase_ns, event.phase_ns + SCAV_PHASE_COUNT, uint64_t{0}),
            event.pause_ns);
  EXPECT_EQ(event.phase_ns[SCAV_PHASE_COMPACT] != 0, GetParam() == SCAV_FULL);

  EXPECT_GE(event.before.young, 1000 * node_bytes + 100 * KiB);
  EXPECT_GE(event.after.used, 1000 * node_bytes);
  EXPECT_LT(event.after.used, event.before.used);
  EXPECT_EQ(event.after.used, event.after.young + event.after.old + event.after.non_moving);
  EXPECT_EQ(event.after.limit, 256 * MiB);
  EXPECT_EQ(usage().full_collections, GetParam() == SCAV_FULL ? 1U : 0U);
  EXPECT_EQ(usage().young_collections + usage().full_collections, 2U);
  EXPECT_FALSE(event.promotion_failed);

  EXPECT_EQ(event.worker_count, 3U);
  EXPECT_EQ(event.total(&scav_worker_figures::objects), 1000U);
  EXPECT_EQ(event.total(&scav_worker_figures::bytes_copied), 1000 * node_bytes);
  EXPECT_GE(event.total(&scav_worker_figures::tasks), 1U);
}

TEST_P(Events, HooksRunInOrderAroundThePause) {
  open();
  struct Trace {
    scav_heap *heap;
    Node *node;
    std::vector<std::string> calls;
    std::vector<const Node *> addresses;
    void note(const std::string &call) {
      scav_usage now = scav_heap_usage(heap);
      calls.push_back(call + " " + std::to_string(now.young_collections + now.full_collections) +
                      " " + std::to_string(node->value));
      addresses.push_back(node);
    }
  } trace{heap, make_node(7), {}, {}};
  Scope scope(thread, trace.node);
  scav_hooks hooks{};
  hooks.before_pause = [](void *data) { static_cast<Trace *>(data)->note("before"); };
  hooks.after_pause = [](void *data) { static_cast<Trace *>(data)->note("after"); };
  hooks.on_collection = [](const scav_event *, void *data) {
    static_cast<Trace *>(data)->note("event");
  };
  hooks.data = &trace;
  scav_set_hooks(heap, &hooks);
  scav_collect(thread, GetParam());
  scav_set_hooks(heap, nullptr);
  scav_collect(thread, GetParam());
  ASSERT_THAT(trace.calls, testing::ElementsAre("before 0 7", "after 1 7", "event 1 7"));
  EXPECT_NE(trace.addresses[0], trace.addresses[1]);
}

TEST(Names, OfCausesAndPhasesDiffer) {
  std::set<std::string> names;
  for (int i = 0; i < SCAV_CAUSE_COUNT; i++) names.insert(scav_cause_name(scav_cause(i)));
  for (int i = 0; i < SCAV_PHASE_COUNT; i++) names.insert(scav_phase_name(scav_phase(i)));
  EXPECT_EQ(names.size(), size_t{SCAV_CAUSE_COUNT} + SCAV_PHASE_COUNT);
  EXPECT_STREQ(scav_cause_name(SCAV_CAUSE_ALLOCATION), "Allocation Failure");
  EXPECT_STREQ(scav_phase_name(SCAV_PHASE_TRACE), "trace");
}

TEST_F(Requests, FlagsAppearInTheEvent) {
  open();
  constexpr unsigned flags = SCAV_MAXIMUM_COMPACTION | SCAV_CLEAR_SOFT_REFERENCES;
  EXPECT_EQ(collect(SCAV_FULL, flags).flags, flags);
  EXPECT_EQ(collect(SCAV_FULL).flags, 0U);
}

TEST_F(Requests, CanBeIgnoredWhileAllocationStillCollects) {
  open("ignore_explicit,young_size=1m");
  EXPECT_FALSE(scav_collect(thread, SCAV_YOUNG));
  EXPECT_FALSE(scav_collect(thread, SCAV_FULL));
  EXPECT_THAT(events, testing::IsEmpty());
  make_garbage(2 * MiB);
  ASSERT_THAT(events, testing::Not(testing::IsEmpty()));
  EXPECT_EQ(events[0].cause, SCAV_CAUSE_ALLOCATION);
}

// Thread 0 asks first. The pause cannot start until the others have asked too.
class Merging : public HeapTest {
protected:
  struct Request {
    scav_collection_kind kind;
    unsigned flags;
  };
  void ask_at_once(Request first, Request rest) {
    open();
    constexpr size_t count = 6;
    std::atomic<size_t> running{0};
    run_mutators(count, [&](scav_thread *self, size_t number) {
      running++;
      while (number == 0 ? running < count : !scav_stop_pending(self)) std::this_thread::yield();
      Request request = number == 0 ? first : rest;
      EXPECT_TRUE(scav_collect_with(self, request.kind, request.flags, nullptr));
    });
  }
};

TEST_F(Merging, EqualRequestsShareOneCollection) {
  for (scav_collection_kind kind : {SCAV_YOUNG, SCAV_FULL}) {
    ask_at_once({kind, 0}, {kind, 0});
    EXPECT_EQ(events.size(), 1U);
  }
}

TEST_F(Merging, AFullCollectionServesRequestsForAScavenge) {
  ask_at_once({SCAV_FULL, 0}, {SCAV_YOUNG, 0});
  EXPECT_EQ(events.size(), 1U);
}

TEST_F(Merging, ALessThoroughCollectionDoesNotServe) {
  ask_at_once({SCAV_YOUNG, 0}, {SCAV_FULL, 0});
  EXPECT_EQ(usage().full_collections, 1U);
  ask_at_once({SCAV_FULL, 0}, {SCAV_FULL, SCAV_MAXIMUM_COMPACTION});
  EXPECT_LE(events.size(), 2U);
  EXPECT_EQ(events.back().flags, unsigned{SCAV_MAXIMUM_COMPACTION});
}

TEST_F(Merging, ThreadsThatRunOutTogetherCollectOnce) {
  open("young_size=8m,verify=false");
  run_mutators(8, [&](scav_thread *self, size_t) {
    for (size_t made = 0; made < 16 * MiB; made += KiB) scav_alloc_array(self, bytes_type, KiB);
  });
  ASSERT_GT(events.size(), 8U);
  for (const Event &event : events) EXPECT_GT(event.before.young, 2 * MiB) << event.number;
}

} // namespace
