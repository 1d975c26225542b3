// Scav's tables at awkward moments: a collection at every step of their growth, and no malloc.
#include "tests/loaders/loader_fixture.h"
#include "tests/support/failing_malloc.h"

#include <utility>

namespace {

bool has_value(const void *node, const void *key) {
  return static_cast<const Node *>(node)->value == *static_cast<const long *>(key);
}

// Enters each of its nodes in every table that can look one up.
class Tables : public LoaderTest {
protected:
  void start(const std::string &options) {
    open(options);
    scav_set_hooks(heap, nullptr); // Recording an event needs malloc.
    const scav_monitor_spec spec{};
    ASSERT_TRUE(scav_monitors_configure(thread, &spec, nullptr));
    ASSERT_TRUE(scav_scope_reserve(thread, 16));
    rows.clear();
    rows.reserve(most_rows);
    Node *owner = make_node(-1);
    ASSERT_NE(scav_handle_new(thread, value_of(owner)), nullptr);
    loader = make_loader(owner);
    dump = scav_thread_dump_new(thread);
  }

  // Returns false if any table had no memory; the others then hold an entry that is in no row.
  bool add_row() {
    const long key = keys++;
    Node *node = make_node(key);
    Scope scope(thread, node);
    scav_value defined = 0;
    Row row{key};
    const bool added =
        (row.strong = scav_handle_new(thread, value_of(node))) != nullptr &&
        (row.weak = scav_handle_new_weak(thread, value_of(node))) != nullptr &&
        (row.local = scav_local_new(thread, value_of(node))) != nullptr &&
        (row.monitor = scav_monitor_acquire(thread, node)) != nullptr &&
        (row.field = add_static(loader, node)) != nullptr &&
        scav_intern(thread, uint64_t(key), has_value, &key, node) != nullptr &&
        scav_tag_set(thread, node, uint64_t(key) + 1) &&
        scav_dictionary_add(thread, loader, &key, sizeof key, &(defined = value_of(node))) &&
        scav_thread_dump_add(thread, dump, value_of(node));
    if (added) rows.push_back(row);
    return added;
  }

  void expect_rows_whole() {
    ASSERT_EQ(scav_thread_dump_count(dump), rows.size());
    for (size_t i = 0; i < rows.size(); i++) {
      const Row &row = rows[i];
      Node *node = node_in(scav_handle_get(row.strong));
      ASSERT_EQ(node->value, row.key);
      scav_value defined = 0;
      scav_dictionary_find(thread, loader, &row.key, sizeof row.key, &defined);
      const scav_value found[] = {
          scav_handle_get(row.weak),
          scav_handle_get(row.local),
          value_of(scav_monitor_object(row.monitor)),
          *row.field,
          value_of(scav_intern_find(thread, uint64_t(row.key), has_value, &row.key)),
          defined,
          scav_thread_dump_get(dump, i)};
      ASSERT_THAT(found, testing::Each(value_of(node))) << row.key;
      ASSERT_EQ(scav_monitor_find(thread, node), row.monitor);
      ASSERT_EQ(scav_tag_get(thread, node), uint64_t(row.key) + 1);
    }
  }

  // Ephemerons, finalizers, destructors, a pin, loaders to unload and a large object to sweep.
  void add_other_work() {
    const scav_weak_field fields[] = {{offsetof(Node, next), SCAV_EPHEMERON_KEY, true},
                                      {offsetof(Node, other), SCAV_EPHEMERON_VALUE, false}};
    scav_type_spec spec{};
    spec.name = "ephemeron";
    spec.size = sizeof(Node);
    spec.weak_fields = fields;
    spec.weak_field_count = 2;
    spec.destructor = [](void *, void *) {};
    const scav_type ephemeron_type = register_type(spec);
    constexpr size_t count = 20000;
    Node **chain = make_array(count);
    Node *key = make_node(0);
    Scope scope(thread, chain, key);
    ASSERT_NE(scav_handle_new(thread, value_of(chain)), nullptr);
    ASSERT_TRUE(scav_pin(thread, key));
    for (size_t i = 0; i < count; i++) {
      SCAV_ASSIGN(thread, chain[i], static_cast<Node *>(scav_alloc(thread, ephemeron_type)));
      SCAV_SET(thread, chain[i], next, key);
      SCAV_SET(thread, chain[i], other, key = make_node(0));
      if (i == count / 2) key = make_node(0); // The rest of the chain dies.
      scav_alloc(thread, ephemeron_type);
      ASSERT_TRUE(scav_finalizer_add(thread, make_node(0), nullptr));
    }
    for (int i = 0; i < 100; i++) {
      scav_loader *doomed = make_loader(make_node(0));
      define(doomed, "Class", *add_static(doomed, scav_alloc(thread, add_type(doomed))));
    }
    make_bytes(MiB);
  }

