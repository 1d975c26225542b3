// The clients of the RCU table: scav/intern.h, scav/monitors.h and tags.
#include "tests/support/process.h"
#include "tests/support/test_heap.h"

#include <atomic>

namespace {

bool has_value(const void *node, const void *key) {
  return static_cast<const Node *>(node)->value == *static_cast<const long *>(key);
}

class Interning : public HeapTest {
protected:
  Node *intern(scav_thread *self, long key, uint64_t hash) const {
    auto *candidate = static_cast<Node *>(scav_alloc(self, node_type));
    candidate->value = key;
    return static_cast<Node *>(scav_intern(self, hash, has_value, &key, candidate));
  }
  Node *intern(scav_thread *self, long key) const {
    return intern(self, key, static_cast<uint64_t>(key));
  }
  static void *find(scav_thread *self, long key) {
    return scav_intern_find(self, static_cast<uint64_t>(key), has_value, &key);
  }
};

TEST_F(Interning, KeysWithOneHashStayApartAndMayComeBackAfterDying) {
  open();
  EXPECT_EQ(find(thread, 1), nullptr);
  Node *kept = intern(thread, 1, 0);
  Scope scope(thread, kept);
  intern(thread, 2, 0)->other = kept;
  EXPECT_EQ(intern(thread, 2, 0)->other, kept);
  collect(SCAV_YOUNG);
  EXPECT_EQ(intern(thread, 2, 0)->other, nullptr);
  EXPECT_EQ(intern(thread, 1, 0), kept);
}

TEST_F(Interning, TheTableStaysWholeWithACollectionAtEveryAllocation) {
  open("collect_every=1,verify=false");
  constexpr long count = 5000;
  Node **kept = make_array(count);
  Scope scope(thread, kept);
  for (long key = 0; key < count; key++) {
    SCAV_ASSIGN(thread, kept[key], intern(thread, key));
    intern(thread, -1 - key);
  }
  for (long key = 0; key < count; key++) {
    ASSERT_EQ(find(thread, key), kept[key]);
    ASSERT_EQ(find(thread, -key), key == 0 ? kept[0] : nullptr);
  }
}

TEST_F(Interning, ThreadsGetOneObjectPerKeyWhileTheTableGrowsAndCollectionsRun) {
  open("young_size=1m,verify=false");
  constexpr long keys = scaled(400000);
  Node **first_seen = make_array(keys);
  Scope scope(thread, first_seen);
  run_mutators(4, [&](scav_thread *self, size_t index) {
    for (long key = 0; key < keys; key++) {
      if (key % (keys / 4) == static_cast<long>(index)) scav_collect(self, SCAV_FULL);
      intern(self, -1 - key % 5000); // These die, and come back.
      const Node *node = intern(self, key);
      scav_value seen = 0;
      if (!scav_compare_exchange(self, &first_seen[key], &seen, value_of(node))) {
        ASSERT_EQ(seen, value_of(node));
      }
      ASSERT_EQ(node->value, key);
      ASSERT_EQ(find(self, key / 2), __atomic_load_n(&first_seen[key / 2], __ATOMIC_RELAXED));
    }
  });
  EXPECT_GT(usage().full_collections, 0U);
}

TEST_F(Interning, StringsThatDieLeaveMemoryFlat) {
  SKIP_IF_SANITIZED();
  open("young_size=2m,verify=false");
  long key = 0;
  while (key < 500000) intern(thread, key++);
  const size_t before = resident_bytes();
  while (key < 4000000) intern(thread, key++);
  EXPECT_LT(resident_bytes(), before + 8 * MiB);
}

struct Lock {
  std::atomic<bool> taken;
  bool ready;
};

class Monitors : public HeapTest {
protected:
  ~Monitors() override { close(); } // The heap's last callbacks count in this object.

  void configure(size_t record_bytes = sizeof(Lock)) {
    scav_monitor_spec spec{record_bytes, nullptr, nullptr, this};
    spec.init = [](void *record, void *self) {
      EXPECT_FALSE(static_cast<Lock *>(record)->ready);
      static_cast<Lock *>(record)->ready = true;
      static_cast<Monitors *>(self)->records++;
    };
    spec.destroy = [](void *, void *self) { static_cast<Monitors *>(self)->records--; };
    ASSERT_TRUE(scav_monitors_configure(thread, &spec, nullptr));
  }

