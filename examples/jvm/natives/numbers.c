// Mathematics, the bits of numbers, their decimal forms, and the classes of characters.
#include "natives/natives.h"
#include "runtime/strings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wctype.h>

// clang-format off
// X(Java's name, C's name)
#define UNARY_FUNCTIONS(X) \
  X(sqrt, sqrt) X(cbrt, java_cbrt) X(sin, sin) X(cos, cos) X(tan, tan) X(asin, asin) X(acos, acos) \
  X(atan, atan) X(sinh, sinh) X(cosh, cosh) X(tanh, tanh) X(exp, exp) X(expm1, expm1) X(log, log) \
  X(log10, log10) X(log1p, log1p) X(floor, floor) X(ceil, ceil) X(rint, rint)
#define BINARY_FUNCTIONS(X) \
  X(pow, java_pow) X(atan2, atan2) X(hypot, hypot) X(copySign, copysign) X(nextAfter, nextafter) \
  X(IEEEremainder, remainder)
// clang-format on

// The C library's cbrt misses even 27.
static double java_cbrt(double x) { return (double)cbrtl(x); }

// C makes these cases 1.
static double java_pow(double x, double y) {
  return fabs(x) == 1 && !isfinite(y) ? (double)NAN : pow(x, y);
}

#define UNARY(name, function)                                                                      \
  NATIVE(math_##name) { set_double(slots, function(get_double(slots))); }
#define BINARY(name, function)                                                                     \
  NATIVE(math_##name) { set_double(slots, function(get_double(slots), get_double(&slots[2]))); }
UNARY_FUNCTIONS(UNARY)
BINARY_FUNCTIONS(BINARY)

// A slot holds a number's bits, whatever its type.
NATIVE(same_bits) {}

NATIVE(math_fma) {
  set_double(slots, fma(get_double(slots), get_double(&slots[2]), get_double(&slots[4])));
}
NATIVE(math_scalb) { set_double(slots, scalbn(get_double(slots), get_int(&slots[2]))); }

NATIVE(bit_count) { set_int(slots, __builtin_popcountll(get_ulong(slots))); }
NATIVE(leading_zeros) {
  set_int(slots, get_ulong(slots) != 0 ? __builtin_clzll(get_ulong(slots)) : 64);
}

static double read_decimal(const char *text, char **end, bool is_float) {
  return is_float ? (double)strtof(text, end) : strtod(text, end);
}

NATIVE(shortest) {
  double value = get_double(slots);
  char text[32];
  for (int decimals = 1; decimals <= 16; decimals++) {
    (void)snprintf(text, sizeof text, "%.*e", decimals, value);
    if (read_decimal(text, NULL, slots[2] != 0) == value) break;
  }
  return_text(thread, slots, text);
}

NATIVE(convert) {
  char *text = string_to_text(get_object(slots)), *end = NULL;
  double value = read_decimal(text, &end, slots[1] != 0);
  set_double(slots, *end == '\0' ? value : (double)NAN);
  free(text);
}

NATIVE(is_letter) { set_int(slots, iswalpha(get_uint(slots)) != 0); }
NATIVE(upper_case) { set_uint(slots, towupper(get_uint(slots))); }
NATIVE(lower_case) { set_uint(slots, towlower(get_uint(slots))); }

#define MATH_ENTRY(name, function) {"java/lang/Math", #name, math_##name},

const native_entry number_natives[] = {
    {"java/lang/Float", "floatToRawIntBits", same_bits},
    {"java/lang/Float", "intBitsToFloat", same_bits},
    {"java/lang/Double", "doubleToRawLongBits", same_bits},
    {"java/lang/Double", "longBitsToDouble", same_bits},
    {"java/lang/Math", "fma", math_fma},
    {"java/lang/Math", "scalb", math_scalb},
    {"java/lang/Long", "bitCount", bit_count},
    {"java/lang/Long", "numberOfLeadingZeros", leading_zeros},
    {"scav/Decimal", "shortest", shortest},
    {"scav/Decimal", "convert", convert},
    {"java/lang/Character", "isWideLetter", is_letter},
    {"java/lang/Character", "wideUpperCase", upper_case},
    {"java/lang/Character", "wideLowerCase", lower_case},
    UNARY_FUNCTIONS(MATH_ENTRY) BINARY_FUNCTIONS(MATH_ENTRY){0},
};
