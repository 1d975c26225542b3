// Finalizers, destructors, their order against clearing, and the queue.
#include "tests/support/process.h"
#include "tests/weak/weak_heap.h"

#include <atomic>
#include <cstring>

namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

struct Resource {
  Node *reference;
  long id;
  long *own_id;
};

class Finalization : public WeakHeapTest {
protected:
  void TearDown() override { close(); } // The last destructors write to `destroyed`.

  scav_type resource_type(size_t alignment = 0) {
    const size_t offset = offsetof(Resource, reference);
    scav_type_spec spec{};
    spec.size = sizeof(Resource);
    spec.reference_offsets = &offset;
    spec.reference_count = 1;
    spec.alignment = resource_alignment = std::max(alignment, alignof(Resource));
    spec.data = this;
    spec.moved = [](void *object, const void *old_address) {
      auto *resource = static_cast<Resource *>(object);
      if (resource->own_id == &static_cast<const Resource *>(old_address)->id)
        resource->own_id = &resource->id;
    };
    spec.destructor = [](void *copy, void *data) {
      static_cast<Finalization *>(data)->destroy(static_cast<Resource *>(copy));
    };
    return register_type(spec);
  }

  Resource *make_resource(scav_type type, long id, Home home = Home::young) {
    auto *resource = make<Resource>(type, home);
    resource->id = id;
    resource->own_id = &resource->id;
    return resource;
  }

  void destroy(const Resource *copy) {
    EXPECT_EQ(copy->reference, nullptr);
    EXPECT_EQ(copy->own_id, &copy->id);
    EXPECT_EQ(value_of(copy) % resource_alignment, 0U);
    EXPECT_EQ(space_of(copy), SCAV_OUTSIDE_HEAP);
    destroyed.push_back(copy->id);
  }

  void add_finalizer(void *object, void *data = nullptr) const {
    ASSERT_TRUE(scav_finalizer_add(thread, object, data));
  }

  size_t resource_alignment = 0;
  std::vector<long> destroyed;
};
INSTANTIATE_FOR_BOTH_KINDS(Finalization);

TEST_P(Finalization, AnObjectIsDeliveredOnceIntactAndMayBeKept) {
  open("max_age=15");
  Node *list = make_list(100);
  Scope scope(thread, list);
  for (int life = 0; life < 2; life++) {
    add_finalizer(list, &list);
    collect(GetParam());
    EXPECT_THAT(drain(), IsEmpty());
    list = nullptr;
    EXPECT_EQ(collect(GetParam()).weak.finalizable, 1U);
    EXPECT_EQ(collect(GetParam()).weak.finalizable, 0U);
    std::vector<scav_delivery> delivered = drain();
    ASSERT_EQ(delivered.size(), 1U);
    EXPECT_EQ(delivered[0].kind, SCAV_FINALIZABLE);
    EXPECT_EQ(delivered[0].data, &list);
    list = static_cast<Node *>(delivered[0].object);
    EXPECT_TRUE(is_list(list, 100));
  }
  list = nullptr;
  EXPECT_EQ(collect(GetParam()).after.used, 0U);
  EXPECT_THAT(drain(), IsEmpty());
}

TEST_P(Finalization, ObjectsThatReferToEachOtherAreAllDeliveredTogether) {
  constexpr size_t count = 10000;
  open("workers=2,wake_all=true,work_stack_entries=16");
  Node *list = make_list(count);
  Node *last = nullptr;
  for (Node *node = list; node != nullptr; node = node->next) add_finalizer(last = node);
  SCAV_SET(thread, last, other, list);
  add_finalizer(make_bytes(100 * KiB));
  collect(GetParam());
  collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
  size_t nodes = 0;
  long sum = 0;
  std::vector<scav_delivery> delivered = drain();
  for (const scav_delivery &delivery : delivered) {
    if (scav_type_of(delivery.object) != scav_type_index(node_type)) continue;
    nodes++;
    sum += static_cast<Node *>(delivery.object)->value;
  }
  EXPECT_EQ(delivered.size(), count + 1);
  EXPECT_EQ(nodes, count);
  EXPECT_EQ(sum, static_cast<long>(count * (count - 1) / 2));
}

