// scav/types.h: layouts, callbacks, and what registration refuses.
#include "tests/support/test_heap.h"

#include <atomic>
#include <cstring>
#include <set>

namespace {

using testing::HasSubstr;
using Types = HeapTest;
using Layouts = BothKindsTest;
INSTANTIATE_FOR_BOTH_KINDS(Layouts);

scav_type_spec spec_of(scav_layout layout, size_t size, const std::vector<size_t> &offsets = {}) {
  scav_type_spec spec{};
  spec.name = "specimen";
  spec.layout = layout;
  spec.size = size;
  spec.reference_offsets = offsets.data();
  spec.reference_count = offsets.size();
  return spec;
}

TEST_F(Types, NameDataAndIndexCanBeReadFromAnObject) {
  open();
  std::string name = "a name";
  int klass = 0;
  scav_type_spec spec = spec_of(SCAV_STRUCT, 8);
  spec.name = name.c_str();
  spec.data = &klass;
  scav_type type = register_type(spec);
  name[0] = '?';

  void *object = scav_alloc(thread, type);
  EXPECT_EQ(scav_type_of(object), scav_type_index(type));
  EXPECT_EQ(scav_type_data(thread, object), &klass);
  EXPECT_STREQ(scav_type_name(heap, scav_type_of(object)), "a name");
  EXPECT_STREQ(scav_type_name(heap, scav_type_index(node_type)), "Node");
  EXPECT_EQ(scav_type_name(heap, 0), nullptr);
  EXPECT_EQ(scav_type_name(heap, scav_type_index(type) + 1), nullptr);
  EXPECT_EQ(scav_type_name(heap, UINT32_MAX), nullptr);
}

TEST_F(Types, BadSpecificationsAreRefusedWithTheCause) {
  open();
  auto refusal = [&](const scav_type_spec &spec) {
    scav_error error{};
    EXPECT_FALSE(scav_type_is_valid(scav_type_register(heap, &spec, &error)));
    EXPECT_FALSE(scav_type_is_valid(scav_type_register(heap, &spec, nullptr)));
    EXPECT_EQ(error.status, SCAV_INVALID_ARGUMENT);
    return std::string(error.message);
  };
  EXPECT_THAT(refusal(spec_of(SCAV_STRUCT, 16, {4})), HasSubstr("offset"));
  EXPECT_THAT(refusal(spec_of(SCAV_STRUCT, 16, {16})), HasSubstr("offset"));
  EXPECT_THAT(refusal(spec_of(SCAV_STRUCT, 12, {8})), HasSubstr("offset"));
  EXPECT_THAT(refusal(spec_of(SCAV_STRUCT, 16, {SIZE_MAX - 7})), HasSubstr("offset"));
  EXPECT_THAT(refusal(spec_of(SCAV_STRUCT, 16, {8, 0, 8})), HasSubstr("offset"));
  EXPECT_THAT(refusal(spec_of(SCAV_STRUCT, SIZE_MAX)), HasSubstr("size"));
  EXPECT_THAT(refusal(spec_of(SCAV_REFERENCE_ARRAY, 12)), HasSubstr("size"));
  EXPECT_THAT(refusal(spec_of(SCAV_CUSTOM, 0)), HasSubstr("scan"));
  for (size_t alignment : {size_t{24}, size_t{8192}}) {
    scav_type_spec spec = spec_of(SCAV_STRUCT, 16);
    spec.alignment = alignment;
    EXPECT_THAT(refusal(spec), HasSubstr("alignment"));
  }
}

TEST_F(Types, AFullTableRefusesMore) {
  open("max_types=16");
  scav_type_spec spec = spec_of(SCAV_STRUCT, 8);
  scav_error error{};
  size_t registered = 0;
  while (registered < 100 && scav_type_is_valid(scav_type_register(heap, &spec, &error)))
    registered++;
  EXPECT_LE(registered, 16U);
  EXPECT_EQ(error.status, SCAV_LIMIT_REACHED);
  EXPECT_THAT(error.message, HasSubstr("max_types"));
  EXPECT_TRUE(is_list(make_list(3), 3));
}

TEST_F(Types, ThreadsRegisterWhileOthersCollect) {
  open();
  std::vector<uint32_t> indexes(4 * 500);
  run_mutators(4, [&](scav_thread *self, size_t number) {
    for (size_t i = 0; i < 500; i++) {
      scav_type type = SCAV_STRUCT_TYPE(heap, Node, next);
      void *object = scav_alloc(self, type);
      Scope scope(self, object);
      if (i % 50 == 0) scav_collect(self, SCAV_YOUNG);
      indexes[500 * number + i] = scav_type_of(object);
    }
  });
  EXPECT_EQ(std::set<uint32_t>(indexes.begin(), indexes.end()).size(), indexes.size());
}

// Odd words are slots. Even ones hold the same address, but are data and must stay as they are.
TEST_P(Layouts, OnlyDeclaredFieldsOfAStructOfAnyWidthAreUpdated) {
  open();
  std::vector<size_t> widths{200, 5000, 100000};
  for (size_t words = 1; words <= 70; words++) widths.push_back(words);
  for (size_t words : widths) {
    std::vector<size_t> offsets;
    for (size_t word = words; word-- > 0;)
      if (word % 2 == 1) offsets.push_back(8 * word);
    scav_type type = register_type(spec_of(SCAV_STRUCT, 8 * words, offsets));
    offsets.assign(offsets.size(), 0);

    auto **fields = static_cast<Node **>(scav_alloc(thread, type));
    Node *target = nullptr;
    Scope scope(thread, fields, target);
    Node *const before = target = make_node(1);
    for (size_t word = 0; word < words; word++) SCAV_ASSIGN(thread, fields[word], target);
    collect(GetParam());
    ASSERT_NE(target, before);
    for (size_t word = 0; word < words; word++)
      ASSERT_EQ(fields[word], word % 2 == 1 ? target : before) << word << " of " << words;
  }
}

TEST_P(Layouts, ArraysMayFollowAStruct) {
  open();
  for (scav_layout layout : {SCAV_REFERENCE_ARRAY, SCAV_RAW_ARRAY}) {
    std::vector<size_t> offsets{8};
    scav_type_spec spec = spec_of(layout, 16, offsets);
    if (layout == SCAV_RAW_ARRAY) spec.element_size = 8;
    auto **words = static_cast<Node **>(scav_alloc_array(thread, register_type(spec), 2));
    Node *target = make_node(1);
    Node *const before = target;
    Scope scope(thread, words, target);
    std::fill_n(words, 4, target);
    collect(GetParam());
    Node *element = layout == SCAV_RAW_ARRAY ? before : target;
    EXPECT_THAT(std::vector(words, words + 4),
                testing::ElementsAre(before, target, element, element));
    EXPECT_EQ(scav_length(words), 2U);
  }
}

TEST_P(Layouts, ARawArrayMayStartAtAnOddOffset) {
  open();
  scav_type_spec spec = spec_of(SCAV_RAW_ARRAY, 12);
  spec.element_size = 3;
  scav_type type = register_type(spec);
  for (size_t length = 0; length < 20; length++) {
    auto *text = static_cast<char *>(scav_alloc_array(thread, type, length));
    Scope scope(thread, text);
    Node *neighbour = make_node(9);
    Scope inner(thread, neighbour);
    std::memset(text, 'x', 12 + 3 * length);
    collect(GetParam());
    EXPECT_EQ(std::string(text, 12 + 3 * length), std::string(12 + 3 * length, 'x'));
    EXPECT_EQ(neighbour->value, 9);
  }
}

// A small vector: its slots are its own until they outgrow it.
struct Vector {
  Node **items;
  size_t count;
  Node *own[2];
};

scav_type_spec vector_spec() {
  scav_type_spec spec = spec_of(SCAV_CUSTOM, 0);
  spec.scan = [](void *object, scav_visitor *visitor) {
    auto *vector = static_cast<Vector *>(object);
    for (size_t i = 0; i < vector->count; i++) scav_visit_slot(visitor, &vector->items[i]);
  };
  spec.moved = [](void *object, const void *old_address) {
    auto *vector = static_cast<Vector *>(object);
    if (value_of(vector->items) == value_of(old_address) + offsetof(Vector, own))
      vector->items = vector->own;
  };
  return spec;
}

TEST_P(Layouts, MovedRunsBeforeTheCopyIsScanned) {
  open();
  auto *vector =
      static_cast<Vector *>(scav_alloc_array(thread, register_type(vector_spec()), sizeof(Vector)));
  const Vector *const before = vector;
  Scope scope(thread, vector);
  vector->items = vector->own;
  vector->count = 2;
  SCAV_ASSIGN(thread, vector->own[1], make_list(5));
  collect(GetParam());
  EXPECT_NE(vector, before);
  EXPECT_EQ(vector->items, vector->own);
  EXPECT_TRUE(is_list(vector->own[1], 5));
  EXPECT_EQ(scav_length(vector), sizeof(Vector));
}

TEST_P(Layouts, SlotsOutsideTheHeapFollowTheirOwnerThroughEveryAge) {
  for (unsigned flags : {0U, unsigned{SCAV_ALLOC_NON_MOVING}}) {
    open();
    std::vector<Node *> outside(20);
    auto *vector = static_cast<Vector *>(
        scav_alloc_with(thread, register_type(vector_spec()), sizeof(Vector), flags));
    Scope scope(thread, vector);
    vector->items = outside.data();
    vector->count = outside.size();
    for (size_t i = 0; i < outside.size(); i++) {
      outside[i] = make_list(i);
      scav_barrier_object(thread, vector);
      collect(i % 5 == 4 ? GetParam() : SCAV_YOUNG);
      for (size_t j = 0; j <= i; j++) ASSERT_TRUE(is_list(outside[j], j));
    }
    void *const &last = watch(outside.back());
    vector = nullptr;
    collect(SCAV_FULL);
    EXPECT_EQ(last, nullptr);
  }
}

TEST_P(Layouts, MovedRunsOnceForEachMoveAndNeverForTheDeadOrPinned) {
  open();
  static std::atomic<int> moves;
  moves = 0;
  scav_type_spec spec = spec_of(SCAV_STRUCT, 8);
  spec.moved = [](void *, const void *) { moves++; };
  scav_type type = register_type(spec);
  scav_alloc(thread, type);
  void *object = scav_alloc(thread, type);
  Scope scope(thread, object);
  collect(GetParam());
  EXPECT_EQ(moves, 1);
  ASSERT_TRUE(scav_pin(thread, object));
  collect(GetParam(), SCAV_MAXIMUM_COMPACTION);
  EXPECT_EQ(moves, 1);
}

} // namespace
