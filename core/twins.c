// The exported twin of every inline function in the public headers: the same text, compiled once
// more with external linkage.
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define SCAV_INLINE SCAV_API
#include <scav/scav.h>
