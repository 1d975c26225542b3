// Instructions that are chosen at run time, so that one binary runs on every processor.
#ifndef CORE_OS_PROCESSOR_H
#define CORE_OS_PROCESSOR_H

#include "core/base.h"

// A hot loop is inlined into two functions, one of them marked WITH_BIT_INSTRUCTIONS, which is
// called if has_bit_instructions(). The first x86-64 processors had no population count.
#if defined(__x86_64__)
#include <cpuid.h>

#define WITH_BIT_INSTRUCTIONS __attribute__((target("popcnt,bmi,bmi2")))
// A virtual machine can hide any one of them.
static inline bool has_bit_instructions(void) {
  return __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2");
}

// Slow in a virtual machine, so ask outside pauses.
static inline bool has_exclusive_prefetch(void) {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  return __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) && (ecx & bit_PRFCHW);
}

// For a line that will be written. Unless `exclusive`, it may arrive shared with another processor.
ALWAYS_INLINE void prefetch_to_write(address at, bool exclusive) {
  if (exclusive) {
    __asm__ volatile("prefetchw (%0)" : : "r"(at));
  } else {
    __builtin_prefetch((const void *)at, 1);
  }
}
#else
#define WITH_BIT_INSTRUCTIONS
static inline bool has_bit_instructions(void) { return true; }
static inline bool has_exclusive_prefetch(void) { return false; } // The usual one is.
ALWAYS_INLINE void prefetch_to_write(address at, bool exclusive) {
  (void)exclusive;
  __builtin_prefetch((const void *)at, 1);
}
#endif

#endif
