// How workers share a pause, and what becomes of it when some of them get no processor.
#include "tests/hazards/steered_heap.h"
#include "tests/shim/faults_shim.h"
#include "tests/support/process.h"

#include <unistd.h>

namespace {

uint64_t objects_of(const Event &event) { return event.total(&scav_worker_figures::objects); }

void expect_even_shares(const Event &event) {
  const uint64_t share = objects_of(event) / event.worker_count;
  for (const scav_worker_figures &worker : event.per_worker) {
    EXPECT_GE(worker.objects, share - share / 4);
    EXPECT_LE(worker.objects, share + share / 4);
  }
}

using DirtySpan = SteeredTest;

// The span is a small part of its array, so cutting the array evenly would give it to one worker.
TEST_F(DirtySpan, IsSharedEvenlyAmongWorkersThatAreEquallyFast) {
  open_steered(4, "young_size=128m");
  constexpr size_t length = 8 * MiB;
  constexpr size_t span = MiB;
  constexpr size_t stride = 4;
  Node **array = make_array(length);
  Scope scope(thread, array);
  collect(SCAV_FULL);
  auto is_milestone = [](size_t index) { return index % (8 * KiB) == 0; };
  for (size_t i = span; i < 2 * span; i += stride)
    SCAV_ASSIGN(thread, array[i], is_milestone(i) ? make_milestone() : make_node(long(i)));

  const Event &event = collect_steered(SCAV_YOUNG, [&] { keep_in_step(); });
  EXPECT_EQ(objects_of(event), span / stride);
  expect_even_shares(event);
  EXPECT_LE(event.cards.slots, span + 32);
  for (size_t i = span; i < 2 * span; i += stride)
    ASSERT_TRUE(is_milestone(i) || array[i]->value == long(i)) << i;
}

class Scheduling : public BothKindsSteeredTest {
protected:
  // Makes a pause whose roots can be scanned only by all the workers at once. Needs wake_all.
  const Event &gather_every_worker(size_t workers) {
    std::atomic<size_t> arrived{0};
    scav_root_callback callback{};
    callback.parts = workers;
    scav_root_registration *meeting = add_roots(callback, [&](scav_visitor *, size_t) {
      arrived++;
      wait_until([&] { return arrived >= workers; });
    });
    const Event &event = collect_steered(GetParam(), nullptr);
    scav_root_callback_remove(thread, meeting);
    for (const scav_worker_figures &worker : event.per_worker) EXPECT_GT(worker.tasks, 0U);
    return event;
  }
};
INSTANTIATE_FOR_BOTH_KINDS(Scheduling);

TEST_P(Scheduling, SeveralLongListsAreSharedEvenly) {
  open_steered(2, "young_size=64m,wake_all");
  constexpr size_t count = 8;
  constexpr size_t length = 64 * KiB;
  Node **lists = make_array(count);
  Scope scope(thread, lists);
  for (size_t i = 0; i < count; i++) {
    SCAV_ASSIGN(thread, lists[i], make_list(length));
    for (Node *node = lists[i]; node != nullptr; node = node->next)
      if (node->value % 4096 == 0) node->other = make_milestone();
  }
  ASSERT_TRUE(events.empty());
  expect_even_shares(collect_steered(GetParam(), [&] { keep_in_step(); }));
  for (size_t i = 0; i < count; i++) EXPECT_TRUE(is_list(lists[i], length));
}

TEST_P(Scheduling, EveryHelperIsWokenOnRequest) {
  open_steered(4, "wake_all");
  for (int pause = 0; pause < 3; pause++) EXPECT_GE(gather_every_worker(4).helpers_woken, 3U);
}

TEST_P(Scheduling, ManyEmptyCollectionsLeaveNoWakeUpLostOrStale) {
  open_steered(4, "wake_all");
  fault_plan plan{};
  plan.delay_one_in = 3;
  heap_inject_faults(heap, plan);
  Node *tree = make_tree(3);
  Scope scope(thread, tree);
  for (int batch = 0; batch < 8; batch++) {
    for (size_t i = 0; i < scaled(200); i++) ASSERT_EQ(objects_of(collect(GetParam())) % 7, 0U);
    gather_every_worker(4);
  }
  EXPECT_TRUE(is_tree(tree, 3));
}

TEST_P(Scheduling, HelpersGoBackToSleepOnceTheLiveSetIsTiny) {
  open_steered(16, "young_size=64m");
  Node *tree = make_tree(18);
  Scope scope(thread, tree);
  EXPECT_GT(collect(GetParam()).helpers_woken, 0U);
  tree = make_tree(5);
  collect(GetParam()); // The size of the last one may still have it wake a helper.
  await_rest();
  for (int pause = 0; pause < 10; pause++) {
    EXPECT_EQ(collect(GetParam()).helpers_woken, 0U);
    EXPECT_EQ(shim_awake_workers(heap), 1U);
  }
}

// Whoever takes the first part is held until all the others sleep, so they must not spin.
TEST_P(Scheduling, TheOthersDoTheWorkOfADescheduledWorkerAndThenSleep) {
  open_steered(16, "wake_all");
  constexpr size_t parts = 200;
  std::vector<Node *> trees(parts);
  std::atomic<bool> was_held{false};
  std::atomic<size_t> done{0};
  size_t done_meanwhile = 0;
  scav_root_callback callback{};
  callback.parts = parts;
  add_roots(callback, [&](scav_visitor *visitor, size_t part) {
    scav_visit_slot(visitor, &trees[part]);
    if (part == 0 && !was_held.exchange(true)) {
      wait_until_awake(1);
      done_meanwhile = done;
    }
    done++;
  });
  for (int pause = 0; pause < 5; pause++) {
    for (Node *&tree : trees) tree = make_tree(5);
    was_held = false;
    done = 0;
    EXPECT_EQ(objects_of(collect_steered(GetParam(), nullptr)), parts * 31);
    EXPECT_EQ(done_meanwhile, parts - 1);
    for (const Node *tree : trees) ASSERT_TRUE(is_tree(tree, 5));
  }
}

// Keeps threads inside a signal handler. A helper blocks every signal but those of faults.
class Freezer {
public:
  Freezer() {
    frozen = 0;
    thawed = false;
    struct sigaction action {};
    action.sa_handler = [](int) {
      frozen++;
      while (!thawed) usleep(1000);
      frozen--;
    };
    sigaction(SIGBUS, &action, &previous_);
  }
  Freezer(const Freezer &) = delete;
  Freezer &operator=(const Freezer &) = delete;
  ~Freezer() {
    thawed = true;
    wait_until([] { return frozen == 0; });
    sigaction(SIGBUS, &previous_, nullptr);
  }

