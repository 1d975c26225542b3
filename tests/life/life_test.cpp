// Heaps and threads that come and go, threads on several heaps, and signals.
#include "tests/support/blocked_thread.h"
#include "tests/support/process.h"
#include "tests/support/rendezvous.h"
#include "tests/support/test_heap.h"

#include <array>
#include <dirent.h>
#include <fstream>
#include <malloc.h>
#include <thread>
#include <unistd.h>

namespace {

using Life = HeapTest;

std::vector<std::string> entries_of(const char *path) {
  std::vector<std::string> names;
  DIR *directory = opendir(path);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this thread's own.
  while (const dirent *entry = readdir(directory))
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  closedir(directory);
  return names;
}

size_t mapped_bytes() {
  size_t bytes = 0;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);)
    if (line.find("[heap]") == std::string::npos && line.find("[stack]") == std::string::npos)
      bytes +=
          std::stoul(line.substr(line.find('-') + 1), nullptr, 16) - std::stoul(line, nullptr, 16);
  return bytes;
}

pthread_key_t first_free_key() {
  pthread_key_t key = 0;
  pthread_key_create(&key, nullptr);
  pthread_key_delete(key);
  return key;
}

// Every hundredth has helpers, a table and a log.
void live_once(size_t number) {
  bool busy = number % 100 == 0;
  TestHeap used(busy ? "limit=8m,workers=2,wake_all,log=/dev/null" : "limit=8m,verify=false");
  Node *list = used.make_list(10);
  scav_handle *handle = scav_handle_new(used.thread, value_of(list));
  if (!busy) return;
  scav_tag_set(used.thread, list, 1);
  scav_stack_create(used.thread, nullptr);
  used.collect(SCAV_YOUNG);
  used.collect(SCAV_FULL);
  EXPECT_TRUE(is_list(reinterpret_cast<Node *>(scav_handle_get(handle)), 10));
}

TEST_F(Life, TenThousandHeapsLeaveNothingBehind) {
  // The C library keeps an arena for helpers, and caches stacks and small chunks.
  for (size_t i = 0; i < 10; i++) live_once(i * 50);
  size_t threads = process_threads();
  size_t descriptors = entries_of("/proc/self/fd").size();
  pthread_key_t key = first_free_key();
  size_t mapped = mapped_bytes();
  size_t allocated = mallinfo2().uordblks;
  const size_t heaps = sanitized ? 200 : 10000;
  for (size_t i = 0; i < heaps; i++) live_once(i);
  // A joined thread is counted a moment longer.
  wait_until([&] { return process_threads() <= threads; });
  EXPECT_EQ(entries_of("/proc/self/fd").size(), descriptors);
  EXPECT_EQ(first_free_key(), key);
  if (sanitized) return; // They map memory of their own, and look for leaks themselves.
  EXPECT_EQ(mapped_bytes(), mapped);
  // The smallest chunk from each would be twice this.
  EXPECT_LT(mallinfo2().uordblks, allocated + heaps * 16);
}

TEST_F(Life, OneThreadUsesManyHeaps) {
  std::deque<TestHeap> heaps;
  std::deque<Node *> lists;
  for (size_t i = 0; i < (sanitized ? 10 : 100); i++) {
    TestHeap &each = heaps.emplace_back("limit=8m,workers=1");
    scav_root(each.thread, &lists.emplace_back(each.make_list(i)));
  }
  for (size_t i = 0; i < heaps.size(); i += 3) heaps[i].close();
  for (size_t i = 0; i < heaps.size(); i++) {
    if (heaps[i].heap == nullptr) continue;
    EXPECT_EQ(scav_current_thread(heaps[i].heap), heaps[i].thread);
    EXPECT_EQ(heaps[i].collect(SCAV_YOUNG).number, 0U);
    EXPECT_TRUE(is_list(lists[i], i));
  }
}

class TwoHeaps : public testing::Test {
protected:
  // Runs `body` on new threads, which exit attached to the heaps that they use.
  void run(size_t count, const std::function<void(size_t)> &body) {
    for (TestHeap &each : heaps) scav_blocking_enter(each.thread);
    std::vector<std::thread> threads;
    for (size_t i = 0; i < count; i++) threads.emplace_back(body, i);
    for (std::thread &each : threads) each.join();
    for (TestHeap &each : heaps) scav_blocking_leave(each.thread);
  }

  std::array<TestHeap, 2> heaps{TestHeap("limit=16m"), TestHeap("limit=16m")};
};

TEST_F(TwoHeaps, ThreadsThatEachStopOneAndRunInTheOtherBothFinish) {
  std::atomic<size_t> attached{0};
  run(2, [&](size_t number) {
    std::array self{scav_attach(heaps[0].heap), scav_attach(heaps[1].heap)};
    attached++;
    wait_until([&] { return attached == 2; });
    if (number == 1) wait_until([&] { return scav_stop_pending(self[0]); });
    scav_collect(self[number], SCAV_YOUNG);
  });
  for (const TestHeap &each : heaps) EXPECT_EQ(each.usage().young_collections, 1U);
}

