// Fault injection, for tests and the stress harness. It is compiled into every build, away from
// the fast paths, so that what is tested is what ships.
#ifndef CORE_FAULTS_H
#define CORE_FAULTS_H

#include <scav/base.h>

typedef struct fault_plan {
  uint64_t fail_promotion; // The Nth object that scavenges copy from now finds no room; 0: none.
  uint64_t fail_commit;    // The Nth request to commit memory from now is refused; 0: none.
  bool keep_failing;       // So is every later one.
  uint32_t delay_one_in;   // Yield the processor at one in this many racy points; 0: never.
  bool delays_sleep;       // Sleep there instead: a scheduler is free to ignore a yield.
} fault_plan;

// Replaces the heap's plan. Call it from an attached thread, outside blocking regions.
void heap_inject_faults(scav_heap *heap, fault_plan plan);

// How many failures the current plan has caused.
uint64_t heap_injected_failures(const scav_heap *heap);

#endif
