// The fixture of most tests: a heap, the test's thread attached to it, a few types, and a record of
// every collection.
//
//   using Lists = HeapTest;
//   TEST_F(Lists, Survive) {
//     open("workers=2");
//     Node *list = make_list(100);
//     Scope scope(thread, list);
//     collect(SCAV_YOUNG);
//     EXPECT_TRUE(is_list(list, 100));
//   }
#ifndef TESTS_SUPPORT_TEST_HEAP_H
#define TESTS_SUPPORT_TEST_HEAP_H

#include <gmock/gmock.h>
#include <scav/scav.h>

#include <deque>
#include <functional>
#include <string>
#include <vector>

constexpr size_t KiB = 1024;
constexpr size_t MiB = 1024 * KiB;
constexpr size_t GiB = 1024 * MiB;

struct Node {
  Node *next;
  Node *other;
  long value;
};
constexpr size_t node_bytes = sizeof(Node) + 8; // With its header.

// A copy of an event that owns what it points to.
struct Event : scav_event {
  explicit Event(const scav_event &event);
  // One figure summed over the workers: total(&scav_worker_figures::steals).
  uint64_t total(uint64_t scav_worker_figures::*figure) const;

  std::string reason_text;
  std::vector<scav_worker_figures> per_worker;
};

// Roots variables, which are in the heap's encoding, until the end of the C++ scope.
class Scope {
public:
  template <typename... Slots>
  explicit Scope(scav_thread *thread, Slots &...slots)
      : thread_(thread), scope_(scav_scope_enter(thread)) {
    (scav_root(thread, &slots), ...);
  }
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;
  ~Scope() { scav_scope_leave(thread_, scope_); }

private:
  scav_thread *thread_;
  scav_scope scope_;
};

class TestHeap {
public:
  TestHeap() = default;
  explicit TestHeap(const std::string &options) { open(options); }
  TestHeap(const TestHeap &) = delete;
  TestHeap &operator=(const TestHeap &) = delete;
  ~TestHeap();

  // Replaces the heap by a new one, and attaches. The options are added to
  // "limit=256m,verify=true". Throws if that fails, as do the calls below, which fails the test.
  void open(const std::string &options = "", const scav_encoding &encoding = {});
  void close();

  scav_type register_type(const scav_type_spec &spec) const;
  // Registers a root callback, which lasts as long as the heap unless it is removed.
  using RootScan = std::function<void(scav_visitor *, size_t part)>;
  scav_root_registration *add_roots(scav_root_callback callback, RootScan scan);
  // A weak slot that lasts as long as the heap: it follows the object, or is cleared.
  void *const &watch(void *object);

  // These allocate, so they are safepoints. Lists and trees need the plain encoding.
  Node *make_node(long value, unsigned flags = 0) const;
  Node **make_array(size_t length, unsigned flags = 0) const;
  unsigned char *make_bytes(size_t length, unsigned flags = 0) const;
  Node *make_list(size_t length) const;  // Values count down to 0.
  Node *make_tree(unsigned depth) const; // 2^depth - 1 nodes, whose values are their heights.
  void make_garbage(size_t bytes) const;

  // Returns the event of the last collection that ran.
  const Event &collect(scav_collection_kind kind, unsigned flags = 0);
  // Scavenges until everything that lives and can move is old.
  void tenure();

  scav_usage usage() const { return scav_heap_usage(heap); }
  scav_space space_of(const void *address) const { return scav_space_of(heap, address); }

  // Runs `body` on `count` new attached threads, and waits for them in a blocking region.
  void run_mutators(size_t count, const std::function<void(scav_thread *, size_t)> &body) const;

  scav_heap *heap = nullptr;
  scav_thread *thread = nullptr;
  scav_type node_type{};
  scav_type array_type{}; // Of references.
  scav_type bytes_type{};
  std::deque<Event> events; // Read it only while no other thread can collect.

private:
  std::deque<RootScan> root_scans_;
  std::deque<void *> watched_;
};

class HeapTest : public testing::Test, public TestHeap {};

// For tests that hold in both kinds of collection: TEST_P, then INSTANTIATE_FOR_BOTH_KINDS(Suite).
class BothKindsTest : public HeapTest, public testing::WithParamInterface<scav_collection_kind> {};
std::string kind_name(const testing::TestParamInfo<scav_collection_kind> &info);
#define INSTANTIATE_FOR_BOTH_KINDS(suite)                                                          \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(SCAV_YOUNG, SCAV_FULL), kind_name)

// Whether these are intact results of make_list and make_tree.
testing::AssertionResult is_list(const Node *list, size_t length);
testing::AssertionResult is_tree(const Node *tree, unsigned depth);

inline scav_value value_of(const void *object) { return reinterpret_cast<scav_value>(object); }

#endif