TEST_P(Finalization, WeakFieldsClearBeforeItAndPhantomsEphemeronsAndWeakRootsAfter) {
  for (Home home : every_home) {
    SCOPED_TRACE(describe(home));
    open("max_age=8");
    Reference *weak = nullptr;
    Reference *phantom = nullptr;
    Ephemeron *ephemeron = nullptr;
    Node **array = nullptr;
    Scope scope(thread, weak, phantom, ephemeron, array);
    weak = make<Reference>(reference_type(SCAV_WEAK), home);
    phantom = make<Reference>(reference_type(SCAV_PHANTOM, true), home);
    ephemeron = make<Ephemeron>(ephemeron_type(), home);
    array = make<Node *>(weak_array_type(), home, 1);
    Node *owner = make_list(2);
    add_finalizer(owner);
    void *const &root = watch(owner->next);
    SCAV_SET(thread, weak, target, owner->next);
    SCAV_SET(thread, phantom, target, owner->next);
    SCAV_SET(thread, ephemeron, key, owner->next);
    SCAV_ASSIGN(thread, array[0], owner);
    SCAV_SET(thread, ephemeron, value, make_list(3));

    collect(GetParam());
    EXPECT_EQ(weak->target, nullptr);
    EXPECT_EQ(array[0], nullptr);
    ASSERT_NE(root, nullptr);
    EXPECT_EQ(phantom->target, root);
    EXPECT_EQ(ephemeron->key, root);
    EXPECT_TRUE(is_list(static_cast<Node *>(ephemeron->value), 3));
    EXPECT_THAT(drain(), ElementsAre(testing::Field(&scav_delivery::kind, SCAV_FINALIZABLE)));

    collect(GetParam());
    EXPECT_EQ(root, nullptr);
    EXPECT_EQ(phantom->target, nullptr);
    EXPECT_EQ(ephemeron->value, nullptr);
    EXPECT_THAT(drain(), ElementsAre(testing::Field(&scav_delivery::object, phantom)));
  }
}

TEST_P(Finalization, AWeakObjectThatItBringsBackIsSettledToo) {
  open();
  scav_type type = reference_type(SCAV_WEAK);
  Node *live = make_node(1);
  Scope scope(thread, live);
  for (Node *target : {live, make_node(2)}) {
    auto *reference = make<Reference>(type);
    reference->target = target;
    add_finalizer(reference);
  }
  collect(GetParam());
  std::vector<Node *> targets;
  for (const scav_delivery &each : drain())
    targets.push_back(static_cast<Reference *>(each.object)->target);
  EXPECT_THAT(targets, UnorderedElementsAre(live, nullptr));
}

TEST_P(Finalization, ADestructorGetsACopyAfterThePauseThatFreedItsObject) {
  for (size_t alignment : {0U, 256U}) {
    open("max_age=8");
    scav_type type = resource_type(alignment);
    Resource *kept = make_resource(type, 1);
    Scope scope(thread, kept);
    Resource *dropped = make_resource(type, 2);
    dropped->reference = make_node(0);
    void *const &referent = watch(dropped->reference);
    EXPECT_EQ(collect(GetParam()).weak.destroyed, 1U);
    EXPECT_EQ(referent, nullptr);
    EXPECT_THAT(destroyed, IsEmpty());
    make_garbage(MiB);
    collect(GetParam());
    EXPECT_EQ(scav_run_destructors(thread), 1U);
    EXPECT_THAT(destroyed, ElementsAre(2));
    kept = nullptr;
    EXPECT_EQ(collect(SCAV_FULL).after.used, 0U);
    EXPECT_THAT(drain(), IsEmpty());
    EXPECT_THAT(std::exchange(destroyed, {}), ElementsAre(2, 1));
  }
}

TEST_P(Finalization, ADestructorWaitsForFinalizers) {
  open("max_age=8");
  add_finalizer(make_resource(resource_type(), 1));
  collect(GetParam());
  EXPECT_EQ(drain().size(), 1U);
  EXPECT_THAT(destroyed, IsEmpty());
  collect(GetParam());
  EXPECT_THAT(drain(), IsEmpty());
  EXPECT_THAT(destroyed, ElementsAre(1));
}

TEST_P(Finalization, DestroyingTheHeapRunsTheDestructorsThatAreLeft) {
  open();
  scav_type type = resource_type();
  make_resource(type, 1, Home::old);
  make_resource(type, 2);
  collect(GetParam());
  make_resource(type, 3);
  close();
  EXPECT_THAT(destroyed, UnorderedElementsAre(1, 2, 3));
}

TEST_P(Finalization, WhatAThreadAddedOutlastsTheThread) {
  constexpr size_t each = 100;
  open();
  scav_type type = resource_type();
  run_mutators(3, [&](scav_thread *self, size_t) {
    for (size_t i = 0; i < each; i++) {
      auto *resource = static_cast<Resource *>(scav_alloc(self, type));
      resource->own_id = &resource->id;
      EXPECT_TRUE(scav_finalizer_add(self, scav_alloc(self, node_type), nullptr));
    }
  });
  collect(GetParam());
  EXPECT_EQ(drain().size(), 3 * each);
  EXPECT_EQ(destroyed.size(), 3 * each);
}