  void freeze(pthread_t thread) {
    pthread_kill(thread, SIGBUS);
    count_++;
    wait_until([&] { return frozen == count_; });
  }

private:
  static inline std::atomic<size_t> frozen;
  static inline std::atomic<bool> thawed;
  size_t count_ = 0;
  struct sigaction previous_ {};
};

TEST_P(Scheduling, NoPauseWaitsForAHelperThatWasWokenButDoesNotRun) {
  open_steered(4, "wake_all");
  gather_every_worker(4);
  await_rest();
  Node *tree = nullptr;
  Scope scope(thread, tree);
  {
    Freezer freezer;
    for (size_t worker = 1; worker < 4; worker++) freezer.freeze(shim_helper_thread(heap, worker));
    for (int pause = 0; pause < 5; pause++) {
      tree = make_tree(12);
      const Event &event = collect(GetParam());
      EXPECT_EQ(event.helpers_woken, pause == 0 ? 3U : 0U);
      EXPECT_EQ(event.per_worker[0].objects, 4095U);
    }
  }
  gather_every_worker(4);
  EXPECT_TRUE(is_tree(tree, 12));
}

TEST_P(Scheduling, ThreadsSleepWhileADescheduledMutatorKeepsThePauseWaiting) {
  open();
  constexpr size_t count = 16;
  std::vector<std::atomic<pid_t>> ids(count);
  std::atomic<size_t> running{0};
  run_mutators(count, [&](scav_thread *self, size_t number) {
    ids[number] = gettid();
    running++;
    wait_until([&] { return number == 0 ? running == count : scav_stop_pending(self); });
    if (number == 0) scav_collect(self, GetParam());
    for (size_t other = 0; number == count - 1 && other < number; other++)
      wait_until([&] { return thread_is_asleep(ids[other]); });
    EXPECT_EQ(usage().young_collections + usage().full_collections, number == 0 ? 1U : 0U);
    scav_poll(self);
  });
}

} // namespace