  void expect_pauses_without_malloc(scav_collection_kind first) {
    while (rows.size() < 1000) ASSERT_TRUE(add_row());
    add_other_work();
    const scav_usage before = usage();
    bool collected = true;
    with_malloc_budget(0, [&] {
      for (scav_collection_kind kind : {first, first, SCAV_FULL})
        collected &= scav_collect(thread, kind);
    });
    EXPECT_TRUE(collected);
    EXPECT_EQ(usage().young_collections + usage().full_collections,
              before.young_collections + before.full_collections + 3);
    expect_rows_whole();
    size_t delivered = 0;
    for (scav_delivery next{}; scav_next_delivery(thread, &next);) delivered++;
    EXPECT_EQ(delivered, 20000U + 9999U);
    EXPECT_EQ(std::exchange(unloaded, 0), 100U);
  }

  struct Row {
    long key;
    scav_handle *strong = nullptr;
    scav_handle *weak = nullptr;
    scav_handle *local = nullptr;
    void *monitor = nullptr;
    scav_slot *field = nullptr;
  };
  static constexpr size_t most_rows = 3000;
  std::vector<Row> rows;
  long keys = 0;
  scav_loader *loader = nullptr;
  scav_thread_dump *dump = nullptr;
};

TEST_F(Tables, StayWholeWithACollectionAtEveryAllocationAsTheyGrow) {
  for (const char *kind : {"", "full_only"}) {
    start(std::string("verify=false,collect_every=1,") + kind);
    const size_t count = sanitized ? 300 : 1500;
    while (rows.size() < count) ASSERT_TRUE(add_row());
    EXPECT_GE(usage().young_collections + usage().full_collections, count);
    expect_rows_whole();
  }
}

// With no helper; with some that cannot be started; and with some that run.
TEST_F(Tables, APauseNeedsNoMalloc) {
  SKIP_IF_MALLOC_CANNOT_FAIL();
  for (const char *options : {"workers=1", "workers=4,work_stack_entries=16", "workers=4,wake_all"})
    for (scav_collection_kind kind : {SCAV_YOUNG, SCAV_FULL}) {
      SCOPED_TRACE(testing::Message() << options << ", collection " << kind);
      start(std::string("verify=false,young_size=32m,") + options);
      scav_collect(thread, SCAV_YOUNG);
      expect_pauses_without_malloc(kind);
    }
}

TEST_F(Tables, NotEvenTheFirstPauseNeedsMalloc) {
  SKIP_IF_MALLOC_CANNOT_FAIL();
  start("verify=false,young_size=32m");
  expect_pauses_without_malloc(SCAV_YOUNG);
}

// Each budget is just enough for the request that was refused under the one before.
TEST_F(Tables, StayWholeWhereverMallocRunsOut) {
  SKIP_IF_MALLOC_CANNOT_FAIL();
  constexpr size_t count = 300;
  size_t budget = 0;
  size_t runs = 0;
  do {
    SCOPED_TRACE(budget);
    start("limit=16m,workers=1");
    budget = with_malloc_budget(budget, [&] {
      while (rows.size() < count && add_row()) continue;
    });
    EXPECT_TRUE(budget > 0 || rows.size() == count);
    scav_collect(thread, runs % 2 == 0 ? SCAV_YOUNG : SCAV_FULL);
    EXPECT_TRUE(add_row());
    expect_rows_whole();
    runs++;
  } while (budget > 0 && !HasFailure());
  EXPECT_GT(runs, 20U);
}

} // namespace
