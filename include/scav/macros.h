// Preprocessor support for SCAV_ROOTS, SCAV_SET and SCAV_STRUCT_TYPE. Not for direct use.
#ifndef SCAV_MACROS_H
#define SCAV_MACROS_H

#include <scav/base.h>

// Zero, or a compile error unless `lvalue` is a pointer or an integer of a pointer's size.
#ifdef __cplusplus
#include <type_traits>
template <typename T> struct scav_slot_check {
  static_assert(sizeof(T *) == sizeof(std::conditional_t<std::is_pointer_v<T>, void *, T>) &&
                    (std::is_pointer_v<T> || std::is_integral_v<T>),
                "a slot is a pointer or a pointer-sized integer");
  static constexpr size_t zero = 0;
};
#define SCAV_CHECK_SLOT_(lvalue) scav_slot_check<std::remove_reference_t<decltype(lvalue)>>::zero
#else
// Neither an array nor a struct can be the target of a cast; class 8 is floating point.
#define SCAV_CHECK_SLOT_(lvalue)                                                                   \
  (0 * sizeof(struct {                                                                             \
     _Static_assert(sizeof(__typeof__(lvalue)) == sizeof(scav_value) &&                            \
                        __builtin_classify_type((__typeof__(lvalue))0) != 8,                       \
                    "a slot is a pointer or a pointer-sized integer");                             \
     char unused;                                                                                  \
   }))
#endif

// SCAV_EACH_(f, x, a, b) is f(x, a) f(x, b), for 1 to 12 arguments.
#define SCAV_PICK_(a, b, c, d, e, f, g, h, i, j, k, l, picked, ...) picked
#define SCAV_COUNT_(...) SCAV_PICK_(__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define SCAV_PASTE_(a, b) a##b
#define SCAV_EACH_OF_(count) SCAV_PASTE_(SCAV_EACH_, count)
#define SCAV_EACH_(f, x, ...) SCAV_EACH_OF_(SCAV_COUNT_(__VA_ARGS__))(f, x, __VA_ARGS__)
#define SCAV_EACH_1(f, x, a) f(x, a)
#define SCAV_EACH_2(f, x, a, ...) f(x, a) SCAV_EACH_1(f, x, __VA_ARGS__)
#define SCAV_EACH_3(f, x, a, ...) f(x, a) SCAV_EACH_2(f, x, __VA_ARGS__)
#define SCAV_EACH_4(f, x, a, ...) f(x, a) SCAV_EACH_3(f, x, __VA_ARGS__)
#define SCAV_EACH_5(f, x, a, ...) f(x, a) SCAV_EACH_4(f, x, __VA_ARGS__)
#define SCAV_EACH_6(f, x, a, ...) f(x, a) SCAV_EACH_5(f, x, __VA_ARGS__)
#define SCAV_EACH_7(f, x, a, ...) f(x, a) SCAV_EACH_6(f, x, __VA_ARGS__)
#define SCAV_EACH_8(f, x, a, ...) f(x, a) SCAV_EACH_7(f, x, __VA_ARGS__)
#define SCAV_EACH_9(f, x, a, ...) f(x, a) SCAV_EACH_8(f, x, __VA_ARGS__)
#define SCAV_EACH_10(f, x, a, ...) f(x, a) SCAV_EACH_9(f, x, __VA_ARGS__)
#define SCAV_EACH_11(f, x, a, ...) f(x, a) SCAV_EACH_10(f, x, __VA_ARGS__)
#define SCAV_EACH_12(f, x, a, ...) f(x, a) SCAV_EACH_11(f, x, __VA_ARGS__)

#endif
