// Structures that the hot loops treat specially come through whole, and share little state.
#include "tests/support/test_heap.h"

#include <random>

namespace {

// Nodes of one type, with a child in each of some words and its own number in the rest.
class TreeShapes : public BothKindsTest {
protected:
  void choose_type(size_t word_count, size_t child_count) {
    words = word_count;
    offsets.clear();
    for (size_t i = 0; i < child_count; i++) offsets.push_back(i * words / child_count * 8);
    type = scav_struct_type(heap, "node", words * 8, 8, offsets.data(), offsets.size());
  }

  // The parent is allocated after `place` of its children. Eden is large, so nothing moves.
  scav_value *build(unsigned depth, size_t place) {
    std::vector<scav_value *> children(offsets.size());
    scav_value *parent = nullptr;
    for (size_t i = 0; i <= children.size(); i++) {
      if (i == place) parent = static_cast<scav_value *>(scav_alloc(thread, type));
      if (i < children.size() && depth > 0) children[i] = build(depth - 1, place);
    }
    std::fill_n(parent, words, 2 * ++count + 1);
    for (size_t i = 0; i < children.size(); i++) parent[offsets[i] / 8] = value_of(children[i]);
    return parent;
  }

  void read(const scav_value *node, std::vector<scav_value> &seen) const {
    for (size_t i = 0; i < words; i++) {
      bool is_child = node[i] != 0 && node[i] % 2 == 0;
      seen.push_back(is_child ? 0 : node[i]);
      if (is_child) read(reinterpret_cast<const scav_value *>(node[i]), seen);
    }
  }

  size_t words = 0;
  size_t count = 0;
  std::vector<size_t> offsets;
  scav_type type{};
};
INSTANTIATE_FOR_BOTH_KINDS(TreeShapes);

TEST_P(TreeShapes, TreesOfAnyWidthAndOrderSurviveWhole) {
  open("young_size=32m,workers=2,wake_all=true,verify=false");
  std::minstd_rand random(1);
  for (size_t word_count = 3; word_count <= 20; word_count++) {
    size_t children = 2 + random() % std::min<size_t>(word_count - 2, 5);
    choose_type(word_count, children);
    for (size_t place : {size_t{0}, size_t{1}, children}) {
      collect(SCAV_FULL);
      size_t collections = events.size();
      scav_value *tree = build(children < 4 ? 6 : 4, place);
      ASSERT_EQ(events.size(), collections);
      Scope scope(thread, tree);
      std::vector<scav_value> before;
      std::vector<scav_value> after;
      read(tree, before);
      collect(GetParam());
      read(tree, after);
      ASSERT_EQ(after, before) << word_count << " words, " << children << " children";
    }
  }
}

using SharedState = HeapTest;

TEST_F(SharedState, IsWrittenOncePerBufferAndNotPerObject) {
  open("young_size=64m,workers=1,verify=false");
  Node *tree = make_tree(18);
  Scope scope(thread, tree);
  const Event &event = collect(SCAV_YOUNG);
  uint64_t writes = event.total(&scav_worker_figures::shared_writes);
  EXPECT_GE(writes, event.survived_bytes / (256 * KiB));
  EXPECT_LT(writes, event.total(&scav_worker_figures::objects) / 1000);
}

} // namespace
