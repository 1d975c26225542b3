// scav/encoding.h: which values are references, and that their tags are kept.
#include "tests/support/test_heap.h"

#include <array>

namespace {

class Encodings : public BothKindsTest {
protected:
  // Objects whose first word is a slot, one for each way in which the hot loops find slots.
  std::vector<scav_value *> make_holders() {
    scav_type_spec custom{};
    custom.name = "custom";
    custom.layout = SCAV_CUSTOM;
    custom.scan = [](void *object, scav_visitor *visitor) { scav_visit_slot(visitor, object); };
    const std::array<size_t, 6> offsets{0, 8, 16, 24, 32, 40};
    scav_type wide = scav_struct_type(heap, "wide", 160, 8, offsets.data(), offsets.size());
    void *array = make_array(1);
    return {static_cast<scav_value *>(array), static_cast<scav_value *>(scav_alloc(thread, wide)),
            static_cast<scav_value *>(
                scav_alloc_array(thread, scav_type_register(heap, &custom, nullptr), 8))};
  }

  void root_all(std::vector<scav_value *> &holders) {
    for (scav_value *&holder : holders) scav_root_pointer(thread, &holder);
  }

  // Puts an object's address plus `tag` in a root, in young objects and in old ones.
  void expect_reference(scav_value tag, bool is_reference) {
    SCOPED_TRACE(testing::Message() << "tag " << std::hex << tag);
    scav_scope scope = scav_scope_enter(thread);
    std::vector<scav_value *> old = make_holders();
    root_all(old);
    collect(SCAV_FULL);
    std::vector<scav_value *> young = make_holders();
    root_all(young);
    void *const &target = watch(make_node(3));
    const scav_value before = value_of(target) + tag;
    scav_value root = before;
    scav_root(thread, &root);
    for (scav_value *holder : young) *holder = before;
    for (scav_value *holder : old) scav_store(thread, holder, before);

    collect(GetParam());
    EXPECT_EQ(target != nullptr, is_reference);
    EXPECT_EQ(root, is_reference ? value_of(target) + tag : before);
    for (scav_value *holder : young) EXPECT_EQ(*holder, root);
    for (scav_value *holder : old) EXPECT_EQ(*holder, root);
    scav_scope_leave(thread, scope);
  }
};
INSTANTIATE_FOR_BOTH_KINDS(Encodings);

TEST_P(Encodings, AnySubsetOfLowBitTagsMayBePointers) {
  for (unsigned tags : {0x01U, 0x02U, 0x80U, 0x55U, 0xaaU, 0x7eU, 0xffU}) {
    scav_encoding encoding{};
    encoding.kind = SCAV_LOW_BIT_TAGS;
    encoding.pointer_tags = static_cast<uint8_t>(tags);
    open("", encoding);
    for (unsigned tag = 0; tag < 8; tag++) expect_reference(tag, (tags >> tag & 1) != 0);
  }
}

TEST_P(Encodings, OnlyTheGivenRangeOfBoxedTagsArePointers) {
  for (unsigned bits : {47U, 48U}) {
    scav_encoding encoding{};
    encoding.kind = SCAV_NAN_BOXED;
    encoding.address_bits = static_cast<uint8_t>(bits);
    encoding.first_pointer_tag = 0xfffaU << (48 - bits);
    encoding.last_pointer_tag = encoding.first_pointer_tag + 2;
    open("", encoding);
    scav_value first = encoding.first_pointer_tag;
    for (scav_value tag : {first, first + 1, first + 2}) expect_reference(tag << bits, true);
    for (scav_value tag : {scav_value{0}, first - 1, first + 3})
      expect_reference(tag << bits, false);
  }
}

TEST_P(Encodings, ValuesOutsideTheHeapAreIgnored) {
  open();
  static Node outside{};
  const std::vector<scav_value> values{0, 1, 8, value_of(&outside), value_of(&values), SIZE_MAX};
  std::vector<scav_value> roots = values;
  auto *array = reinterpret_cast<scav_value *>(make_array(values.size()));
  Scope scope(thread, array);
  scav_root_range(thread, roots.data(), roots.size());
  std::copy(values.begin(), values.end(), array);
  collect(GetParam());
  EXPECT_EQ(roots, values);
  EXPECT_EQ(std::vector(array, array + values.size()), values);
}

TEST_P(Encodings, AClearedWeakSlotHoldsTheNullValue) {
  scav_encoding encoding{};
  encoding.kind = SCAV_LOW_BIT_TAGS;
  encoding.pointer_tags = 1 << 1;
  encoding.null_value = 0x26;
  open("", encoding);
  Node *node = make_node(1);
  EXPECT_EQ(node->next, nullptr);
  scav_value slot = value_of(node) + 1;
  scav_root_callback callback{};
  callback.weak = true;
  add_roots(callback, [&](scav_visitor *visitor, size_t) { scav_visit_slot(visitor, &slot); });
  void *const &pointer = watch(node);
  collect(GetParam());
  EXPECT_EQ(slot, 0x26U);
  EXPECT_EQ(pointer, nullptr);
}

} // namespace
