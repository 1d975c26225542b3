// The library's side of core/faults.h.
#ifndef CORE_FAULT_INJECTOR_H
#define CORE_FAULT_INJECTOR_H

#include "core/base.h"
#include "core/faults.h"

typedef struct fault_countdown {
  uint64_t fail_at; // Zero when off.
  uint64_t attempts;
} fault_countdown;

// Every field is accessed atomically, in no order: a plan may change while mutators allocate.
typedef struct fault_injector {
  fault_countdown promotion;
  fault_countdown commit;
  bool keep_failing;
  bool delays_sleep;
  uint32_t delay_one_in;
  uint64_t racy_points;
  uint64_t failures;
} fault_injector;

// Counts an attempt, and tells whether it must fail.
bool fault_strikes(fault_injector *faults, fault_countdown *countdown);

void fault_delay_slow(fault_injector *faults);

static inline bool fault_delays_are_on(const fault_injector *faults) {
  return LOAD_RELAXED(&faults->delay_one_in) != 0;
}

// Marks a point where losing the processor would let another thread race with this one.
static inline void fault_delay(fault_injector *faults) {
  if (UNLIKELY(fault_delays_are_on(faults))) fault_delay_slow(faults);
}

#endif
