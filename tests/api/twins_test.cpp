// Every inline function has an exported twin, which other languages call.
#include "tests/support/test_heap.h"

namespace {

// The compiler cannot see through a volatile pointer, so the call goes to the library.
template <typename Function> Function *twin(Function *function) {
  Function *volatile exported = function;
  return exported;
}

using Twins = HeapTest;

TEST_F(Twins, AllocateAndDescribeObjects) {
  open();
  void *node = twin(scav_alloc)(thread, node_type);
  EXPECT_EQ(twin(scav_type_of)(node), twin(scav_type_index)(node_type));
  EXPECT_EQ(twin(scav_type_data)(thread, node), nullptr);
  EXPECT_TRUE(twin(scav_type_is_valid)(node_type));
  EXPECT_EQ(value_of(twin(scav_try_alloc)(thread, node_type)), value_of(node) + node_bytes);
  EXPECT_EQ(twin(scav_length)(twin(scav_try_alloc_array)(thread, array_type, 3)), 3U);
  EXPECT_EQ(twin(scav_length)(twin(scav_alloc_array)(thread, bytes_type, MiB)), MiB);
}

TEST_F(Twins, RootVariables) {
  open();
  Node *nodes[4] = {make_node(0), make_node(1), make_node(2), make_node(3)};
  const Node *const before = nodes[0];
  scav_scope scope = twin(scav_scope_enter)(thread);
  twin(scav_root)(thread, &nodes[0]);
  twin(scav_root_pointer)(thread, &nodes[1]);
  twin(scav_root_range)(thread, &nodes[2], 1);
  *twin(scav_scope_push)(thread, 1) = value_of(&nodes[3]) + SCAV_SCOPE_VALUE;
  EXPECT_EQ(collect(SCAV_YOUNG).survived_bytes, 4 * node_bytes);
  EXPECT_NE(nodes[0], before);
  twin(scav_scope_leave)(thread, scope);
  EXPECT_EQ(collect(SCAV_YOUNG).survived_bytes, 0U);

  EXPECT_FALSE(twin(scav_stop_pending)(thread));
  twin(scav_poll)(thread);
}

TEST_F(Twins, MarkCards) {
  open();
  Node **array = make_array(500);
  Scope scope(thread, array);
  tenure();
  Node *target = make_node(1);
  EXPECT_TRUE(twin(scav_has_card)(thread, value_of(array)));
  EXPECT_FALSE(twin(scav_has_card)(thread, value_of(target)));
  scav_value expected = 0;
  twin(scav_store)(thread, &array[0], value_of(target));
  twin(scav_exchange)(thread, &array[100], value_of(target));
  twin(scav_compare_exchange)(thread, &array[200], &expected, value_of(target));
  array[300] = array[400] = target;
  twin(scav_barrier)(thread, &array[300], value_of(target));
  twin(scav_mark_card)(thread->cards, thread->card_summary, value_of(&array[400]));
  EXPECT_EQ(collect(SCAV_YOUNG).dirty_cards, 5U);
  for (size_t i = 0; i < 500; i += 100) EXPECT_NE(array[i], target);
}

TEST_F(Twins, VisitAndDecode) {
  open("verify=false");
  Node *slot = make_list(2);
  std::vector<bool> answers;
  add_roots({}, [&](scav_visitor *visitor, size_t) {
    const scav_filter *filter = &visitor->filter;
    answers = {twin(scav_filter_accepts)(filter, value_of(slot)),
               twin(scav_filter_accepts_as)(filter, SCAV_PLAIN, value_of(slot)),
               twin(scav_has_pointer_tag)(filter, SCAV_PLAIN, value_of(slot)),
               twin(scav_decode_as)(filter, SCAV_LOW_BIT_TAGS, 0x43) == 0x40,
               !twin(scav_filter_accepts)(filter, 0)};
    twin(scav_visit_slot)(visitor, &slot);
  });
  EXPECT_EQ(collect(SCAV_YOUNG).survived_bytes, 2 * node_bytes);
  EXPECT_EQ(answers, std::vector<bool>(5, true));
}

} // namespace
