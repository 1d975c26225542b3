// Instructions that are chosen at run time, so that one binary runs on every processor.
#ifndef CORE_OS_PROCESSOR_H
#define CORE_OS_PROCESSOR_H

#include "core/base.h"

// A hot loop is inlined into two functions, one of them marked WITH_BIT_INSTRUCTIONS, which is
// called if has_bit_instructions(). The first x86-64 processors had no population count.
#if defined(__x86_64__)
#define WITH_BIT_INSTRUCTIONS __attribute__((target("popcnt,bmi,bmi2")))
// A virtual machine can hide any one of them.
static inline bool has_bit_instructions(void) {
  return __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2");
}
#else
#define WITH_BIT_INSTRUCTIONS
static inline bool has_bit_instructions(void) { return true; }
#endif

#endif