TEST_P(Finalization, ADestructorMayAllocateAndCollect) {
  struct Chain {
    Finalization *test;
    scav_type type;
    int left;
  } chain{this, {}, 4};
  open();
  scav_type_spec spec{};
  spec.data = &chain;
  spec.destructor = [](void *, void *data) {
    auto *links = static_cast<Chain *>(data);
    if (--links->left == 0) return;
    scav_alloc(links->test->thread, links->type);
    if (links->left % 2 == 0) links->test->collect(GetParam());
  };
  scav_alloc(thread, chain.type = register_type(spec));
  collect(GetParam());
  EXPECT_EQ(scav_run_destructors(thread), 1U);
  close();
  EXPECT_EQ(chain.left, 0);
}

TEST_P(Finalization, AnArraysDestructorSeesItsLengthAndElements) {
  open();
  std::vector<std::string> texts;
  scav_type_spec spec{};
  spec.layout = SCAV_RAW_ARRAY;
  spec.data = &texts;
  spec.destructor = [](void *copy, void *data) {
    static_cast<std::vector<std::string> *>(data)->emplace_back(static_cast<char *>(copy),
                                                                scav_length(copy));
  };
  scav_type type = register_type(spec);
  for (size_t length : {size_t{5}, 100 * KiB})
    std::memset(make<char>(type, Home::young, length), 'x', length);
  collect(GetParam());
  scav_run_destructors(thread);
  EXPECT_THAT(texts, UnorderedElementsAre("xxxxx", std::string(100 * KiB, 'x')));
  close();
}

TEST_P(Finalization, OldObjectsCostAScavengeNothingWhetherLiveOrQueued) {
  const size_t count = sanitized ? 10000 : 1000000;
  open("verify=false,limit=512m");
  uint64_t idle_slots = collect(SCAV_YOUNG).roots[SCAV_ROOTS_UNIVERSE].slots;
  scav_type type = resource_type();
  Node **live = make_array(count);
  Scope scope(thread, live);
  for (size_t i = 0; i < count; i++) {
    SCAV_ASSIGN(thread, live[i], reinterpret_cast<Node *>(make_resource(type, 0)));
    add_finalizer(live[i]);
    add_finalizer(make_node(0));
  }
  if (GetParam() == SCAV_YOUNG) tenure();
  if (GetParam() == SCAV_FULL) collect(SCAV_FULL);
  add_finalizer(live[0]);
  const Event &event = collect(SCAV_YOUNG);
  EXPECT_EQ(event.weak.registrations, 0U);
  EXPECT_EQ(event.roots[SCAV_ROOTS_UNIVERSE].slots, idle_slots);
  EXPECT_EQ(drain().size(), count);
  live = nullptr;
  EXPECT_EQ(collect(SCAV_FULL).weak.finalizable, count + 1);
}

TEST_P(Finalization, WaitingThreadsGetEachObjectOnceWhileOthersAllocate) {
  constexpr size_t producers = 2;
  constexpr size_t each = 20000;
  open(GetParam() == SCAV_YOUNG ? "young_size=512k,verify=false"
                                : "limit=8m,full_only=true,verify=false");
  std::vector<std::atomic<int>> seen(producers * each);
  std::atomic<size_t> delivered = 0;
  run_mutators(producers + 2, [&](scav_thread *self, size_t index) {
    for (size_t id = index * each; index < producers && id < (index + 1) * each; id++) {
      auto *node = static_cast<Node *>(scav_alloc(self, node_type));
      node->value = static_cast<long>(id);
      EXPECT_TRUE(scav_finalizer_add(self, node, &seen[id]));
    }
    if (index < producers) scav_collect(self, SCAV_FULL);
    while (scav_await_delivery(self)) {
      for (scav_delivery next{}; scav_next_delivery(self, &next);) {
        std::atomic<int> &count =
            seen[static_cast<size_t>(static_cast<Node *>(next.object)->value)];
        EXPECT_EQ(next.data, &count);
        count++;
        if (++delivered == seen.size()) scav_close_deliveries(heap);
      }
    }
  });
  for (const std::atomic<int> &count : seen) ASSERT_EQ(count, 1);
  EXPECT_FALSE(scav_await_delivery(thread));
}

} // namespace
