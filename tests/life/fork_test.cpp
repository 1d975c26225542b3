// A plain fork leaves every heap working in both processes, whatever other threads were doing.
#include "tests/support/process.h"
#include "tests/support/rendezvous.h"
#include "tests/support/test_heap.h"

#include <array>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

SCAV_BEGIN_DECLS
#include "core/thread/store_lock.h"
SCAV_END_DECLS

namespace {

// ThreadSanitizer refuses to start a thread in the child of a process that had several.
#ifdef __SANITIZE_THREAD__
constexpr bool child_starts_threads = false;
#else
constexpr bool child_starts_threads = true;
#endif

constexpr unsigned depth = 10;

std::string with_helpers() { return child_starts_threads ? "workers=3,wake_all" : "workers=1"; }

// Returns at once. The child's failures become its exit status.
pid_t fork_to(const std::function<void()> &body) {
  (void)fflush(stdout);
  pid_t child = fork();
  if (child != 0) return child;
  body();
  (void)fflush(stdout);
  _exit(testing::Test::HasFailure() ? 1 : 0);
}

void expect_success(pid_t child) {
  int status = -1;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

void await_success(scav_thread *waiter, pid_t child) {
  scav_blocking_enter(waiter);
  expect_success(child);
  scav_blocking_leave(waiter);
}

// A thread attached to a heap, which has begun by the time that this is made.
class Other {
public:
  using Body = std::function<void(scav_thread *, const std::atomic<bool> &done)>;
  Other(scav_heap *heap, const Body &body) : heap_(heap) {
    std::atomic<bool> attached{false};
    thread_ = std::thread([=, &attached] {
      scav_thread *self = scav_attach(heap);
      attached = true;
      body(self, done_);
      scav_detach(self);
    });
    while_blocked([&] { wait_until([&] { return attached.load(); }); });
  }
  Other(const Other &) = delete;
  Other &operator=(const Other &) = delete;
  ~Other() {
    done_ = true;
    while_blocked([&] { thread_.join(); });
  }

private:
  void while_blocked(const std::function<void()> &wait) const {
    scav_thread *caller = scav_current_thread(heap_);
    if (caller != nullptr) scav_blocking_enter(caller);
    wait();
    if (caller != nullptr) scav_blocking_leave(caller);
  }

  scav_heap *heap_;
  std::atomic<bool> done_{false};
  std::thread thread_;
};

void collect_until(scav_thread *self, const std::atomic<bool> &done) {
  while (!done) scav_collect(self, SCAV_YOUNG);
}

void block_until(scav_thread *self, const std::atomic<bool> &done) {
  scav_blocking_enter(self);
  wait_until([&] { return done.load(); });
  scav_blocking_leave(self);
}

bool is_same(const void *object, const void *key) {
  return static_cast<const Node *>(object)->value == *static_cast<const long *>(key);
}

class Fork : public HeapTest {
protected:
  void start(const std::string &options = "") {
    open("limit=64m," + with_helpers() + "," + options);
    tree = make_tree(depth);
    scav_globals_add(thread, &tree, 1);
    collect(SCAV_YOUNG);
  }

  // Takes each kind of lock that the library has.
  void use_stores(scav_thread *self, long key) const {
    auto *node = static_cast<Node *>(scav_alloc(self, node_type));
    Scope scope(self, node);
    node->value = key;
    scav_handle *handle = scav_handle_new(self, value_of(node));
    EXPECT_TRUE(scav_pin(self, node) && scav_tag_set(self, node, 1));
    EXPECT_TRUE(scav_intern(self, static_cast<uint64_t>(key), is_same, &key, node));
    scav_unpin(self, node);
    scav_handle_free(self, handle);
    scav_stack_destroy(self, scav_stack_create(self, nullptr));
    EXPECT_TRUE(scav_finalizer_add(self, node, nullptr));
    for (scav_delivery delivery{}; scav_next_delivery(self, &delivery);) continue;
  }

  void expect_working() {
    use_stores(thread, -1);
    for (scav_collection_kind kind : {SCAV_YOUNG, SCAV_FULL}) {
      EXPECT_TRUE(scav_collect(thread, kind));
      EXPECT_TRUE(is_tree(tree, depth));
    }
  }

  // Destroying the heap would abort if the child still counted the threads that it lacks.
  void check_child() {
    expect_working();
    close();
  }

  void fork_and_check() {
    await_success(thread, fork_to([&] { check_child(); }));
    expect_working();
  }

  Node *tree = nullptr;
};

TEST_F(Fork, HelpersStartAgainInChildAndGrandchild) {
  if (!child_starts_threads) GTEST_SKIP();
  start();
  auto expect_new_helpers = [&] {
    size_t before = process_threads();
    expect_working();
    EXPECT_EQ(process_threads(), before + 2);
  };
  expect_success(fork_to([&] {
    expect_new_helpers();
    expect_success(fork_to(expect_new_helpers));
    check_child();
  }));
  expect_working();
}

TEST_F(Fork, TheChildDropsOnlyWhatOtherThreadsAloneHeld) {
  start();
  std::array<Node *, 3> nodes{};
  for (Node *&node : nodes) node = make_node(7);
  std::array watched{&watch(nodes[0]), &watch(nodes[1]), &watch(nodes[2])};
  std::atomic<bool> ready{false};
  scav_stack *coroutine = scav_stack_create(thread, nullptr);
  Other other(heap, [&](scav_thread *self, const std::atomic<bool> &done) {
    Node *on_own_stack = nodes[0];
    Node *on_coroutine = nodes[1];
    scav_root(self, &on_own_stack);
    scav_local_new(self, value_of(nodes[2]));
    // This one lies in its allocation buffer.
    auto *shared = static_cast<Node *>(scav_alloc(self, node_type));
    shared->value = 1;
    Node *parent = tree;
    while (parent->value > 2) parent = parent->next;
    SCAV_SET(self, parent, next, shared);
    scav_stack_switch(self, coroutine);
    Scope scope(self, on_coroutine);
    ready = true;
    block_until(self, done);
  });
  wait_until([&] { return ready.load(); });
  expect_success(fork_to([&] {
    expect_working();
    for (void *const *slot : watched) EXPECT_EQ(*slot, nullptr);
    scav_stack_destroy(thread, coroutine);
    close();
  }));
  expect_working();
  for (void *const *slot : watched) EXPECT_NE(*slot, nullptr);
}

// So a VM can hold the addresses of exec's arguments across it.
TEST_F(Fork, IsNoSafepointEvenIfAPauseIsWaiting) {
  start();
  std::atomic<bool> go{false};
  Other other(heap, [&](scav_thread *self, const std::atomic<bool> &) {
    wait_until([&] { return go.load(); });
    scav_collect(self, SCAV_FULL);
  });
  go = true;
  wait_until([&] { return scav_stop_pending(thread); });
  expect_success(fork_to([&] {
    EXPECT_EQ(usage().full_collections, 0U);
    check_child();
  }));
  EXPECT_EQ(usage().full_collections, 0U);
  scav_poll(thread);
  EXPECT_EQ(usage().full_collections, 1U);
}

TEST_F(Fork, WaitsForAThreadThatHoldsAStoresLock) {
  start();
  struct Meeting {
    scav_thread *holder;
    std::atomic<bool> inside;
  } meeting{};
  scav_tags_on_freed(
      thread,
      [](uint64_t, void *data) {
        auto *at = static_cast<Meeting *>(data);
        if (!at->inside.exchange(true)) wait_until([&] { return scav_stop_pending(at->holder); });
      },
      &meeting);
  scav_tag_set(thread, make_node(1), 1);
  collect(SCAV_YOUNG);
  Other other(heap, [&](scav_thread *self, const std::atomic<bool> &done) {
    meeting.holder = self;
    scav_tags_flush(self);
    block_until(self, done);
  });
  wait_until([&] { return meeting.inside.load(); });
  expect_success(fork_to([&] {
    scav_tags_on_freed(thread, nullptr, nullptr);
    scav_tags_flush(thread);
    check_child();
  }));
}

TEST_F(Fork, TheChildGetsBackAnObjectThatWasBeingZeroed) {
  start("min_heap=32m");
  constexpr size_t bytes = 2 * MiB;
  const unsigned char *place = make_bytes(bytes);
  collect(SCAV_YOUNG);
  std::atomic<bool> forked{false};
  PageTrap trap(place + bytes / 2, [&] { wait_until([&] { return forked.load(); }); });
  Other other(heap, [&](scav_thread *self, const std::atomic<bool> &) {
    scav_alloc_array(self, bytes_type, bytes);
  });
  wait_until([&] { return trap.caught() > 0; });
  EXPECT_GE(usage().non_moving, bytes);
  expect_success(fork_to([&] {
    EXPECT_EQ(usage().non_moving, 0U);
    check_child();
  }));
  forked = true;
}

// The pause has set the object's place aside by the time that the hook runs.
TEST_F(Fork, TheChildFinishesTheAllocationWhoseHookForked) {
  start("young_size=1m");
  pid_t child = -1;
  scav_hooks hooks{};
  hooks.data = &child;
  hooks.on_collection = [](const scav_event *, void *id) {
    if (*static_cast<pid_t *>(id) == -1) *static_cast<pid_t *>(id) = fork();
  };
  scav_set_hooks(heap, &hooks);
  (void)fflush(stdout);
  unsigned char *bytes = nullptr;
  while (child == -1) bytes = make_bytes(MiB / 4);
  Scope scope(thread, bytes);
  EXPECT_EQ(usage().non_moving, scav_size_of(thread, bytes));
  EXPECT_EQ(scav_find_object(thread, bytes + 1), bytes);
  if (!HasFailure()) expect_working();
  if (child == 0) {
    (void)fflush(stdout);
    _exit(HasFailure() ? 1 : 0);
  }
  expect_success(child);
}

TEST_F(Fork, WorksInAStoppedWorld) {
  start();
  Other other(heap, collect_until);
  pid_t child = -1;
  scav_stop_world(
      thread, [](scav_thread *, void *id) { *static_cast<pid_t *>(id) = fork(); }, &child);
  if (child == 0) {
    check_child();
    _exit(HasFailure() ? 1 : 0);
  }
  expect_success(child);
}

enum class Forker { running, blocked, detached };
class ForkAmongBusyThreads : public Fork, public testing::WithParamInterface<Forker> {};
INSTANTIATE_TEST_SUITE_P(, ForkAmongBusyThreads,
                         testing::Values(Forker::running, Forker::blocked, Forker::detached));

TEST_P(ForkAmongBusyThreads, LosesNothing) {
  start("young_size=1m");
  std::atomic<long> keys{0};
  auto use_all = [&](scav_thread *self, const std::atomic<bool> &done) {
    while (!done) use_stores(self, keys++);
  };
  Other first(heap, use_all);
  Other second(heap, use_all);
  Other collector(heap, collect_until);
  Other finalizer(heap, [&](scav_thread *self, const std::atomic<bool> &) {
    while (scav_await_delivery(self)) std::this_thread::yield();
  });
  Other observer(heap, [&](scav_thread *self, const std::atomic<bool> &done) {
    scav_blocking_enter(self);
    while (!done) scav_report_external(heap, usage().limit > 0 ? 0 : 1);
    scav_blocking_leave(self);
  });
  // It forks as each round starts, so two forks may meet.
  std::atomic<int> round{0};
  Other forker(heap, [&](scav_thread *self, const std::atomic<bool> &done) {
    for (int seen = 0; !done; seen = round) {
      scav_blocking_enter(self);
      wait_until([&] { return done || round != seen; });
      scav_blocking_leave(self);
      pid_t child = fork_to([&] { EXPECT_TRUE(scav_collect(self, SCAV_YOUNG)); });
      await_success(self, child);
    }
  });
  while (round++ < (sanitized ? 2 : 5)) {
    if (GetParam() == Forker::blocked) scav_blocking_enter(thread);
    if (GetParam() == Forker::detached) scav_detach(thread);
    auto resume = [&] {
      if (GetParam() == Forker::blocked) scav_blocking_leave(thread);
      if (GetParam() == Forker::detached) thread = scav_attach(heap);
    };
    pid_t child = fork_to([&] {
      resume();
      check_child();
    });
    resume();
    await_success(thread, child);
    expect_working();
  }
  scav_close_deliveries(heap);
}

// The other thread waits in a stop of one heap for the forker, while it runs in the other.
TEST_F(Fork, WorksWhileAThreadOfTwoHeapsWaitsForTheForker) {
  TestHeap older(with_helpers());
  start();
  TestHeap newer(with_helpers());
  std::atomic<bool> go{false};
  Other other(heap, [&](scav_thread *self, const std::atomic<bool> &) {
    std::array elsewhere{scav_attach(older.heap), scav_attach(newer.heap)};
    wait_until([&] { return go.load(); });
    scav_collect(self, SCAV_YOUNG);
    for (scav_thread *attachment : elsewhere) scav_detach(attachment);
  });
  go = true;
  wait_until([&] { return scav_stop_pending(thread); });
  expect_success(fork_to([&] {
    for (TestHeap *each : {&older, &newer}) EXPECT_TRUE(scav_collect(each->thread, SCAV_FULL));
    check_child();
  }));
}

TEST_F(Fork, WorksWhileHeapsComeAndGo) {
  if (sanitized) GTEST_SKIP() << "a sanitizer's malloc may be left locked in the child";
  start();
  auto use_new_heap = [] { TestHeap("limit=8m,workers=2,wake_all").collect(SCAV_YOUNG); };
  Other other(heap, [&](scav_thread *self, const std::atomic<bool> &done) {
    for (; !done; scav_poll(self)) use_new_heap();
  });
  for (int round = 0; round < 20; round++) {
    expect_success(fork_to([&] {
      use_new_heap();
      check_child();
    }));
  }
}

TEST_F(Fork, GoesOnWithoutAThreadThatNeverPolls) {
  start("young_size=1m");
  {
    Other other(heap, [](scav_thread *, const std::atomic<bool> &done) {
      while (!done) usleep(1000);
    });
    expect_success(fork_to([&] {
      EXPECT_TRUE(is_list(make_list(100000), 100000)); // More than eden holds.
      EXPECT_FALSE(scav_collect(thread, SCAV_YOUNG));
      EXPECT_EQ(usage().young_collections, 1U);
      close();
    }));
    expect_success(fork_to([] {
      execlp("true", "true", nullptr);
      ADD_FAILURE();
    }));
  }
  fork_and_check();
}

// A thread that never polls is in a callback, under a lock of the tags. Then it keeps changing the
// globals.
class ForkPastALockHolder : public Fork {
protected:
  // The callback returns once `may_leave` holds.
  Other start_holder(std::function<bool()> may_leave) {
    start();
    may_leave_ = std::move(may_leave);
    scav_tags_on_freed(
        thread,
        [](uint64_t, void *data) {
          auto *self = static_cast<ForkPastALockHolder *>(data);
          self->inside = true;
          while (!self->may_leave_()) usleep(1000);
        },
        this);
    scav_tag_set(thread, make_node(1), 1);
    collect(SCAV_YOUNG);
    return {heap, [](scav_thread *self, const std::atomic<bool> &done) {
              scav_no_collect_enter(self);
              scav_tags_flush(self);
              while (!done) use_globals(self);
              scav_no_collect_leave(self);
            }};
  }

  static void use_globals(scav_thread *self) {
    void *global = nullptr;
    EXPECT_TRUE(scav_globals_add(self, &global, 1));
    EXPECT_TRUE(scav_globals_remove(self, &global, 1));
  }

  std::atomic<bool> inside{false};

private:
  std::function<bool()> may_leave_;
};

TEST_F(ForkPastALockHolder, WaitsForItToLeaveEveryStore) {
  SKIP_IF_SANITIZED(); // Their malloc may be left locked in the child.
  Other holder = start_holder([] { return store_gate_is_closed(); });
  wait_until([&] { return inside.load(); });
  for (int round = 0; round < 20; round++) {
    expect_success(fork_to([&] {
      scav_tags_on_freed(thread, nullptr, nullptr);
      use_globals(thread);
      use_stores(thread, 1);
    }));
  }
}

// Registered before any heap exists, so it runs between Scav's own handlers.
void (*inner_handler)() = nullptr;
void run_inner_handler() {
  if (inner_handler != nullptr) inner_handler();
}
const int inner_handler_error =
    pthread_atfork(run_inner_handler, run_inner_handler, run_inner_handler);

TEST_F(ForkPastALockHolder, DoesNotShutItsOwnHandlersOutOfTheStores) {
  SKIP_IF_SANITIZED();
  ASSERT_EQ(inner_handler_error, 0);
  Other holder = start_holder([] { return store_gate_is_closed(); });
  wait_until([&] { return inside.load(); });
  static scav_thread *forker;
  static int calls_at_closed_gate;
  forker = thread;
  calls_at_closed_gate = 0;
  inner_handler = [] {
    calls_at_closed_gate += store_gate_is_closed() ? 1 : 0;
    use_globals(forker);
  };
  expect_success(fork_to([] { EXPECT_EQ(calls_at_closed_gate, 2); }));
  inner_handler = nullptr;
  EXPECT_EQ(calls_at_closed_gate, 2);
}

TEST_F(ForkPastALockHolder, ThatIsStuckGivesAChildThatSaysSo) {
  SKIP_IF_SANITIZED();
  std::atomic<bool> forked{false};
  Other holder = start_holder([&] { return forked.load(); });
  wait_until([&] { return inside.load(); });
  GTEST_FLAG_SET(death_test_style, "fast"); // Which is a plain fork.
  EXPECT_DEATH(scav_tags_on_freed(thread, nullptr, nullptr), "stuck in a callback");
  forked = true;
}

} // namespace
