// A heap that is full, or nearly.
#include "tests/support/process.h"
#include "tests/support/seeded.h"
#include "tests/support/test_heap.h"

#include <csetjmp>

namespace {

class Exhaustion : public HeapTest {
protected:
  // Lengthens the list until the heap is full, and returns by how much.
  size_t fill(Node *&list, unsigned flags = 0) const {
    for (size_t added = 0;; added++) {
      auto *node = static_cast<Node *>(scav_alloc_with(thread, node_type, 0, flags));
      if (node == nullptr) return added;
      *node = {list, nullptr, list != nullptr ? list->value + 1 : 0};
      list = node;
    }
  }

  void on_out_of_memory(std::function<void(size_t)> handler) {
    handler_ = std::move(handler);
    scav_hooks hooks{};
    hooks.on_out_of_memory = [](scav_thread *, size_t bytes, void *data) {
      (*static_cast<std::function<void(size_t)> *>(data))(bytes);
    };
    hooks.data = &handler_;
    scav_set_hooks(heap, &hooks);
  }

  // Keeps lists of `live_bytes` in all, and replaces random ones. Returns false if the heap fills.
  bool churn(size_t live_bytes, size_t churned_bytes, bool pin_at_top) {
    constexpr size_t length = 64;
    size_t count = live_bytes / (length * node_bytes + 8);
    Node **lists = make_array(count);
    Scope scope(thread, lists);
    Seeded random(1);
    try {
      for (size_t i = 0; i < count; i++) SCAV_ASSIGN(thread, lists[i], make_list(length));
      collect(SCAV_FULL);
      if (pin_at_top) scav_pin(thread, *std::max_element(lists, lists + count));
      for (size_t made = 0; made < churned_bytes; made += length * node_bytes) {
        size_t index = random.below(count);
        SCAV_ASSIGN(thread, lists[index], make_list(length));
      }
    } catch (const std::runtime_error &) {
      return false;
    }
    for (size_t i = 0; i < count; i++) EXPECT_TRUE(is_list(lists[i], length));
    return true;
  }

private:
  std::function<void(size_t)> handler_;
};

TEST_F(Exhaustion, AFullHeapGivesNullLosesNothingAndRecovers) {
  for (const char *options : {"workers=1", "workers=4,wake_all", "full_only", "young_size=4m"})
    for (unsigned flags : {0U, unsigned{SCAV_ALLOC_NON_MOVING}}) {
      SCOPED_TRACE(testing::Message() << options << " " << flags);
      open(std::string(sanitized ? "limit=8m,verify=false," : "limit=8m,") + options);
      Node *list = nullptr;
      Scope scope(thread, list);
      size_t length = fill(list, flags);
      EXPECT_GT(length * node_bytes, flags == 0 ? 6 * MiB : 4 * MiB);
      EXPECT_TRUE(is_list(list, length));
      EXPECT_LE(usage().committed, 8 * MiB);
      EXPECT_LT(events.size(), 60U);
      EXPECT_EQ(events.back().cause, SCAV_CAUSE_LAST_RESORT);
      EXPECT_EQ(events.back().flags,
                unsigned{SCAV_MAXIMUM_COMPACTION | SCAV_CLEAR_SOFT_REFERENCES});

      list = nullptr;
      EXPECT_NE(scav_alloc_array(thread, bytes_type, 6 * MiB), nullptr);
      EXPECT_GT(fill(list, flags), length * 9 / 10);
    }
}

TEST_F(Exhaustion, ThreadsThatFillTheHeapTogetherLoseNothing) {
  open(sanitized ? "limit=16m,verify=false" : "limit=16m");
  std::vector<Node *> lists(4);
  std::vector<size_t> lengths(4);
  ASSERT_TRUE(scav_globals_add(thread, lists.data(), lists.size()));
  run_mutators(4, [&](scav_thread *self, size_t number) {
    while (auto *node = static_cast<Node *>(scav_alloc(self, node_type))) {
      *node = {lists[number], nullptr, long(lengths[number]++)};
      lists[number] = node;
    }
    EXPECT_GT(usage().used, 12 * MiB);
  });
  for (size_t i = 0; i < 4; i++) EXPECT_TRUE(is_list(lists[i], lengths[i]));
}

TEST_F(Exhaustion, TheHandlerHearsOfEachFailureExceptThoseThatMayNotCollect) {
  open("limit=8m");
  std::vector<size_t> requests;
  on_out_of_memory([&](size_t bytes) { requests.push_back(bytes); });
  EXPECT_EQ(scav_alloc_with(thread, bytes_type, 9 * MiB, SCAV_ALLOC_NO_COLLECT), nullptr);
  EXPECT_THAT(requests, testing::IsEmpty());
  EXPECT_EQ(scav_alloc_array(thread, bytes_type, 9 * MiB), nullptr);
  EXPECT_THAT(requests, testing::ElementsAre(testing::Ge(9 * MiB)));
}

TEST_F(Exhaustion, TheHandlerMayAllocateThrowOrJump) {
  open("limit=8m");
  Node *list = nullptr;
  Scope scope(thread, list);
  on_out_of_memory([&](size_t) {
    list = nullptr;
    throw make_node(42)->value;
  });
  EXPECT_THROW(fill(list), long);

  static std::jmp_buf target;
  on_out_of_memory([](size_t) { std::longjmp(target, 1); });
  if (setjmp(target) == 0) {
    fill(list);
    ADD_FAILURE() << "the handler did not run";
  }
  list = nullptr;
  run_mutators(1, [](scav_thread *self, size_t) { EXPECT_TRUE(scav_collect(self, SCAV_FULL)); });
  EXPECT_TRUE(is_list(make_list(1000), 1000));
}

// The larger heap commits memory in huge pages.
TEST_F(Exhaustion, ChurnAt85PercentLiveCompletesWithinTheLimit) {
  for (size_t limit : sanitized ? std::vector{16 * MiB} : std::vector{32 * MiB, 128 * MiB})
    for (bool pin_at_top : {false, true}) {
      SCOPED_TRACE(testing::Message() << limit / MiB << " MiB, pin " << pin_at_top);
      close();
      reset_peak_resident_bytes();
      size_t before = resident_bytes() - mapped_file_bytes();
      open("verify=false,limit=" + std::to_string(limit));
      EXPECT_TRUE(churn(limit / 100 * 85, limit, pin_at_top));
      for (const Event &event : events) ASSERT_LE(event.before.committed, limit);
      if (sanitized) continue;
      EXPECT_LE(peak_resident_bytes() - mapped_file_bytes() - before, limit);
    }
}

TEST_F(Exhaustion, ANearlyFullHeapMakesProgressOrFailsPromptly) {
  constexpr size_t limit = sanitized ? 4 * MiB : 16 * MiB;
  for (size_t live_per_mille : {880U, 895U, 905U, 920U, 950U, 999U}) {
    open("verify=false,limit=" + std::to_string(limit));
    churn(limit / 1000 * live_per_mille, limit / 2, false);
    // On average each full collection must buy room for half a percent of the heap.
    EXPECT_LE(usage().full_collections, 100U) << live_per_mille;
  }
}

// The tables take part of the limit, so these shares are of what the heap is found to hold.
TEST_F(Exhaustion, ChurnAt95To99Point9PercentOfCapacityDoesNotThrash) {
  constexpr size_t limit = sanitized ? 4 * MiB : 16 * MiB;
  const std::string options = "verify=false,limit=" + std::to_string(limit);
  open(options);
  Node *list = nullptr;
  scav_root(thread, &list); // Until the heap is closed.
  const size_t capacity = fill(list) * node_bytes;
  for (size_t live_per_mille : {950U, 970U, 990U, 999U}) {
    open(options);
    const bool finished = churn(capacity / 1000 * live_per_mille, limit / 2, false);
    EXPECT_TRUE(finished || live_per_mille > 950);
    EXPECT_LE(usage().full_collections, finished ? 100U : 20U) << live_per_mille;
  }
}

} // namespace
