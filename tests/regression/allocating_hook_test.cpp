// Hooks must not allocate. One that does shares the buffer that the pause claimed for its caller.
#include "tests/support/test_heap.h"

#include <algorithm>

namespace {

using AllocatingHook = HeapTest;

TEST_F(AllocatingHook, DoesNotMakeObjectsOverlap) {
  constexpr size_t length = 30 * KiB;
  open("young_size=1m");
  scav_hooks hooks{};
  hooks.on_collection = [](const scav_event *, void *test) {
    static_cast<TestHeap *>(test)->make_bytes(length - KiB);
  };
  hooks.data = static_cast<TestHeap *>(this);
  scav_set_hooks(heap, &hooks);

  unsigned char *previous = make_bytes(length);
  Scope scope(thread, previous);
  while (usage().young_collections < 8) {
    std::fill_n(previous, length, 0xff);
    unsigned char *next = make_bytes(length);
    ASSERT_EQ(std::count(next, next + length, 0), length);
    ASSERT_EQ(std::count(previous, previous + length, 0xff), length);
    previous = next;
  }
}

} // namespace
