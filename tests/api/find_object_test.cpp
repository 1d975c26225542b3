// scav_find_object steps quickly over runs of one type, and must stop wherever a run does.
#include "tests/support/test_heap.h"

#include <random>

namespace {

using FindObject = HeapTest;

TEST_F(FindObject, EveryWordOfRunsOfMixedTypesLeadsToItsObject) {
  open();
  scav_type_spec wide_spec{};
  wide_spec.size = 2 * sizeof(Node);
  const scav_type types[] = {node_type, scav_type_register(heap, &wide_spec, nullptr), bytes_type};
  constexpr size_t count = 3000;
  std::vector<size_t> payload_bytes;
  Node **objects = make_array(count);
  scav_scope scope = SCAV_ROOTS(thread, objects);
  std::minstd_rand random(1);
  for (size_t i = 0, kind = 0, flags = 0; i < count; i++) {
    if (random() % 8 == 0) kind = random() % 3;
    if (random() % 64 == 0) flags ^= SCAV_ALLOC_NON_MOVING;
    const size_t length = kind == 2 ? 8 + random() % 5 * 8 : 0;
    payload_bytes.push_back(kind == 2 ? length : (kind + 1) * sizeof(Node));
    void *made = scav_alloc_with(thread, types[kind], length, static_cast<unsigned>(flags));
    SCAV_ASSIGN(thread, objects[i], static_cast<Node *>(made));
  }
  collect(SCAV_FULL);
  for (size_t i = 0; i < count; i++) {
    const char *object = reinterpret_cast<const char *>(objects[i]);
    ASSERT_EQ(scav_find_object(thread, object - 1), nullptr) << i;
    for (size_t offset = 0; offset < payload_bytes[i]; offset += 8)
      ASSERT_EQ(scav_find_object(thread, object + offset), objects[i]) << i << " + " << offset;
  }
  scav_scope_leave(thread, scope);
}

} // namespace