// Threads 2 and 3 stop one heap each. Threads 0 and 1 then each wait for a different one.
TEST_F(TwoHeaps, ThreadsThatEachPollOneAndRunInTheOtherBothFinish) {
  std::atomic<size_t> attached{0};
  run(4, [&](size_t number) {
    scav_thread *self = scav_attach(heaps[number % 2].heap);
    scav_thread *elsewhere = number < 2 ? scav_attach(heaps[1 - number].heap) : nullptr;
    attached++;
    wait_until([&] { return attached == 4; });
    if (elsewhere == nullptr) {
      scav_collect(self, SCAV_YOUNG);
      return;
    }
    wait_until([&] { return scav_stop_pending(self) && scav_stop_pending(elsewhere); });
    scav_poll(self);
  });
  for (const TestHeap &each : heaps) EXPECT_EQ(each.usage().young_collections, 1U);
}

TEST_F(TwoHeaps, ANoCollectRegionOfOneHoldsAcrossASafepointOfTheOther) {
  std::atomic<size_t> attached{0};
  run(3, [&](size_t number) {
    scav_thread *self = scav_attach(heaps[number % 2].heap);
    scav_thread *guarded = number == 2 ? scav_attach(heaps[1].heap) : nullptr;
    if (guarded != nullptr) scav_no_collect_enter(guarded);
    attached++;
    wait_until([&] { return attached == 3; });
    if (guarded == nullptr) {
      scav_collect(self, SCAV_YOUNG);
      return;
    }
    wait_until([&] { return scav_stop_pending(self) && scav_stop_pending(guarded); });
    scav_poll(self);
    scav_collect(self, SCAV_FULL);
    EXPECT_EQ(heaps[1].usage().young_collections, 0U);
    scav_no_collect_leave(guarded);
  });
}

TEST_F(TwoHeaps, ThreadsThatUseBothAtWillKeepTheirObjects) {
  run(4, [&](size_t number) {
    std::array<scav_thread *, 2> self{};
    std::array<Node *, 2> lists{};
    for (size_t side = 0; side < 2; side++) {
      self[side] = scav_attach(heaps[side].heap);
      scav_root(self[side], &lists[side]);
    }
    constexpr size_t length = 60;
    for (size_t i = 0; i < 2 * length; i++) {
      size_t side = (i + number) % 2;
      auto *node = static_cast<Node *>(scav_alloc(self[side], heaps[side].node_type));
      *node = {lists[side], nullptr, static_cast<long>(i / 2)};
      lists[side] = node;
      if (i % 3 == 0) scav_blocking_enter(self[1 - side]);
      scav_collect(self[side], SCAV_YOUNG);
      if (i % 3 == 0) scav_blocking_leave(self[1 - side]);
    }
    for (const Node *list : lists) EXPECT_TRUE(is_list(list, length));
  });
}

// Runs a function as its thread exits, after Scav has been told of that.
class AtThreadExit {
public:
  explicit AtThreadExit(std::function<void()> function) : function_(std::move(function)) {
    pthread_key_create(&key_, [](void *self) { static_cast<AtThreadExit *>(self)->function_(); });
  }
  AtThreadExit(const AtThreadExit &) = delete;
  AtThreadExit &operator=(const AtThreadExit &) = delete;
  ~AtThreadExit() { pthread_key_delete(key_); }
  void arm() { pthread_setspecific(key_, this); }

private:
  pthread_key_t key_{};
  std::function<void()> function_;
};

TEST_F(Life, AThreadMayExitBlockedWithScopesFramesAndLocals) {
  open();
  static Node *in_frame;
  in_frame = make_node(1);
  Node *in_scope = make_node(2);
  Node *local = make_node(3);
  std::array watched{&watch(in_frame), &watch(in_scope), &watch(local)};
  std::thread([&] {
    scav_thread *self = scav_attach(heap);
    scav_stack_spec spec{};
    spec.walk = [](scav_walk *walk, void *) { scav_frame_tagged(walk, &in_frame, 1); };
    scav_stack_configure(self, scav_stack_current(self), &spec);
    Node *variable = in_scope;
    scav_root(self, &variable);
    scav_local_new(self, value_of(local));
    scav_blocking_enter(self);
    scav_blocking_enter(self);
  }).join();
  collect(SCAV_YOUNG);
  for (void *const *slot : watched) EXPECT_EQ(*slot, nullptr);
}

// The thread's other attachment shows how far it has got, since it gives up all its frames at once.
TEST_F(Life, APauseSkipsTheFramesOfAThreadThatExitsDuringIt) {
  TestHeap other("limit=8m");
  open("verify=false");
  static std::atomic<bool> stopped;
  static std::function<void()> await_exit;
  stopped = false;
  Node *variable = make_node(1);
  void *const &watched = watch(variable);
  Node *elsewhere = other.make_node(2);
  void *const &watched_elsewhere = other.watch(elsewhere);
  std::thread exiting = block_in_two_heaps({heap, &variable}, {other.heap, &elsewhere}, stopped);
  await_exit = [&] {
    stopped = true;
    while (watched_elsewhere != nullptr) scav_collect(other.thread, SCAV_FULL);
  };
  scav_hooks hooks{};
  hooks.before_pause = [](void *) { await_exit(); };
  scav_set_hooks(heap, &hooks);
  scav_collect(thread, SCAV_FULL);
  EXPECT_EQ(watched, nullptr);
  exiting.join();
}

