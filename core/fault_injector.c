#include "core/fault_injector.h"

#include "core/heap.h"
#include "core/os/cancellation.h"
#include "core/os/clock.h"

enum { SLEEP_NS = 10000 };

static void arm(fault_countdown *countdown, uint64_t fail_at) {
  STORE_RELAXED(&countdown->attempts, 0);
  STORE_RELAXED(&countdown->fail_at, fail_at);
}

void heap_inject_faults(scav_heap *heap, fault_plan plan) {
  fault_injector *faults = &heap->faults;
  arm(&faults->promotion, plan.fail_promotion);
  arm(&faults->commit, plan.fail_commit);
  STORE_RELAXED(&faults->keep_failing, plan.keep_failing);
  STORE_RELAXED(&faults->delay_one_in, plan.delay_one_in);
  STORE_RELAXED(&faults->delays_sleep, plan.delays_sleep);
  STORE_RELAXED(&faults->failures, 0);
}

uint64_t heap_injected_failures(const scav_heap *heap) {
  return LOAD_RELAXED(&heap->faults.failures);
}

bool fault_strikes(fault_injector *faults, fault_countdown *countdown) {
  uint64_t fail_at = LOAD_RELAXED(&countdown->fail_at);
  if (fail_at == 0) return false;
  uint64_t attempt = __atomic_add_fetch(&countdown->attempts, 1, __ATOMIC_RELAXED);
  if (attempt < fail_at || (attempt > fail_at && !LOAD_RELAXED(&faults->keep_failing)))
    return false;
  __atomic_add_fetch(&faults->failures, 1, __ATOMIC_RELAXED);
  return true;
}

void fault_delay_slow(fault_injector *faults) {
  uint32_t one_in = LOAD_RELAXED(&faults->delay_one_in);
  uint64_t point = __atomic_add_fetch(&faults->racy_points, 1, __ATOMIC_RELAXED);
  if (!one_in || (point * 0x9e3779b97f4a7c15U >> 32) % one_in != 0) return;
  if (!LOAD_RELAXED(&faults->delays_sleep)) {
    os_yield();
    return;
  }
  int cancel_state = os_defer_cancellation();
  (void)nanosleep(&(struct timespec){.tv_nsec = SLEEP_NS}, NULL);
  os_restore_cancellation(cancel_state);
}
