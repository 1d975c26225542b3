// AArch64 maps memory above the 47 bits that some NaN-boxing encodings keep. A ceiling of 46 bits
// puts x86-64 in the same position.
#undef NDEBUG
#include "core/os/memory.h"

#include <assert.h>

int main(void) {
  const address ceiling = (address)1 << 46;
  extent heaps[3];
  for (size_t i = 0; i < sizeof heaps / sizeof *heaps; i++) {
    heaps[i] = os_reserve_below(64 * MIB, ceiling);
    assert(extent_bytes(heaps[i]) == 64 * MIB && heaps[i].end <= ceiling);
    assert(i == 0 || !extents_overlap(heaps[i], heaps[i - 1]));
  }
  assert(extent_is_empty(os_reserve_below(4 * MIB, 2 * MIB)));
  return 0;
}
