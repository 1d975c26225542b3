// A thread may keep an acquire to itself. Whoever releases it, a pause must see the true count.
#include "tests/support/test_heap.h"

#include <random>

namespace {

class MonitorCounts : public HeapTest {
protected:
  void SetUp() override {
    open();
    const scav_monitor_spec spec{};
    ASSERT_TRUE(scav_monitors_configure(thread, &spec, nullptr));
  }

  // A thread's first acquire after a pause is shared, and the next is kept.
  static void *acquire_and_keep(scav_thread *self, Node *object) {
    scav_monitor_release(self, scav_monitor_acquire(self, object));
    return scav_monitor_acquire(self, object);
  }

  Node *make_fixed() const {
    return static_cast<Node *>(scav_alloc_with(thread, node_type, 0, SCAV_ALLOC_NON_MOVING));
  }
};

TEST_F(MonitorCounts, AnAcquireOutlivesItsThread) {
  Node *object = make_fixed();
  scav_scope scope = SCAV_ROOTS(thread, object);
  void *record = nullptr;
  run_mutators(1, [&](scav_thread *self, size_t) { record = acquire_and_keep(self, object); });
  collect(SCAV_FULL);
  ASSERT_EQ(scav_monitor_find(thread, object), record);
  scav_monitor_release(thread, record);
  collect(SCAV_FULL);
  EXPECT_EQ(scav_monitor_find(thread, object), nullptr);
  scav_scope_leave(thread, scope);
}

TEST_F(MonitorCounts, AnExtraReleaseBehindAnotherThreadsAcquireIsNamedByTheNextPause) {
  void *record = acquire_and_keep(thread, make_fixed());
  run_mutators(1, [&](scav_thread *self, size_t) { scav_monitor_release(self, record); });
  EXPECT_DEATH((scav_monitor_release(thread, record), collect(SCAV_FULL)), "not acquired");
}

TEST_F(MonitorCounts, RecordsLastExactlyAsLongAsTheirAcquires) {
  constexpr size_t objects = 4;
  Node **nodes = make_array(objects);
  scav_scope scope = SCAV_ROOTS(thread, nodes);
  for (size_t i = 0; i < objects; i++) SCAV_ASSIGN(thread, nodes[i], make_node(0));
  std::minstd_rand random(1);
  std::vector<void *> held[objects];
  auto take_steps = [&](scav_thread *self, size_t) {
    for (int step = 0; step < 6; step++) {
      const size_t i = random() % objects;
      if (held[i].empty() || random() % 3 == 0) {
        held[i].push_back(scav_monitor_acquire(self, nodes[i]));
      } else {
        scav_monitor_release(self, held[i].back());
        held[i].pop_back();
      }
    }
    if (random() % 3 != 0) return;
    scav_collect(self, SCAV_FULL);
    for (size_t i = 0; i < objects; i++)
      ASSERT_EQ(scav_monitor_find(self, nodes[i]), held[i].empty() ? nullptr : held[i].back());
  };
  for (int round = 0; round < 100; round++) {
    take_steps(thread, 0);
    run_mutators(1, take_steps);
  }
  scav_scope_leave(thread, scope);
}

} // namespace
