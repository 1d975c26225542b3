// The indexed break table against the classic one, which is sorted and searched by bisection.
#include "tests/shim/tables_shim.h"
#include "tests/support/seeded.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <memory>

namespace {

constexpr size_t blocks = 6;

struct Object {
  size_t start;
  size_t payload;
  size_t end;
  size_t block() const { return (payload - 8) / shim_block_bytes; }
};

// Everything from `start` up to the next break moves down by `shift`.
struct Break {
  size_t start;
  size_t shift;
};

std::vector<Object> random_live_objects(Seeded &random) {
  std::vector<Object> live;
  size_t size_bits = 2 + random.below(12);
  size_t live_in_eight = 0;
  for (size_t at = 0;;) {
    if (at == 0 || random.one_in(size_t{1} << (14 - size_bits))) live_in_eight = random.below(9);
    // Often a chunk starts one or two words before the edge of a block.
    size_t to_edge = shim_block_bytes - at % shim_block_bytes;
    if (to_edge > 16 && to_edge < 8U << size_bits && random.one_in(2))
      at += to_edge - 8 * random.below(3);
    size_t payload = at + (random.one_in(2) ? 8 : 16);
    size_t end = payload + 8 + 8 * random.size(size_bits);
    if (end > blocks * shim_block_bytes) return live;
    if (random.below(8) < live_in_eight) live.push_back({at, payload, end});
    at = end;
  }
}

std::vector<Break> sorted_breaks(const std::vector<Object> &live, const std::vector<bool> &stays) {
  std::vector<Break> breaks{{0, 0}};
  size_t free = 0;
  for (const Object &object : live) {
    size_t shift = stays[object.block()] ? 0 : object.start - free;
    if (shift != breaks.back().shift) breaks.push_back({object.start, shift});
    free = object.end - shift;
  }
  return breaks;
}

size_t relocate(const std::vector<Break> &breaks, size_t at) {
  auto after = std::partition_point(breaks.begin(), breaks.end(),
                                    [&](const Break &entry) { return entry.start <= at; });
  return at - std::prev(after)->shift;
}

TEST(BreakTable, AgreesWithASortedBreakTable) {
  std::unique_ptr<shim_breaks, void (*)(shim_breaks *)> table(shim_breaks_create(blocks),
                                                              shim_breaks_destroy);
  size_t moved = 0;
  for (uint64_t seed = 0; seed < 150; seed++) {
    SCOPED_TRACE(seed);
    Seeded random(seed);
    std::vector<Object> live = random_live_objects(random);
    std::vector<bool> stays(blocks);
    std::generate(stays.begin(), stays.end(), [&] { return random.one_in(5); });
    std::vector<Break> breaks = sorted_breaks(live, stays);

    std::vector<size_t> live_bytes(blocks);
    for (const Object &object : live) {
      shim_breaks_mark(table.get(), object.start, object.payload, object.end);
      live_bytes[object.block()] += object.end - object.start;
    }
    for (size_t block = 0; block < blocks; block++) shim_breaks_count(table.get(), block);
    for (size_t block = 0; block < blocks; block++) {
      ASSERT_EQ(shim_breaks_live_bytes(table.get(), block), live_bytes[block]) << block;
      if (stays[block] || live_bytes[block] == 0) continue;
      auto first = std::partition_point(
          live.begin(), live.end(), [&](const Object &object) { return object.block() < block; });
      shim_breaks_set_destination(table.get(), block, relocate(breaks, first->start));
    }

    for (const Object &object : live) {
      size_t expected = relocate(breaks, object.payload);
      ASSERT_EQ(shim_breaks_relocate(table.get(), object.payload), expected) << object.payload;
      moved += expected != object.payload;
    }
    for (size_t block = 0; block < blocks; block++) shim_breaks_reset(table.get(), block);
  }
  EXPECT_GT(moved, 100000U);
}

} // namespace
