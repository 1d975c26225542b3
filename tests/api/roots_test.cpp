// scav/scope.h, scav/roots.h and scav/visitor.h.
#include "tests/support/test_heap.h"

#include <array>
#include <atomic>
#include <set>

namespace {

using Roots = BothKindsTest;
INSTANTIATE_FOR_BOTH_KINDS(Roots);

using Form = void (*)(scav_visitor *, Node **);
const std::array<Form, 5> forms{
    [](scav_visitor *visitor, Node **slot) { scav_visit_slot(visitor, slot); },
    [](scav_visitor *visitor, Node **slot) { scav_visit_range(visitor, slot, 1); },
    [](scav_visitor *visitor, Node **slot) {
      Node *temporary = *slot;
      scav_visit_slot_now(visitor, &temporary);
      *slot = temporary;
    },
    [](scav_visitor *visitor, Node **slot) {
      *slot = reinterpret_cast<Node *>(scav_visit_value(visitor, value_of(*slot), nullptr));
    },
    [](scav_visitor *visitor, Node **slot) {
      *slot = static_cast<Node *>(scav_visit_pointer(visitor, *slot, nullptr));
    }};

scav_root_callback callback_of(size_t kind, bool weak = false) {
  scav_root_callback callback{};
  callback.kind = static_cast<scav_root_kind>(kind);
  callback.weak = weak;
  return callback;
}

TEST(RootKinds, HaveTheirNames) {
  std::vector<std::string> names;
  for (size_t kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++)
    names.emplace_back(scav_root_kind_name(static_cast<scav_root_kind>(kind)));
  EXPECT_THAT(names,
              testing::ElementsAre("universe", "JNI handles", "threads", "synchronizer",
                                   "system dictionary", "class loader data", "management", "JVMTI",
                                   "code cache", "string table", "profiler", "AOT image"));
}

TEST_P(Roots, ACallbackOfEachKindKeepsAndUpdatesUntilItIsRemoved) {
  open();
  for (size_t kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++)
    for (Form form : forms) {
      SCOPED_TRACE(kind);
      Node *const before = make_list(3);
      Node *slot = before;
      void *const &watched = watch(slot);
      scav_root_registration *registration = add_roots(
          callback_of(kind), [&](scav_visitor *visitor, size_t) { form(visitor, &slot); });
      const Event &event = collect(GetParam());
      EXPECT_NE(slot, before);
      EXPECT_EQ(slot, watched);
      EXPECT_TRUE(is_list(slot, 3));
      EXPECT_GE(event.roots[kind].slots, 1U);
      EXPECT_GE(event.roots[kind].parts, 1U);

      scav_root_callback_remove(thread, registration);
      collect(GetParam());
      EXPECT_EQ(watched, nullptr);
    }
}

TEST_P(Roots, AWeakCallbackOfEachKindFollowsTheLivingAndClearsTheDead) {
  open();
  for (size_t kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++)
    for (Form form : forms) {
      SCOPED_TRACE(kind);
      Node *list = make_list(3);
      Scope scope(thread, list);
      std::array<Node *, 2> slots{list->next->next, make_node(0)};
      scav_root_registration *registration =
          add_roots(callback_of(kind, true), [&](scav_visitor *visitor, size_t) {
            for (Node *&slot : slots) form(visitor, &slot);
          });
      collect(GetParam());
      EXPECT_THAT(slots, testing::ElementsAre(list->next->next, nullptr));
      scav_root_callback_remove(thread, registration);
    }
}

TEST_P(Roots, SlotsAreCountedUnderTheirOwnKind) {
  open("verify=false");
  std::array<Node *, 100> slots{};
  for (size_t kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++) {
    scav_root_registration *registration =
        add_roots(callback_of(kind), [&](scav_visitor *visitor, size_t) {
          scav_visit_range(visitor, slots.data(), slots.size());
        });
    const Event &event = collect(GetParam());
    for (size_t other = 0; other < SCAV_ROOT_KIND_COUNT; other++)
      EXPECT_EQ(event.roots[other].slots >= slots.size(), other == kind) << kind << " " << other;
    scav_root_callback_remove(thread, registration);
  }
}

TEST_P(Roots, EveryPartOfACallbackRuns) {
  open("workers=4,wake_all");
  constexpr size_t parts = 37;
  constexpr size_t per_part = 300;
  std::vector<Node *> slots(parts * per_part);
  scav_root_callback callback{};
  callback.parts = parts;
  add_roots(callback, [&](scav_visitor *visitor, size_t part) {
    for (size_t i = 0; i < per_part; i++) scav_visit_slot(visitor, &slots.at(part * per_part + i));
  });
  for (size_t i = 0; i < slots.size(); i++) slots[i] = make_list(1 + i % 3);
  collect(GetParam());
  for (size_t i = 0; i < slots.size(); i++) ASSERT_TRUE(is_list(slots[i], 1 + i % 3));
}

TEST_P(Roots, AVisitorSaysWhetherOnlyYoungObjectsMatter) {
  open("verify=false");
  std::set<bool> answers;
  add_roots(
      {}, [&](scav_visitor *visitor, size_t) { answers.insert(scav_visits_young_only(visitor)); });
  collect(GetParam());
  EXPECT_THAT(answers, testing::ElementsAre(GetParam() == SCAV_YOUNG));
}

TEST_P(Roots, TheImmediateFormsTellWhetherTheTargetIsStillYoung) {
  for (int placement : {0, 1, 2}) {
    open("verify=false,max_age=2");
    Node *slot = make_node(1, placement == 1 ? SCAV_ALLOC_NON_MOVING : 0);
    if (placement == 2) scav_pin(thread, slot);
    std::array<Node *, 3> slots{slot, slot, slot};
    std::array<bool, 3> young{};
    add_roots({}, [&](scav_visitor *visitor, size_t) {
      young[0] = scav_visit_slot_now(visitor, slots.data());
      slots[1] = reinterpret_cast<Node *>(scav_visit_value(visitor, value_of(slots[1]), &young[1]));
      slots[2] = static_cast<Node *>(scav_visit_pointer(visitor, slots[2], &young[2]));
    });
    for (int i = 0; i < 5; i++) {
      collect(GetParam());
      EXPECT_THAT(young, testing::Each(scav_is_young(thread, slots[0]))) << placement << " " << i;
    }
  }
}

TEST_P(Roots, ASlotThatIsRegisteredManyTimesIsUpdatedOnce) {
  open("workers=4,wake_all");
  std::array<Node *, 500> slots{};
  Scope scope(thread, slots[0], slots[0], slots[499]);
  scav_root_range(thread, slots.data(), 300);
  scav_root_range(thread, &slots[200], 300);
  scav_root_pointer(thread, &slots[7]);
  ASSERT_TRUE(scav_globals_add(thread, slots.data(), 500));
  ASSERT_TRUE(scav_globals_add(thread, &slots[100], 200));
  for (size_t i = 0; i < slots.size(); i++) slots[i] = make_node(static_cast<long>(i));
  // Each round leaves holes, so that the survivors slide onto one another's old addresses.
  for (size_t stride = 2; stride <= 16; stride *= 2) {
    collect(GetParam(), SCAV_MAXIMUM_COMPACTION);
    for (size_t i = 0; i < slots.size(); i++) {
      if (slots[i] == nullptr) continue;
      ASSERT_EQ(slots[i]->value, static_cast<long>(i));
      if (i % stride != stride - 1) slots[i] = nullptr;
    }
  }
}

TEST_P(Roots, EachAdditionOfGlobalsNeedsItsOwnRemoval) {
  open();
  std::array<Node *, 2> globals{};
  ASSERT_TRUE(scav_globals_add(thread, globals.data(), 2));
  ASSERT_TRUE(scav_globals_add(thread, globals.data(), 2));
  void *const &watched = watch(globals[1] = make_node(1));
  EXPECT_FALSE(scav_globals_remove(thread, globals.data(), 1));
  EXPECT_TRUE(scav_globals_remove(thread, globals.data(), 2));
  EXPECT_GE(collect(GetParam()).roots[SCAV_ROOTS_UNIVERSE].slots, 2U);
  EXPECT_EQ(globals[1], watched);

  EXPECT_TRUE(scav_globals_remove(thread, globals.data(), 2));
  EXPECT_FALSE(scav_globals_remove(thread, globals.data(), 2));
  collect(GetParam());
  EXPECT_EQ(watched, nullptr);
}

TEST_P(Roots, LeavingAScopeLeavesThoseInsideIt) {
  open();
  Node *outer = make_node(1);
  Scope kept(thread, outer);
  Node *middle = make_node(2);
  scav_scope scope = SCAV_ROOTS(thread, middle);
  Node *inner = make_node(3);
  (void)SCAV_ROOTS(thread, inner);
  void *const &watched_middle = watch(middle);
  void *const &watched_inner = watch(inner);
  EXPECT_GE(collect(GetParam()).roots[SCAV_ROOTS_THREADS].slots, 3U);
  EXPECT_EQ(watched_middle, middle);
  EXPECT_EQ(watched_inner, inner);

  scav_scope_leave(thread, scope);
  collect(GetParam());
  EXPECT_EQ(outer->value, 1);
  EXPECT_EQ(watched_middle, nullptr);
  EXPECT_EQ(watched_inner, nullptr);
}

TEST_P(Roots, ScopesGrowWithoutLosingRoots) {
  open();
  std::vector<Node *> slots(100000);
  Scope scope(thread);
  for (size_t i = 0; i < slots.size(); i++) {
    scav_root(thread, &slots[i]);
    slots[i] = make_node(static_cast<long>(i));
  }
  EXPECT_TRUE(scav_scope_reserve(thread, 1000000));
  EXPECT_FALSE(scav_scope_reserve(thread, SIZE_MAX / 4));
  collect(GetParam());
  for (size_t i = 0; i < slots.size(); i++) ASSERT_EQ(slots[i]->value, static_cast<long>(i));
}

using RootCallbacks = HeapTest;

TEST_F(RootCallbacks, BadOnesAreRefused) {
  open();
  scav_error error{};
  scav_root_callback callback{};
  EXPECT_EQ(scav_root_callback_add(thread, &callback, &error), nullptr);
  EXPECT_THAT(error.message, testing::HasSubstr("scan"));
  callback.scan = [](scav_visitor *, void *, size_t) {};
  callback.kind = SCAV_ROOT_KIND_COUNT;
  EXPECT_EQ(scav_root_callback_add(thread, &callback, &error), nullptr);
  EXPECT_THAT(error.message, testing::HasSubstr("kind"));
  EXPECT_EQ(error.status, SCAV_INVALID_ARGUMENT);
}

} // namespace
