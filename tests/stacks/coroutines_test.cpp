// scav/stack.h: coroutines as roots and as parts of objects, and unwinding.
#include "tests/stacks/toy_stack.h"

#include <csetjmp>

namespace {

class Coroutines : public BothKindsTest {
protected:
  Node *object_of(const ToyStack &toy) {
    return static_cast<Node *>(scav_stack_object(thread, toy.stack));
  }

  // Roots a variable twice in the scopes of a parked stack.
  void root_in(const ToyStack &toy, Node **variable) {
    scav_stack *own = scav_stack_switch(thread, toy.stack);
    scav_root(thread, variable);
    scav_root(thread, variable);
    scav_stack_switch(thread, own);
  }
};
INSTANTIATE_FOR_BOTH_KINDS(Coroutines);

TEST_P(Coroutines, AParkedStackIsARootUntilDestroyed) {
  open();
  make_garbage(KiB);
  ToyStack toy;
  toy.create(thread, SCAV_RESCAN_ALWAYS);
  toy.frames = {make_node(1)};
  Node *local = make_node(2);
  const Node *const before = local;
  root_in(toy, &local);
  void *const &in_frame = watch(toy.frames[0]);
  void *const &in_scope = watch(local);
  collect(GetParam());
  EXPECT_NE(local, before);
  EXPECT_EQ(in_frame, toy.frames[0]);
  EXPECT_EQ(in_scope, local);
  scav_stack_destroy(thread, toy.stack);
  collect(GetParam());
  EXPECT_EQ(in_frame, nullptr);
  EXPECT_EQ(in_scope, nullptr);
}

TEST_P(Coroutines, AnOwnedStackLivesAsLongAsItsObjectEvenInACycle) {
  for (scav_rescan rescan : {SCAV_RESCAN_ALWAYS, SCAV_RESCAN_IF_RUN, SCAV_RESCAN_ABOVE_WATERMARK}) {
    open();
    make_garbage(KiB);
    ToyStack toy;
    toy.create(thread, rescan);
    Node *owner = make_node(1);
    Scope scope(thread, owner);
    SCAV_SET(thread, owner, next, object_of(toy));
    toy.frames = {owner};
    Node *local = make_node(2);
    root_in(toy, &local);
    void *const &held = watch(local);
    collect(GetParam());
    EXPECT_EQ(toy.frames[0], owner);
    EXPECT_EQ(held, local);
    EXPECT_EQ(object_of(toy), owner->next);
    EXPECT_EQ(scav_stack_take_abandoned(thread), nullptr);

    owner = nullptr;
    collect(GetParam());
    EXPECT_EQ(held, nullptr);
    collect(SCAV_YOUNG);
    collect(SCAV_FULL);
    EXPECT_EQ(scav_stack_take_abandoned(thread), toy.stack);
    EXPECT_EQ(scav_stack_take_abandoned(thread), nullptr);
    EXPECT_EQ(scav_stack_data(toy.stack), &toy);
    scav_stack_destroy(thread, toy.stack);
  }
}

TEST_P(Coroutines, AFinalizerThatResurrectsTheOwnerKeepsTheStack) {
  open();
  ToyStack toy;
  toy.create(thread, SCAV_RESCAN_IF_RUN);
  toy.frames = {make_list(3)};
  ASSERT_TRUE(scav_finalizer_add(thread, object_of(toy), nullptr));
  collect(GetParam());
  EXPECT_EQ(scav_stack_take_abandoned(thread), nullptr);
  scav_delivery delivery{};
  ASSERT_TRUE(scav_next_delivery(thread, &delivery));
  EXPECT_EQ(delivery.object, object_of(toy));
  EXPECT_TRUE(is_list(toy.frames[0], 3));
}

TEST_P(Coroutines, ARunningStackKeepsItsObject) {
  open();
  ToyStack toy;
  toy.create(thread, SCAV_RESCAN_IF_RUN);
  void *const &object = watch(object_of(toy));
  scav_stack *own = scav_stack_switch(thread, toy.stack);
  toy.frames = {make_list(3)};
  collect(GetParam());
  EXPECT_EQ(object_of(toy), object);
  EXPECT_TRUE(is_list(toy.frames[0], 3));
  scav_stack_switch(thread, own);
  collect(GetParam());
  EXPECT_EQ(object, nullptr);
  // It need not be taken first.
  scav_stack_destroy(thread, toy.stack);
  EXPECT_EQ(scav_stack_take_abandoned(thread), nullptr);
}

TEST_P(Coroutines, TheStackOfAnOldObjectHoldsYoungOnes) {
  open();
  ToyStack toy;
  toy.create(thread, SCAV_RESCAN_IF_RUN);
  Node *object = object_of(toy);
  Scope scope(thread, object);
  tenure();
  toy.frames = {make_list(3)};
  scav_stack_touch(thread, toy.stack);
  for (int i = 0; i < 3; i++) {
    collect(GetParam());
    EXPECT_TRUE(is_list(toy.frames[0], 3));
  }
  void *const &held = watch(toy.frames[0]);
  scav_stack_destroy(thread, toy.stack);
  collect(SCAV_FULL);
  EXPECT_EQ(held, nullptr);
}

TEST_P(Coroutines, AChainOfOwnedStacksIsWalkedAFewTimesEach) {
  for (const char *options : {"", ",workers=3,wake_all,work_stack_entries=16"}) {
    open(std::string("verify=false") + options);
    struct Link {
      Node *next;
      size_t walks;
    };
    std::vector<Link> links(20'000);
    auto walk = [](scav_walk *each, void *data) {
      static_cast<Link *>(data)->walks++;
      scav_frame_tagged(each, &static_cast<Link *>(data)->next, 1);
    };
    Node *head = nullptr;
    Scope scope(thread, head);
    for (Link &link : links) {
      link.next = head;
      const scav_stack_spec spec{walk, &link, SCAV_RESCAN_IF_RUN};
      head = static_cast<Node *>(scav_stack_object(thread, scav_stack_create(thread, &spec)));
    }
    for (Link &link : links) link.walks = 0;
    collect(GetParam());
    for (const Link &link : links) ASSERT_EQ(link.walks, GetParam() == SCAV_FULL ? 2U : 1U);
    EXPECT_EQ(scav_stack_take_abandoned(thread), nullptr);
    head = nullptr;
    collect(SCAV_FULL);
    size_t abandoned = 0;
    while (scav_stack_take_abandoned(thread) != nullptr) abandoned++;
    EXPECT_EQ(abandoned, links.size());
  }
}

TEST_P(Coroutines, AStackMovesBetweenThreadsAndOutlivesThem) {
  open();
  scav_stack *stack = scav_stack_create(thread, nullptr);
  Node *local = make_list(5);
  run_mutators(1, [&](scav_thread *other, size_t) {
    scav_stack_switch(other, stack);
    scav_root(other, &local);
  });
  void *const &held = watch(local);
  collect(GetParam());
  EXPECT_TRUE(is_list(local, 5));
  scav_stack_switch(thread, stack);
  scav_scope_leave(thread, scav_scope{0});
  collect(GetParam());
  EXPECT_EQ(held, nullptr);
}

using Stacks = HeapTest;

TEST_F(Stacks, MisuseIsNamed) {
  open();
  scav_stack *own = scav_stack_current(thread);
  scav_stack *stack = scav_stack_create(thread, nullptr);
  EXPECT_DEATH(scav_stack_destroy(thread, own), "a thread's own stack");
  EXPECT_DEATH(scav_stack_object(thread, own), "a thread's own stack");
  EXPECT_DEATH(scav_stack_switch(thread, nullptr), "no stack of this heap");
  TestHeap other("");
  EXPECT_DEATH(scav_stack_touch(other.thread, stack), "no stack of this heap");
  scav_stack_switch(thread, stack);
  EXPECT_DEATH(scav_stack_destroy(thread, stack), "running on");
  auto switch_elsewhere = [&](scav_stack *to) {
    run_mutators(1, [&](scav_thread *second, size_t) { scav_stack_switch(second, to); });
  };
  EXPECT_DEATH(switch_elsewhere(stack), "another thread is running on");
  EXPECT_DEATH(switch_elsewhere(own), "another thread's own stack");
  scav_stack_switch(thread, own);
  scav_stack_object(thread, stack);
  collect(SCAV_YOUNG);
  EXPECT_DEATH(scav_stack_switch(thread, stack), "whose object has died");
}

TEST_F(Stacks, UnwindingAfterAnExceptionLeavesScopesAndRegions) {
  open();
  Node *outer = make_node(1);
  Scope scope(thread, outer);
  const scav_checkpoint checkpoint = scav_checkpoint_here(thread);
  try {
    Node *inner = make_node(2);
    scav_root(thread, &inner);
    scav_no_collect_enter(thread);
    scav_no_collect_enter(thread);
    scav_stack_switch(thread, scav_stack_create(thread, nullptr));
    throw std::runtime_error("from the VM");
  } catch (const std::runtime_error &) {
    scav_unwind(thread, checkpoint);
  }
  EXPECT_EQ(scav_stack_current(thread), checkpoint.stack);
  EXPECT_EQ(collect(SCAV_YOUNG).survived_bytes, node_bytes);
}

[[noreturn]] void jump_out_of_blocking_region(scav_thread *thread, Node *local,
                                              scav_checkpoint checkpoint, std::jmp_buf target) {
  scav_root(thread, &local);
  scav_blocking_enter(thread);
  scav_blocking_enter(thread);
  scav_unwind(thread, checkpoint);
  std::longjmp(target, 1); // NOLINT(cert-err52-cpp): C code does.
}

TEST_F(Stacks, UnwindingBeforeALongjmpLeavesBlockingRegions) {
  open();
  std::jmp_buf target;
  if (setjmp(target) == 0) // NOLINT(cert-err52-cpp): C code does.
    jump_out_of_blocking_region(thread, make_node(1), scav_checkpoint_here(thread), target);
  EXPECT_EQ(collect(SCAV_YOUNG).survived_bytes, 0U);
}

TEST_F(Stacks, ACheckpointEndsWithItsScope) {
  open();
  Node *local = nullptr;
  scav_scope scope = SCAV_ROOTS(thread, local);
  const scav_checkpoint checkpoint = scav_checkpoint_here(thread);
  scav_scope_leave(thread, scope);
  EXPECT_DEATH(scav_unwind(thread, checkpoint), "has been left");
}

} // namespace
