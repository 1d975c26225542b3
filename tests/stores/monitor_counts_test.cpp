// A thread may keep an acquire to itself. Whoever releases it, a pause must see the true count.
#include "tests/support/rendezvous.h"
#include "tests/support/test_heap.h"

#include <pthread.h>
#include <random>
#include <thread>
#include <utility>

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

using MonitorHashes = MonitorCounts;

// The header holds the one or the other, so every order of their coming and going matters.
TEST_F(MonitorHashes, AHashAndATagOutlastAnyNumberOfMonitors) {
  constexpr size_t objects = 64;
  Node **nodes = make_array(objects);
  scav_scope scope = SCAV_ROOTS(thread, nodes);
  std::vector<uint32_t> hashes(objects);
  std::vector<void *> held(objects);
  std::minstd_rand random(1);
  for (int step = 0; step < 5000; step++) {
    const size_t i = random() % objects;
    if (nodes[i] == nullptr || (held[i] == nullptr && random() % 8 == 0)) {
      SCAV_ASSIGN(thread, nodes[i], random() % 4 == 0 ? make_fixed() : make_node(0));
      hashes[i] = 0;
    }
    if (hashes[i] == 0 && random() % 4 == 0) {
      ASSERT_EQ(scav_tag_get(thread, nodes[i]), 0U);
      hashes[i] = scav_identity_hash(thread, nodes[i]);
      ASSERT_TRUE(scav_tag_set(thread, nodes[i], hashes[i]));
    }
    if (held[i] != nullptr) {
      ASSERT_EQ(scav_monitor_find(thread, nodes[i]), held[i]);
      scav_monitor_release(thread, std::exchange(held[i], nullptr));
    } else {
      held[i] = scav_monitor_acquire(thread, nodes[i]);
    }
    if (random() % 100 == 0) collect(random() % 3 == 0 ? SCAV_FULL : SCAV_YOUNG);
    ASSERT_EQ(scav_tag_get(thread, nodes[i]), hashes[i]);
    ASSERT_TRUE(hashes[i] == 0 || scav_identity_hash(thread, nodes[i]) == hashes[i]);
  }
  scav_scope_leave(thread, scope);
}

TEST_F(MonitorHashes, ThreadsThatRaceToLockAndHashAgreeOnBoth) {
  constexpr size_t objects = 5000;
  Node **nodes = make_array(objects);
  scav_scope scope = SCAV_ROOTS(thread, nodes);
  for (size_t i = 0; i < objects; i++) SCAV_ASSIGN(thread, nodes[i], make_node(0));
  std::vector<std::pair<void *, uint32_t>> seen[3];
  run_mutators(3, [&](scav_thread *self, size_t number) {
    for (size_t i = 0; i < objects; i++) {
      if ((i + number) % 3 == 0) scav_identity_hash(self, nodes[i]);
      void *record = scav_monitor_acquire(self, nodes[i]);
      seen[number].emplace_back(record, scav_identity_hash(self, nodes[i]));
    }
  });
  EXPECT_TRUE(seen[0] == seen[1] && seen[0] == seen[2]);
  scav_scope_leave(thread, scope);
}

TEST_F(MonitorHashes, AnotherHeapDoesNotGiveAMonitorsNumberForTheHash) {
  TestHeap other("limit=8m");
  Node *node = make_node(1);
  scav_monitor_acquire(thread, node);
  EXPECT_DEATH(scav_identity_hash(other.thread, node), "an object of another heap");
}

// Enough to fill several slabs, whose numbers are then used again.
TEST_F(MonitorHashes, ManyRecordsComeAndGoWithoutConfusion) {
  open("verify=false");
  const scav_monitor_spec spec{SCAV_MAX_MONITOR_BYTES, nullptr, nullptr, nullptr};
  ASSERT_TRUE(scav_monitors_configure(thread, &spec, nullptr));
  constexpr size_t objects = 5000;
  Node **nodes = make_array(objects);
  scav_scope scope = SCAV_ROOTS(thread, nodes);
  for (size_t i = 0; i < objects; i++) SCAV_ASSIGN(thread, nodes[i], make_node(0));
  for (int round = 0; round < 3; round++) {
    for (size_t i = 0; i < objects; i++) scav_monitor_acquire(thread, nodes[i]);
    for (size_t i = 0; i < objects; i++) {
      void *record = scav_monitor_find(thread, nodes[i]);
      ASSERT_EQ(scav_monitor_object(record), nodes[i]);
      scav_monitor_release(thread, record);
    }
    collect(SCAV_FULL);
  }
  scav_scope_leave(thread, scope);
}

// Two threads make a record for one object. The loser exits while it destroys its own, as it would
// if it were cancelled there. No pause may take that record for the object's.
class MonitorsOfAnExitingThread : public HeapTest {
protected:
  void SetUp() override {
    open();
    scav_monitor_spec spec{0, nullptr, nullptr, this};
    spec.init = [](void *, void *data) {
      auto &test = *static_cast<MonitorsOfAnExitingThread *>(data);
      if (test.made++ == 0) wait_until([&] { return test.has_winner.load(); });
    };
    spec.destroy = [](void *, void *data) {
      if (static_cast<MonitorsOfAnExitingThread *>(data)->destroyed++ == 0) pthread_exit(nullptr);
    };
    ASSERT_TRUE(scav_monitors_configure(thread, &spec, nullptr));
  }

  void TearDown() override {
    close();
    EXPECT_EQ(destroyed, made);
  }

  void *win_race_for(void *object) {
    std::thread loser([&] { scav_monitor_acquire(scav_attach(heap), object); });
    wait_until([&] { return made == 1; });
    void *record = scav_monitor_acquire(thread, object);
    has_winner = true;
    loser.join();
    EXPECT_EQ(destroyed, 1);
    return record;
  }

  std::atomic<int> made{0};
  std::atomic<int> destroyed{0};
  std::atomic<bool> has_winner{false};
};

TEST_F(MonitorsOfAnExitingThread, LeaveTheHeaderAlone) {
  Node *node = make_node(1);
  const Scope scope(thread, node);
  const uint32_t hash = scav_identity_hash(thread, node);
  void *record = win_race_for(node);
  collect(SCAV_YOUNG);
  EXPECT_EQ(scav_monitor_find(thread, node), record);
  EXPECT_EQ(scav_identity_hash(thread, node), hash);
}

TEST_F(MonitorsOfAnExitingThread, LeaveTheTableAlone) {
  static Node outside[2];
  void *record = win_race_for(&outside[0]);
  collect(SCAV_FULL);
  scav_monitor_acquire(thread, &outside[1]); // It destroys the records that were dropped.
  EXPECT_EQ(scav_monitor_find(thread, &outside[0]), record);
  EXPECT_EQ(destroyed, 1);
}

} // namespace
