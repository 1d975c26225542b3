#include "programs/pause_log.h"

#include <stdatomic.h>

static uint64_t *times;
static size_t capacity;
// Relaxed: writers are ordered by the collector, and other threads read it only for display.
static atomic_size_t count;

size_t pause_log_count(void) { return atomic_load_explicit(&count, memory_order_relaxed); }

void pause_log_add(uint64_t ns) {
  size_t used = pause_log_count();
  if (used == capacity) {
    capacity = 2 * capacity + 256;
    times = reallocate(times, capacity, sizeof *times);
  }
  times[used] = ns;
  atomic_store_explicit(&count, used + 1, memory_order_relaxed);
}

void pause_log_extend(uint64_t ns) { times[pause_log_count() - 1] += ns; }

pause_log pause_log_take(void) {
  pause_log taken = {times, atomic_exchange_explicit(&count, 0, memory_order_relaxed)};
  times = NULL;
  capacity = 0;
  sort_times(taken.ns, taken.count);
  return taken;
}
