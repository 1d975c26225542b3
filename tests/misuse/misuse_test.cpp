// A VM author's mistakes, each made as it would be in a VM, and the message that names it.
#include "tests/support/test_heap.h"

#include <array>
#include <csetjmp>

namespace {

class Misuse : public HeapTest {
protected:
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "fast"); // The heap works in a forked child.
    open("limit=16m,workers=1");
  }
};

TEST_F(Misuse, AMissedBarrierNamesTheObjectTheFieldAndItsTarget) {
  Node *old = make_node(1);
  Node **table = make_array(100);
  Scope scope(thread, old, table);
  tenure();
  auto *young = reinterpret_cast<Node *>(make_bytes(8));
  EXPECT_DEATH((old->other = young, collect(SCAV_YOUNG)),
               "offset 8 of the \"Node\" at 0x.* young \"bytes\" at 0x.*missed write barrier");
  EXPECT_DEATH((table[42] = young, collect(SCAV_FULL)),
               "element 42 of the \"array\" at 0x.*missed write barrier");
}

TEST_F(Misuse, AStaleReferenceNamesItsHolderAndItsValue) {
  Node *holder = make_node(1);
  Node *root = nullptr;
  Scope scope(thread, holder, root);
  Node *unrooted = make_node(2);
  collect(SCAV_YOUNG);
  std::string value = testing::PrintToString(static_cast<void *>(unrooted));
  EXPECT_DEATH((scav_store(thread, &holder->next, value_of(unrooted)), collect(SCAV_YOUNG)),
               "offset 0 of the \"Node\" at 0x.* holds " + value + ", a stale reference");
  EXPECT_DEATH((root = unrooted, collect(SCAV_YOUNG)), "\"handle scopes\".*stale reference");
  EXPECT_DEATH((scav_handle_new(thread, value_of(unrooted)), collect(SCAV_YOUNG)),
               "\"global handles\".*stale reference");
}

TEST_F(Misuse, ASlotReportedTwiceNamesItsObjectOrRoot) {
  scav_type_spec spec{};
  spec.name = "closure";
  spec.layout = SCAV_CUSTOM;
  spec.scan = [](void *object, scav_visitor *visitor) {
    scav_visit_range(visitor, object, 2);
    scav_visit_slot(visitor, static_cast<Node **>(object) + 1);
  };
  scav_type type = register_type(spec);
  std::array<Node *, 3> frames{nullptr, make_node(1), nullptr};
  EXPECT_DEATH((static_cast<Node **>(scav_alloc_array(thread, type, 16))[1] = frames[1],
                collect(SCAV_YOUNG)),
               "offset 8 of the \"closure\" at 0x.* was reported twice");

  auto add_table = [&](const char *name) {
    scav_root_callback callback{};
    callback.name = name;
    add_roots(callback,
              [&](scav_visitor *visitor, size_t) { scav_visit_slot(visitor, &frames[1]); });
  };
  EXPECT_DEATH((add_table("symbols"), add_table("modules"), collect(SCAV_YOUNG)),
               "\"(symbols|modules)\".* was reported twice: also by \"(symbols|modules)\"");

  scav_stack_spec overlapping{};
  overlapping.data = frames.data();
  overlapping.walk = [](scav_walk *walk, void *slots) {
    scav_frame_tagged(walk, static_cast<Node **>(slots) + 1, 2);
    scav_frame_tagged(walk, slots, 2);
  };
  scav_stack_configure(thread, scav_stack_current(thread), &overlapping);
  EXPECT_DEATH(collect(SCAV_YOUNG), "slot 0x.* of the root \"frames\".* was reported twice");
}

// AddressSanitizer may move variables off the machine's stack.
__attribute__((noinline, no_sanitize_address)) void forget_to_leave(scav_thread *thread,
                                                                    std::jmp_buf *jump = nullptr) {
  void *variable = nullptr;
  scav_root(thread, &variable);
  if (jump != nullptr) std::longjmp(*jump, 1); // NOLINT(cert-err52-cpp): as a VM in C would.
}

// Makes the call from a frame no deeper than the one that forgot.
template <typename Call>
__attribute__((noinline)) void forget_and_then(scav_thread *thread, Call call) {
  forget_to_leave(thread);
  call();
  std::abort();
}

TEST_F(Misuse, AScopeThatWasNotLeftNamesTheCallThatFoundIt) {
  const std::string fault = ": entry 0 .* has returned: a missed scav_scope_leave";
  scav_thread *self = thread;
  scav_type type = node_type;
  auto collects = [=]() __attribute__((always_inline)) { scav_collect(self, SCAV_YOUNG); };
  auto blocks = [=]() __attribute__((always_inline)) { scav_blocking_enter(self); };
  auto allocates = [=]() __attribute__((always_inline)) {
    while (scav_alloc(self, type) != nullptr) continue;
  };
  EXPECT_DEATH(forget_and_then(self, collects), "scav_collect" + fault);
  EXPECT_DEATH(forget_and_then(self, blocks), "scav_blocking_enter" + fault);
  EXPECT_DEATH(forget_and_then(self, allocates), "scav_alloc" + fault);
}

