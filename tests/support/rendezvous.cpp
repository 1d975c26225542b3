#include "tests/support/rendezvous.h"

#include <cstdlib>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

namespace {

std::atomic<PageTrap *> current_trap{nullptr};

uintptr_t page_around(const void *inside) {
  return reinterpret_cast<uintptr_t>(inside) & -static_cast<uintptr_t>(getpagesize());
}

} // namespace

void wait_until(const std::function<bool()> &condition) {
  while (!condition()) std::this_thread::yield();
}

PageTrap::PageTrap(const void *inside, std::function<void()> hold)
    : outer_(current_trap), page_(page_around(inside)), hold_(std::move(hold)) {
  struct sigaction action {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &previous_);
  current_trap = this;
  protect(PROT_NONE);
}

PageTrap::~PageTrap() {
  protect(PROT_READ | PROT_WRITE);
  current_trap = outer_;
  sigaction(SIGSEGV, &previous_, nullptr);
}

void PageTrap::protect(int protection) const {
  if (mprotect(reinterpret_cast<void *>(page_), 1, protection) != 0) std::abort();
}

// Returning repeats the access.
void PageTrap::on_fault(int signal, siginfo_t *info, void * /*context*/) {
  PageTrap *trap = current_trap;
  while (page_around(info->si_addr) != trap->page_ && trap->outer_ != nullptr) trap = trap->outer_;
  if (page_around(info->si_addr) != trap->page_) {
    sigaction(signal, &trap->previous_, nullptr); // A real crash.
    return;
  }
  trap->caught_.fetch_add(1, std::memory_order_relaxed);
  trap->hold_();
  trap->protect(PROT_READ | PROT_WRITE);
}
