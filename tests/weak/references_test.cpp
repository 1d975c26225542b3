// Soft, weak and phantom fields, and weak arrays.
#include "tests/shim/faults_shim.h"
#include "tests/weak/weak_heap.h"

#include <set>

namespace {

using WeakFields = WeakHeapTest;
INSTANTIATE_FOR_BOTH_KINDS(WeakFields);

TEST_P(WeakFields, FollowALiveTargetAndLoseADeadOneWhereverTheyAre) {
  for (scav_weakness kind : {SCAV_WEAK, SCAV_PHANTOM}) {
    for (Home home : every_home) {
      SCOPED_TRACE(describe(home) << ", kind " << kind);
      open("max_age=8");
      auto *reference = make<Reference>(reference_type(kind), home);
      Node *target = nullptr;
      Scope scope(thread, reference, target);
      target = make_node(1);
      SCAV_SET(thread, reference, target, target);
      SCAV_SET(thread, reference, strong, make_node(2));
      for (int round = 0; round < 3; round++) {
        collect(GetParam());
        ASSERT_EQ(reference->target, target);
      }
      target = nullptr;
      EXPECT_EQ(collect(GetParam()).weak.cleared, 1U);
      EXPECT_EQ(reference->target, nullptr);
      EXPECT_EQ(reference->strong->value, 2);
      EXPECT_FALSE(scav_deliveries_pending(heap));
    }
  }
}

TEST_P(WeakFields, MayReferToObjectsThatDoNotMove) {
  for (Home home : every_home) {
    SCOPED_TRACE(describe(home));
    open("max_age=8");
    auto *reference = make<Reference>(reference_type(SCAV_WEAK), home);
    unsigned char *large = nullptr;
    Scope scope(thread, reference, large);
    large = make_bytes(100 * KiB);
    scav_store(thread, &reference->target, value_of(large));
    collect(GetParam());
    EXPECT_EQ(value_of(reference->target), value_of(large));
    large = nullptr;
    collect(GetParam());
    EXPECT_EQ(reference->target, nullptr);

    Node *pinned = make<Node>(node_type, Home::pinned);
    SCAV_SET(thread, reference, target, pinned);
    collect(GetParam());
    EXPECT_EQ(reference->target, pinned);
    scav_unpin(thread, pinned);
    collect(GetParam());
    EXPECT_EQ(reference->target, nullptr);
  }
}

TEST_P(WeakFields, AnOldTargetDiesOnlyInAFullCollection) {
  for (Home home : {Home::old, Home::old_non_moving}) {
    open();
    Node *target = make<Node>(node_type, home);
    auto *reference = make<Reference>(reference_type(SCAV_WEAK));
    Scope scope(thread, reference);
    reference->target = target;
    collect(GetParam());
    EXPECT_EQ(reference->target, GetParam() == SCAV_YOUNG ? target : nullptr);
  }
}

TEST_P(WeakFields, WorkInObjectsThatFoundNoRoomToMove) {
  constexpr size_t count = 2000;
  open("work_stack_entries=16,workers=2,wake_all=true");
  scav_type type = reference_type(SCAV_WEAK, true);
  auto **references = reinterpret_cast<Reference **>(make_array(count));
  Scope scope(thread, references);
  for (size_t i = 0; i < count; i++) {
    SCAV_ASSIGN(thread, references[i], make<Reference>(type));
    SCAV_SET(thread, references[i], target, make_node(static_cast<long>(i)));
    if (i % 2 == 0) SCAV_SET(thread, references[i], strong, references[i]->target);
  }
  heap_inject_faults(heap, {100, 0, true, 0, false});
  collect(GetParam());
  EXPECT_EQ(heap_injected_failures(heap) > 0, GetParam() == SCAV_YOUNG);
  for (size_t i = 0; i < count; i++) ASSERT_EQ(references[i]->target, references[i]->strong);
  EXPECT_EQ(drain().size(), count / 2);
}

TEST_P(WeakFields, SoftOnesHoldUntilAskedToClear) {
  open();
  auto *reference = make<Reference>(reference_type(SCAV_SOFT, true));
  auto *weak = make<Reference>(reference_type(SCAV_WEAK));
  Scope scope(thread, reference, weak);
  SCAV_SET(thread, reference, target, make_list(10));
  SCAV_SET(thread, weak, target, reference->target);
  collect(GetParam());
  EXPECT_TRUE(is_list(reference->target, 10));
  EXPECT_EQ(weak->target, reference->target);

  SCAV_SET(thread, weak, strong, reference->target);
  collect(SCAV_FULL, SCAV_CLEAR_SOFT_REFERENCES);
  EXPECT_EQ(reference->target, weak->strong);
  weak->strong = nullptr;
  collect(SCAV_FULL, SCAV_CLEAR_SOFT_REFERENCES);
  EXPECT_EQ(reference->target, nullptr);
  EXPECT_EQ(weak->target, nullptr);
  EXPECT_EQ(drain().size(), 1U);
}

TEST_P(WeakFields, SoftOnesAreClearedRatherThanRunOutOfMemory) {
  constexpr size_t count = 4000;
  open(GetParam() == SCAV_YOUNG ? "limit=16m" : "limit=16m,full_only=true");
  scav_type type = reference_type(SCAV_SOFT);
  auto **cache = reinterpret_cast<Reference **>(make_array(count));
  Scope scope(thread, cache);
  for (size_t i = 0; i < count; i++) {
    SCAV_ASSIGN(thread, cache[i], make<Reference>(type));
    SCAV_SET(thread, cache[i], target, reinterpret_cast<Node *>(make_bytes(16 * KiB)));
  }
  EXPECT_EQ(cache[0]->target, nullptr);
  EXPECT_NE(cache[count - 1]->target, nullptr);
}

TEST_P(WeakFields, EachClearedObjectIsDeliveredOnceHoweverLateTheQueueIsDrained) {
  constexpr long each = 5;
  open();
  scav_type type = reference_type(SCAV_WEAK, true);
  long made = 0;
  for (Home home : every_home) {
    for (long i = 0; i < each; i++) {
      auto *reference = make<Reference>(type, home);
      Scope scope(thread, reference);
      reference->id = made++;
      for (int again = 0; again < 2; again++) {
        SCAV_SET(thread, reference, target, make_node(0));
        collect(GetParam());
      }
      if (home == Home::pinned) scav_unpin(thread, reference);
    }
  }
  collect(SCAV_YOUNG);
  collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
  EXPECT_TRUE(scav_deliveries_pending(heap));
  std::multiset<long> ids;
  for (const scav_delivery &delivery : drain()) {
    EXPECT_EQ(delivery.kind, SCAV_CLEARED);
    ids.insert(static_cast<Reference *>(delivery.object)->id);
  }
  for (long id = 0; id < made; id++) EXPECT_EQ(ids.count(id), 1U) << id;
  EXPECT_FALSE(scav_deliveries_pending(heap));
  EXPECT_EQ(collect(SCAV_FULL).after.used, 0U);
}

TEST_P(WeakFields, ADeadReferenceIsNotDelivered) {
  open();
  Node *target = make_node(0);
  make<Reference>(reference_type(SCAV_WEAK, true))->target = target;
  EXPECT_EQ(collect(GetParam()).after.used, 0U);
  EXPECT_TRUE(drain().empty());
}

TEST_P(WeakFields, KeepTagsAndImmediatesAndClearToTheEncodingsNull) {
  constexpr scav_value boxed = scav_value{0xfffd} << 48;
  struct Case {
    scav_encoding encoding;
    scav_value tag;
    scav_value immediate_tag;
  };
  for (Case with : {Case{{SCAV_LOW_BIT_TAGS, 0x28, 0, 0, 0, 6}, 5, 1},
                    Case{{SCAV_NAN_BOXED, 0, 48, 0xfffc, 0xfffd, 42}, boxed, 0}}) {
    open("", with.encoding);
    scav_type type = struct_type(32, {{0, SCAV_WEAK, true},
                                      {8, SCAV_PHANTOM, false},
                                      {16, SCAV_EPHEMERON_KEY, false},
                                      {24, SCAV_EPHEMERON_VALUE, false}});
    scav_value *first = make<scav_value>(type);
    scav_value *second = make<scav_value>(type);
    Node *live = make_node(1);
    scav_scope scope = SCAV_POINTER_ROOTS(thread, first, second, live);
    const scav_value immediate = value_of(make_node(2)) + with.immediate_tag;
    for (size_t i = 0; i < 4; i++) first[i] = value_of(make_node(3)) + with.tag;
    second[0] = first[0];
    second[1] = immediate;
    second[2] = value_of(live) + with.tag;
    second[3] = value_of(make_node(4)) + with.tag;
    collect(GetParam());
    collect(GetParam());
    for (size_t i = 0; i < 4; i++) EXPECT_EQ(first[i], with.encoding.null_value);
    EXPECT_EQ(second[1], immediate);
    EXPECT_EQ(second[2], value_of(live) + with.tag);
    EXPECT_EQ(reinterpret_cast<Node *>(second[3] - with.tag)->value, 4);
    std::set<void *> delivered;
    for (const scav_delivery &delivery : drain()) delivered.insert(delivery.object);
    EXPECT_EQ(delivered, (std::set<void *>{first, second}));
    scav_scope_leave(thread, scope);
  }
}

TEST_P(WeakFields, ArraysLoseOnlyTheirDeadElements) {
  for (size_t length : {1U, 7U, 300U, 50000U}) {
    for (Home home : every_home) {
      SCOPED_TRACE(describe(home) << ", length " << length);
      open("young_size=32m,max_age=8");
      Node **weak = make<Node *>(weak_array_type(), home, length);
      Node **strong = nullptr;
      Scope scope(thread, weak, strong);
      strong = make_array(length);
      for (size_t i = 0; i < length; i++) {
        SCAV_ASSIGN(thread, weak[i], make_node(static_cast<long>(i)));
        if (i % 3 == 0) SCAV_ASSIGN(thread, strong[i], weak[i]);
      }
      for (int round = 0; round < 2; round++) {
        collect(GetParam());
        for (size_t i = 0; i < length; i++) ASSERT_EQ(weak[i], strong[i]) << i;
        strong[0] = nullptr;
      }
    }
  }
}

TEST_P(WeakFields, AnArrayKeepsItsFixedFieldsAlive) {
  open();
  const size_t offset = 0;
  scav_type_spec spec{};
  spec.layout = SCAV_REFERENCE_ARRAY;
  spec.size = sizeof(scav_value);
  spec.reference_offsets = &offset;
  spec.reference_count = 1;
  spec.weak_elements = true;
  Node **array = make<Node *>(register_type(spec), Home::young, 1);
  Scope scope(thread, array);
  for (long i = 0; i < 2; i++) SCAV_ASSIGN(thread, array[i], make_node(i + 1));
  collect(GetParam());
  EXPECT_EQ(array[0]->value, 1);
  EXPECT_EQ(array[1], nullptr);
}

using OldWeakObjects = WeakHeapTest;

TEST_F(OldWeakObjects, CostAScavengeOnlyTheirDirtyCards) {
  constexpr size_t length = 1 << 21;
  constexpr size_t slots_per_card = (1 << SCAV_CARD_SHIFT) / sizeof(scav_value);
  open("verify=false");
  Node **array = make<Node *>(weak_array_type(), Home::young, length);
  Node *old = nullptr;
  Scope scope(thread, array, old);
  old = make_node(0);
  for (size_t i = 0; i < length; i++) SCAV_ASSIGN(thread, array[i], old);
  collect(SCAV_FULL);
  EXPECT_EQ(collect(SCAV_YOUNG).weak.slots, 0U);

  for (size_t i : {size_t{0}, length / 2, length - 1}) SCAV_ASSIGN(thread, array[i], make_node(1));
  const Event &event = collect(SCAV_YOUNG);
  EXPECT_EQ(event.weak.cleared, 3U);
  EXPECT_LE(event.weak.slots, 3 * slots_per_card);
  EXPECT_LE(event.cards.slots, 3 * slots_per_card);
  EXPECT_EQ(collect(SCAV_YOUNG).weak.slots, 0U);
  EXPECT_EQ(collect(SCAV_YOUNG).dirty_cards, 0U);
}

using WeakTypes = WeakHeapTest;

TEST_F(WeakTypes, BadOnesAreRefusedWithTheCause) {
  open();
  auto refusal = [this](const std::vector<scav_weak_field> &fields,
                        scav_layout layout = SCAV_STRUCT, bool weak_elements = false) {
    const size_t strong = 24;
    scav_type_spec spec{};
    spec.layout = layout;
    spec.size = 32;
    spec.reference_offsets = &strong;
    spec.reference_count = 1;
    spec.weak_fields = fields.data();
    spec.weak_field_count = fields.size();
    spec.weak_elements = weak_elements;
    scav_error error{};
    EXPECT_FALSE(scav_type_is_valid(scav_type_register(heap, &spec, &error)));
    EXPECT_EQ(error.status, SCAV_INVALID_ARGUMENT);
    return std::string(error.message);
  };
  using testing::HasSubstr;
  const scav_weak_field key{0, SCAV_EPHEMERON_KEY, false};
  EXPECT_THAT(refusal({{4, SCAV_WEAK, false}}), HasSubstr("4 is not a multiple of 8"));
  EXPECT_THAT(refusal({{32, SCAV_WEAK, true}}), HasSubstr("32 lies outside"));
  EXPECT_THAT(refusal({{24, SCAV_SOFT, false}}), HasSubstr("24 is given twice"));
  EXPECT_THAT(refusal({{0, static_cast<scav_weakness>(7), false}}), HasSubstr("scav_weakness"));
  EXPECT_THAT(refusal({key, {8, SCAV_EPHEMERON_KEY, false}}), HasSubstr("more than one"));
  EXPECT_THAT(refusal({{8, SCAV_EPHEMERON_VALUE, false}}), HasSubstr("no key"));
  EXPECT_THAT(refusal({key, {8, SCAV_EPHEMERON_VALUE, true}}), HasSubstr("through its key"));
  EXPECT_THAT(refusal({key, key, key, key, key}), HasSubstr("has room for"));
  EXPECT_THAT(refusal({key}, SCAV_RAW_ARRAY), HasSubstr("only a struct"));
  EXPECT_THAT(refusal({}, SCAV_RAW_ARRAY, true), HasSubstr("only a reference array"));
}

TEST_F(WeakTypes, TheVerifierFindsAMissedBarrierAndAnOverrun) {
  open();
  auto *reference = make<Reference>(reference_type(SCAV_WEAK), Home::old);
  Scope scope(thread, reference);
  Node *young = make_node(0);
  EXPECT_DEATH((reference->target = young, collect(SCAV_YOUNG)), "missed write barrier");
  EXPECT_DEATH((reference[1].target = young, collect(SCAV_YOUNG)), "weak object overrun");
}

} // namespace