TEST_F(Life, TheVmMayDetachInItsOwnThreadDestructor) {
  open();
  bool detached = false;
  AtThreadExit clean_up([&] {
    scav_thread *self = scav_current_thread(heap);
    ASSERT_NE(self, nullptr);
    scav_blocking_leave(self);
    EXPECT_TRUE(scav_collect(self, SCAV_YOUNG));
    scav_detach(self);
    detached = true;
  });
  run_mutators(1, [&](scav_thread *self, size_t) {
    scav_attach(heap);
    clean_up.arm();
    Node *variable = nullptr;
    scav_root(self, &variable);
    scav_blocking_enter(self);
  });
  EXPECT_TRUE(detached);
}

std::atomic<size_t> signals_taken;

TEST_F(Life, SignalsMayArriveAtAnyMoment) {
  struct sigaction action {}; // Without SA_RESTART, so that every wait is interrupted.
  struct sigaction previous {};
  action.sa_handler = [](int) { signals_taken++; };
  sigaction(SIGUSR1, &action, &previous);
  open("workers=3,wake_all,young_size=1m,verify=false,log=/dev/null");
  constexpr size_t mutators = 3;
  std::array<pthread_t, mutators> ids{};
  std::atomic<size_t> started{0};
  std::atomic<size_t> finished{0};
  std::atomic<bool> quiet{false};
  run_mutators(mutators + 1, [&](scav_thread *self, size_t number) {
    if (number == mutators) {
      scav_blocking_enter(self);
      wait_until([&] { return started == mutators; });
      for (; finished < mutators; usleep(20))
        for (pthread_t id : ids) pthread_kill(id, SIGUSR1);
      quiet = true;
      scav_blocking_leave(self);
      return;
    }
    ids[number] = pthread_self();
    started++;
    Node *list = nullptr;
    Scope scope(self, list);
    long length = 0;
    for (size_t goal = signals_taken + 600; signals_taken < goal || length < 5000; length++) {
      auto *node = static_cast<Node *>(scav_alloc(self, node_type));
      *node = {list, nullptr, length};
      list = node;
      if (length % 250 == 0) scav_collect(self, length % 1000 == 0 ? SCAV_FULL : SCAV_YOUNG);
    }
    EXPECT_TRUE(is_list(list, static_cast<size_t>(length)));
    scav_blocking_enter(self);
    finished++;
    wait_until([&] { return quiet.load(); });
    scav_blocking_leave(self);
  });
  sigaction(SIGUSR1, &previous, nullptr);
}

// A signal that the VM's threads all block stays pending, unless a helper takes it.
TEST_F(Life, HelpersTakeNoSignals) {
  open("workers=3,wake_all");
  ASSERT_GE(collect(SCAV_YOUNG).helpers_woken, 2U);
  sigset_t wanted;
  sigset_t previous;
  sigemptyset(&wanted);
  for (int number : {SIGINT, SIGTERM, SIGALRM, SIGUSR2}) sigaddset(&wanted, number);
  pthread_sigmask(SIG_BLOCK, &wanted, &previous);
  for (int number : {SIGINT, SIGTERM, SIGALRM, SIGUSR2}) {
    kill(getpid(), number);
    collect(SCAV_YOUNG);
    EXPECT_EQ(sigwaitinfo(&wanted, nullptr), number);
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

TEST_F(Life, TheLogNamesAThreadWhileItKeepsTheWorldFromStopping) {
  std::string directory = testing::TempDir() + "scav-XXXXXX";
  ASSERT_NE(mkdtemp(directory.data()), nullptr);
  std::string path = directory + "/gc.log";
  open("log=" + path);
  auto log = [&] {
    std::string text;
    std::getline(std::ifstream(path), text, '\0');
    return text;
  };
  std::atomic<pid_t> id{0};
  run_mutators(2, [&](scav_thread *self, size_t number) {
    if (number == 0) {
      wait_until([&] { return id != 0; });
      scav_collect(self, SCAV_YOUNG);
      return;
    }
    pthread_setname_np(pthread_self(), "tight %s loop");
    id = gettid();
    while (log().find("tight") == std::string::npos) usleep(1000);
    EXPECT_EQ(usage().young_collections, 0U);
  });
  EXPECT_THAT(log(), testing::ContainsRegex("Thread \"tight %s loop\" \\(id " + std::to_string(id) +
                                            "\\) has kept a pause waiting for [0-9]{3,} ms"));
  unlink(path.c_str());
  rmdir(directory.c_str());
}

} // namespace
