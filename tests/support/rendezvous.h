// Ways for a test to make threads meet, so that nothing depends on how they are scheduled. None has
// a time limit: a meeting that cannot happen is a failure, which CTest's timeout reports.
#ifndef TESTS_SUPPORT_RENDEZVOUS_H
#define TESTS_SUPPORT_RENDEZVOUS_H

#include <atomic>
#include <csignal>
#include <cstdint>
#include <functional>

// Not a safepoint.
void wait_until(const std::function<bool()> &condition);

// Holds up each thread that touches a page, in the middle of whatever it is doing. Traps
// must end in the reverse order of their making.
class PageTrap {
public:
  // Guards the page around `inside`, which must be readable and writable. `hold` runs in a signal
  // handler on the thread that was caught, so it may only wait and use atomics. When it returns,
  // the page is open to all.
  PageTrap(const void *inside, std::function<void()> hold);
  PageTrap(const PageTrap &) = delete;
  PageTrap &operator=(const PageTrap &) = delete;
  ~PageTrap();

  // How many threads have touched the page while it was guarded.
  size_t caught() const { return caught_.load(std::memory_order_relaxed); }

private:
  static void on_fault(int signal, siginfo_t *info, void *context);
  void protect(int protection) const;

  PageTrap *outer_;
  uintptr_t page_;
  std::function<void()> hold_;
  std::atomic<size_t> caught_{0};
  struct sigaction previous_ {};
};

#endif
