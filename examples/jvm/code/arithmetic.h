// Where Java defines what C leaves undefined.
#ifndef JVM_CODE_ARITHMETIC_H
#define JVM_CODE_ARITHMETIC_H

#include <math.h>
#include <stdint.h>

// The divisor is not zero. Dividing the least value by -1 overflows.
static inline int32_t divide_int(int32_t x, int32_t y) {
  return y == -1 ? (int32_t)(0 - (uint32_t)x) : x / y;
}
static inline int64_t divide_long(int64_t x, int64_t y) {
  return y == -1 ? (int64_t)(0 - (uint64_t)x) : x / y;
}
static inline int32_t remainder_int(int32_t x, int32_t y) { return y == -1 ? 0 : x % y; }
static inline int64_t remainder_long(int64_t x, int64_t y) { return y == -1 ? 0 : x % y; }

static inline int32_t double_to_int(double x) {
  if (x >= INT32_MAX) return INT32_MAX;
  if (x <= INT32_MIN) return INT32_MIN;
  return isnan(x) ? 0 : (int32_t)x;
}

static inline int64_t double_to_long(double x) {
  if (x >= 0x1p63) return INT64_MAX;
  if (x <= -0x1p63) return INT64_MIN;
  return isnan(x) ? 0 : (int64_t)x;
}

static inline int32_t compare_longs(int64_t x, int64_t y) { return (x > y) - (x < y); }

static inline int32_t compare_doubles(double x, double y, int32_t if_unordered) {
  return isunordered(x, y) ? if_unordered : (x > y) - (x < y);
}

#endif
