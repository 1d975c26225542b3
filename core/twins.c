// The exported twin of every inline function in the public headers: the same text, compiled once
// more with external linkage.
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
// Most fast paths then lie in one cache line, wherever the linker puts them.
#define SCAV_INLINE SCAV_API __attribute__((aligned(64)))
#include <scav/scav.h>