  std::atomic<long> records{0};
};

TEST_F(Monitors, ARecordLastsUntilACollectionFindsItIdle) {
  open();
  configure(SCAV_MAX_MONITOR_BYTES);
  Node *node = make_node(1);
  scav_root(thread, &node); // Until the heap is closed.
  EXPECT_EQ(scav_monitor_find(thread, node), nullptr);
  void *record = scav_monitor_acquire(thread, node);
  EXPECT_EQ(value_of(record) % 16, 0U);
  EXPECT_EQ(scav_monitor_acquire(thread, node), record);
  scav_monitor_release(thread, record);
  collect(SCAV_FULL);
  EXPECT_EQ(scav_monitor_find(thread, node), record);
  scav_monitor_release(thread, record);
  collect(SCAV_FULL);
  EXPECT_EQ(scav_monitor_find(thread, node), nullptr);
  scav_monitor_acquire(thread, node);
  EXPECT_EQ(records, 1);
  close();
  EXPECT_EQ(records, 0);
}

TEST_F(Monitors, IdleRecordsBringOnTheCollectionThatFreesThem) {
  open("young_size=8m,verify=false");
  configure(SCAV_MAX_MONITOR_BYTES);
  size_t most_records = 0;
  for (int i = 0; i < 200000; i++) {
    scav_monitor_release(thread, scav_monitor_acquire(thread, make_node(i)));
    most_records = std::max(most_records, size_t(records));
  }
  // An allocation buffer's worth of objects may be locked after eden is spent.
  EXPECT_LT(most_records * SCAV_MAX_MONITOR_BYTES, size_t{32} << 20);
  EXPECT_GT(usage().young_collections, 0U);
}

TEST_F(Monitors, AnObjectOutsideTheHeapHasOneToo) {
  open();
  configure();
  static Node outside;
  void *record = scav_monitor_acquire(thread, &outside);
  collect(SCAV_FULL);
  EXPECT_EQ(scav_monitor_find(thread, &outside), record);
  EXPECT_EQ(scav_monitor_object(record), &outside);
}

TEST_F(Monitors, LocksBuiltOnThemExcludeWhileCollectionsRun) {
  open("young_size=1m,verify=false");
  configure();
  constexpr size_t objects = 500;
  constexpr size_t rounds = scaled(160000);
  Node **nodes = make_array(objects);
  scav_root(thread, &nodes); // Until the heap is closed.
  for (size_t i = 0; i < objects; i++) SCAV_ASSIGN(thread, nodes[i], make_node(0));
  run_mutators(4, [&](scav_thread *self, size_t) {
    for (size_t i = 0; i < rounds; i++) {
      auto *lock = static_cast<Lock *>(scav_monitor_acquire(self, nodes[i % objects]));
      ASSERT_TRUE(lock->ready);
      while (lock->taken.exchange(true)) {
        scav_blocking_enter(self);
        sched_yield();
        scav_blocking_leave(self);
      }
      const long before = static_cast<Node *>(scav_monitor_object(lock))->value;
      scav_alloc_array(self, bytes_type, 200);
      if (i % 4000 == 0) scav_collect(self, SCAV_FULL);
      static_cast<Node *>(scav_monitor_object(lock))->value = before + 1;
      lock->taken = false;
      scav_monitor_release(self, lock);
    }
  });
  for (size_t i = 0; i < objects; i++) ASSERT_EQ(nodes[i]->value, 4 * rounds / objects);
  close();
  EXPECT_EQ(records, 0);
}

TEST_F(Monitors, MisuseIsNamed) {
  open();
  EXPECT_DEATH(scav_monitor_acquire(thread, make_node(1)), "before scav_monitors_configure");
  scav_monitor_spec spec{SCAV_MAX_MONITOR_BYTES + 1, nullptr, nullptr, nullptr};
  scav_error error{};
  EXPECT_FALSE(scav_monitors_configure(thread, &spec, &error));
  EXPECT_THAT(error.message, testing::HasSubstr("the most is 1024"));
  configure();
  spec.record_bytes = 8;
  EXPECT_FALSE(scav_monitors_configure(thread, &spec, &error));
  EXPECT_THAT(error.message, testing::HasSubstr("already"));
  EXPECT_DEATH(scav_monitor_acquire(thread, nullptr), "scav_monitor_acquire was given NULL");
  void *record = scav_monitor_acquire(thread, make_node(1));
  scav_monitor_release(thread, record);
  EXPECT_DEATH(scav_monitor_release(thread, record), "not acquired");
}

class Tags : public BothKindsTest {
protected:
  void SetUp() override {
    open("young_size=4m");
    scav_tags_on_freed(
        thread, [](uint64_t tag, void *self) { static_cast<Tags *>(self)->freed.push_back(tag); },
        this);
  }
  std::vector<uint64_t> freed;
};
INSTANTIATE_FOR_BOTH_KINDS(Tags);

TEST_P(Tags, OnlyADeadObjectsLastTagIsReported) {
  Node *kept = make_node(1);
  scav_root(thread, &kept); // Until the heap is closed.
  EXPECT_EQ(scav_tag_get(thread, kept), 0U);
  scav_tag_set(thread, kept, 1);
  Node *untagged = make_node(2);
  scav_tag_set(thread, untagged, 2);
  scav_tag_set(thread, untagged, 0);
  EXPECT_EQ(scav_tag_get(thread, untagged), 0U);
  Node *retagged = make_node(3);
  scav_tag_set(thread, retagged, 3);
  scav_tag_set(thread, retagged, UINT64_MAX);
  collect(GetParam());
  EXPECT_THAT(freed, testing::IsEmpty());
  scav_tags_flush(thread);
  EXPECT_EQ(scav_tag_get(thread, kept), 1U);
  close();
  EXPECT_THAT(freed, testing::ElementsAre(UINT64_MAX));
}

TEST_P(Tags, EachDeathIsReportedOnceWhileThreadsTag) {
  constexpr size_t each = scaled(100000);
  run_mutators(3, [&](scav_thread *self, size_t index) {
    for (size_t i = 0; i < each; i++) {
      scav_tag_set(self, scav_alloc(self, node_type), 1 + index * each + i);
      if (i % (each / 5) == index) scav_collect(self, GetParam());
      if (i % 1000 == 0) scav_tags_flush(self);
    }
  });
  collect(SCAV_FULL);
  scav_tags_flush(thread);
  std::sort(freed.begin(), freed.end());
  ASSERT_EQ(freed.size(), 3 * each);
  for (size_t i = 0; i < freed.size(); i++) ASSERT_EQ(freed[i], i + 1);
}

} // namespace