TEST_F(Misuse, ScopesThatAJumpLeftAreNoMistakeOnceUnwound) {
  scav_checkpoint checkpoint = scav_checkpoint_here(thread);
  std::jmp_buf jump;
  if (setjmp(jump) == 0) forget_to_leave(thread, &jump); // NOLINT(cert-err52-cpp)
  scav_unwind(thread, checkpoint);
  EXPECT_TRUE(scav_collect(thread, SCAV_YOUNG));
}

TEST_F(Misuse, LeavingScopesOutOfOrderIsNamed) {
  Node *variable = nullptr;
  scav_scope outer = SCAV_ROOTS(thread, variable);
  scav_scope inner = SCAV_ROOTS(thread, variable);
  EXPECT_DEATH((scav_scope_leave(thread, outer), scav_scope_leave(thread, inner)),
               "scav_scope_leave was given a scope that is not open");
  EXPECT_DEATH(
      (scav_blocking_enter(thread), scav_scope_leave(thread, inner), scav_blocking_leave(thread)),
      "scav_scope_leave was called inside a blocking region");
  scav_scope_leave(thread, outer);
}

TEST_F(Misuse, InlineCallsInABlockingRegionAreNamed) {
  Node *node = make_node(1); // So the buffer and the scopes both have room.
  Scope scope(thread, node);
  scav_blocking_enter(thread);
  EXPECT_DEATH(scav_alloc(thread, node_type), "scav_alloc was called inside a blocking region");
  EXPECT_DEATH(scav_alloc_array(thread, array_type, 1), "scav_alloc was called inside");
  EXPECT_DEATH(scav_root(thread, &node), "scav_root.* was called inside");
  EXPECT_DEATH(scav_poll(thread), "scav_poll was called inside");
  scav_blocking_leave(thread);
  EXPECT_EQ(static_cast<void *>(make_node(2)), reinterpret_cast<char *>(node) + node_bytes);
}

// Calls a function with zero for every argument but the thread.
template <typename Result, typename Thread, typename... Rest>
void pass_zeroes(Result (*function)(Thread *, Rest...), scav_thread *thread) {
  function(thread, Rest{}...);
}

template <auto function> void call_with_zeroes(scav_thread *thread) {
  pass_zeroes(function, thread);
}

using Call = std::pair<const char *, void (*)(scav_thread *)>;
#define CALL(name) Call("scav_" #name, call_with_zeroes<scav_##name>)

TEST_F(Misuse, EveryCallThatNeedsARunningThreadIsNamedInABlockingRegion) {
  // clang-format off
  const std::initializer_list<Call> calls{
      CALL(allocation_event_post), CALL(allocation_event_take), CALL(barrier_object),
      CALL(barrier_range), CALL(checkpoint_here), CALL(code_barrier), CALL(code_register),
      CALL(code_unregister), CALL(collect), CALL(dictionary_add), CALL(dictionary_find),
      CALL(dictionary_remove), CALL(finalizer_add), CALL(find_object), CALL(globals_add),
      CALL(globals_remove), CALL(handle_free), CALL(handle_new), CALL(handle_new_weak),
      CALL(handle_set), CALL(histogram_take), CALL(identity_hash), CALL(image_add),
      CALL(image_append), CALL(image_remove), CALL(intern), CALL(intern_find), CALL(is_young),
      CALL(llvm_maps_add), CALL(llvm_maps_remove), CALL(loader_add_slot), CALL(loader_add_type),
      CALL(loader_barrier), CALL(loader_create), CALL(loader_object), CALL(loader_store),
      CALL(local_frame_enter), CALL(local_frame_leave), CALL(local_free), CALL(local_new),
      CALL(management_get), CALL(management_install), CALL(management_remove),
      CALL(monitor_acquire), CALL(monitor_find), CALL(monitor_release), CALL(monitors_configure),
      CALL(next_delivery), CALL(no_collect_enter), CALL(no_collect_leave), CALL(oop_maps_set),
      CALL(path_find), CALL(pin), CALL(root_callback_add), CALL(root_callback_remove),
      CALL(run_destructors), CALL(samples_clear), CALL(samples_read), CALL(sampling_set),
      CALL(scope_reserve), CALL(set_namer), CALL(site_namer_set), CALL(size_of),
      CALL(snapshot_write), CALL(stack_configure), CALL(stack_create), CALL(stack_destroy),
      CALL(stack_object), CALL(stack_switch), CALL(stack_take_abandoned), CALL(stack_touch),
      CALL(stop_world), CALL(tag_get), CALL(tag_set), CALL(tags_flush), CALL(tags_for_each),
      CALL(tags_on_freed), CALL(thread_dump_add), CALL(thread_dump_free), CALL(thread_dump_new),
      CALL(unpin)};
  // clang-format on
  scav_blocking_enter(thread);
  for (const auto &call : calls)
    EXPECT_DEATH(call.second(thread),
                 std::string(call.first) + " was called inside a blocking region")
        << call.first;
  scav_object_fn each = [](auto...) { return true; };
  EXPECT_DEATH(scav_walk_heap(thread, {}, each, nullptr, nullptr),
               "scav_walk_heap was called inside");
  scav_blocking_leave(thread);
}

} // namespace
