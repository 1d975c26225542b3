// A thread that exits from inside blocking regions, with roots still registered.
#ifndef TESTS_SUPPORT_BLOCKED_THREAD_H
#define TESTS_SUPPORT_BLOCKED_THREAD_H

#include "tests/support/rendezvous.h"
#include "tests/support/test_heap.h"

#include <array>
#include <atomic>
#include <thread>

struct RootInHeap {
  scav_heap *heap;
  Node **variable;
};

// Returns once the thread has attached to both heaps, rooted a variable in each and blocked. It
// exits once `may_exit` is set.
inline std::thread block_in_two_heaps(RootInHeap first, RootInHeap second,
                                      const std::atomic<bool> &may_exit) {
  std::atomic<bool> blocked{false};
  std::thread exiting([first, second, &blocked, &may_exit] {
    std::array self{scav_attach(first.heap), scav_attach(second.heap)};
    scav_root(self[0], first.variable);
    scav_root(self[1], second.variable);
    for (scav_thread *each : self) scav_blocking_enter(each);
    blocked = true;
    wait_until([&] { return may_exit.load(); });
  });
  wait_until([&] { return blocked.load(); });
  return exiting;
}

#endif
