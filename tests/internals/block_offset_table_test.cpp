// The block offset table, in both forms, against a sorted set of the chunks' edges.
#include "tests/shim/tables_shim.h"
#include "tests/support/seeded.h"

#include <gmock/gmock.h>

#include <memory>
#include <set>

namespace {

class BlockOffsetTable : public testing::Test {
protected:
  static constexpr size_t bytes = 4 << 20;
  static constexpr size_t step = 512;

  void expect_found(size_t at) const {
    ASSERT_EQ(shim_offsets_find(space.get(), at), *std::prev(edges.upper_bound(at))) << at;
  }

  void expect_all_found(size_t start, size_t end) const {
    for (size_t at = start; at < end && !HasFailure(); at += step - at % step) expect_found(at);
    expect_found(end - 1);
  }

  std::unique_ptr<shim_offsets, void (*)(shim_offsets *)> space{shim_offsets_create(bytes),
                                                                shim_offsets_destroy};
  std::set<size_t> edges;
};

// Later seeds write over the entries of earlier ones, as promotion does after a compaction.
TEST_F(BlockOffsetTable, ContiguousFormFollowsBuffersThatFillInAnyOrder) {
  for (uint64_t seed = 0; seed < 12; seed++) {
    Seeded random(seed);
    std::vector<std::pair<size_t, size_t>> buffers;
    for (size_t start = 0; start < bytes; start = buffers.back().second)
      buffers.emplace_back(start, std::min(bytes, start + step * (1 + random.size(11))));
    edges.clear();
    while (!buffers.empty()) {
      std::swap(buffers[random.below(buffers.size())], buffers.back());
      auto &[top, end] = buffers.back();
      size_t next = top + 16 + 8 * random.size(6 + seed);
      edges.insert(top);
      // The chunk that is appended must leave a step's start inside the buffer.
      if (next <= end && top + step <= end) {
        shim_offsets_append(space.get(), top, next);
      } else {
        shim_offsets_record(space.get(), top, next = end);
      }
      top = next;
      if (top == end) buffers.pop_back();
    }
    expect_all_found(0, bytes);
    for (size_t edge : edges) expect_found(edge);
  }
}

TEST_F(BlockOffsetTable, NonContiguousFormFollowsSplitsAndMerges) {
  Seeded random(1);
  edges = {0, bytes};
  shim_offsets_record(space.get(), 0, bytes);
  for (size_t i = 0; i < 6000 && !HasFailure(); i++) {
    auto after = edges.upper_bound(random.below(bytes));
    size_t start = *std::prev(after);
    size_t end = *after;
    bool splitting = random.below(10) < (i / 500 % 2 == 0 ? 8U : 2U);
    if (splitting && end - start > 8) {
      size_t distance = 8 + 8 * (random.size(19) % ((end - start) / 8 - 1));
      size_t cut = random.one_in(2) ? start + distance : end - distance;
      shim_offsets_shorten(space.get(), start, cut);
      shim_offsets_record(space.get(), cut, end);
      edges.insert(cut);
    } else if (end != bytes) {
      size_t joint = end;
      end = *edges.erase(after);
      shim_offsets_extend(space.get(), start, end, joint);
    }
    expect_found(start);
    expect_found(start + random.below(end - start));
    expect_found(end - 1);
    if (i % 200 == 0) expect_all_found(0, bytes);
  }
}

} // namespace
