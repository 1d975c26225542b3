// scav/loaders.h: what keeps a loader alive, and what goes with it.
#include "tests/loaders/loader_fixture.h"
#include "tests/support/process.h"

#include <cstring>
#include <thread>

namespace {

using testing::Each;
using testing::HasSubstr;

class Unloading : public LoaderTest {
protected:
  // A loader that only its own data refers to. Each of these refers back to it in some way.
  void load() {
    unloaded = 0;
    object = &watch(make_node(0));
    loader = make_loader(*object);
    type = add_type(loader);
    add_static(loader, *object);
    in_static = &watch(scav_alloc(thread, type));
    slot = add_static(loader, *in_static);
    in_entry = &watch(scav_alloc(thread, type));
    define(loader, "Loaded", value_of(*in_entry));
    in_code = &watch(scav_alloc(thread, type));
    code = value_of(*in_code);
    const size_t offset = 0;
    scav_code_spec spec{};
    spec.start = &code;
    spec.size = sizeof code;
    spec.reference_offsets = &offset;
    spec.reference_count = 1;
    spec.loader = loader;
    ASSERT_NE(scav_code_register(thread, &spec, nullptr), nullptr);
  }

  void expect_whole() {
    collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
    ASSERT_EQ(unloaded, 0U);
    EXPECT_THAT((std::vector{*object, *in_static, *in_entry, *in_code}), Each(testing::NotNull()));
    EXPECT_EQ(scav_loader_object(thread, loader), *object);
    EXPECT_EQ(*slot, value_of(*in_static));
    EXPECT_EQ(find(loader, "Loaded"), value_of(*in_entry));
    EXPECT_EQ(code, value_of(*in_code));
    EXPECT_STREQ(scav_type_name(heap, scav_type_index(type)), "Loaded");
  }

  void expect_gone() {
    collect(SCAV_FULL);
    EXPECT_EQ(unloaded, 1U);
    EXPECT_THAT((std::vector{*object, *in_static, *in_entry, *in_code}), Each(testing::IsNull()));
    EXPECT_EQ(scav_type_name(heap, scav_type_index(type)), nullptr);
    const Event &later = collect(SCAV_FULL);
    EXPECT_EQ(later.roots[SCAV_ROOTS_CODE_CACHE].slots, 0U);
    EXPECT_EQ(later.after.external, 0U);
    EXPECT_EQ(unloaded, 1U);
  }

  void expect_kept_by(void *keeper) {
    Scope scope(thread, keeper);
    expect_whole();
    expect_whole();
    keeper = nullptr;
    expect_gone();
  }

  scav_loader *loader = nullptr;
  scav_type type{};
  scav_slot *slot = nullptr;
  scav_value code = 0;
  void *const *object = nullptr;
  void *const *in_static = nullptr;
  void *const *in_entry = nullptr;
  void *const *in_code = nullptr;
};

TEST_F(Unloading, ItsObjectKeepsALoader) {
  for (const char *options : {"", "full_only", "workers=4,wake_all"}) {
    open(options);
    load();
    expect_kept_by(*object);
  }
}

TEST_F(Unloading, AnInstanceOfAnyLayoutAnywhereKeepsItsLoader) {
  for (scav_layout layout : {SCAV_STRUCT, SCAV_REFERENCE_ARRAY, SCAV_RAW_ARRAY, SCAV_CUSTOM}) {
    for (unsigned flags : {0U, unsigned{SCAV_ALLOC_NON_MOVING}}) {
      SCOPED_TRACE(testing::Message() << "layout " << layout << ", flags " << flags);
      open();
      load();
      scav_type_spec spec{};
      spec.layout = layout;
      if (layout == SCAV_CUSTOM) spec.scan = [](void *, scav_visitor *) {};
      expect_kept_by(
          scav_alloc_with(thread, add_type(loader, spec), layout == SCAV_STRUCT ? 0 : 5, flags));
    }
  }
}

TEST_F(Unloading, ObjectsThatOverflowTheWorkStackKeepTheirLoaders) {
  open("work_stack_entries=16");
  std::vector<void *> keepers(600);
  // This reports many times what the stack holds before any entry is popped.
  add_roots({}, [&](scav_visitor *visitor, size_t) {
    for (void *&keeper : keepers) scav_visit_slot(visitor, &keeper);
  });
  for (size_t i = 0; i < keepers.size(); i++) {
    keepers[i] = i % 4 < 2 ? static_cast<void *>(make_bytes(8)) : make_node(0);
    scav_loader *each = make_loader(keepers[i]);
    if (i % 2 != 0)
      keepers[i] = scav_alloc(thread, add_type(each, i % 4 < 2 ? scav_type_spec{} : node_spec()));
  }
  EXPECT_GT(collect(SCAV_FULL).total(&scav_worker_figures::overflows), 0U);
  EXPECT_EQ(unloaded, 0U);
  keepers.assign(keepers.size(), nullptr);
  collect(SCAV_FULL);
  EXPECT_EQ(unloaded, keepers.size());
}

TEST_F(Unloading, ACallbackKeepsALoaderThatItReports) {
  open();
  load();
  scav_root_registration *frame =
      add_roots({}, [&](scav_visitor *visitor, size_t) { scav_visit_loader(visitor, loader); });
  collect(SCAV_YOUNG);
  expect_whole();
  scav_root_callback_remove(thread, frame);
  expect_gone();
}

TEST_F(Unloading, AnInstanceThatAwaitsItsFinalizerKeepsItsLoader) {
  open();
  load();
  ASSERT_TRUE(scav_finalizer_add(thread, scav_alloc(thread, type), nullptr));
  expect_whole();
  scav_delivery delivery{};
  ASSERT_TRUE(scav_next_delivery(thread, &delivery));
  expect_kept_by(delivery.object);
}

TEST_F(Unloading, ALoadersObjectMayAlsoBeAnEphemeronsKey) {
  open();
  load();
  scav_type_spec spec{};
  spec.size = sizeof(Node);
  const scav_weak_field fields[] = {{offsetof(Node, next), SCAV_EPHEMERON_KEY, false},
                                    {offsetof(Node, other), SCAV_EPHEMERON_VALUE, false}};
  spec.weak_fields = fields;
  spec.weak_field_count = 2;
  auto *ephemeron = static_cast<Node *>(scav_alloc(thread, register_type(spec)));
  Scope scope(thread, ephemeron);
  ephemeron->next = static_cast<Node *>(*object);
  SCAV_SET(thread, ephemeron, other, static_cast<Node *>(scav_alloc(thread, type)));
  // Only another loader's static leads to the key, so both wait for it in the same collection.
  Node *parent = make_node(0);
  scav_root(thread, &parent);
  add_static(make_loader(parent), *object);
  expect_whole();
  EXPECT_EQ(ephemeron->next, *object);
  EXPECT_EQ(scav_type_of(ephemeron->other), scav_type_index(type));
  parent = nullptr;
  collect(SCAV_FULL);
  EXPECT_EQ(unloaded, 2U);
  EXPECT_EQ(ephemeron->other, nullptr);
}

TEST_F(Unloading, TheLastInstancesAreDestroyedAfterTheirTypeHasGone) {
  open();
  load();
  long destroyed = 0;
  scav_type_spec spec = node_spec();
  spec.data = &destroyed;
  spec.destructor = [](void *copy, void *data) {
    *static_cast<long *>(data) = static_cast<Node *>(copy)->value;
  };
  static_cast<Node *>(scav_alloc(thread, add_type(loader, spec)))->value = 7;
  expect_gone();
  EXPECT_EQ(scav_run_destructors(thread), 1U);
  EXPECT_EQ(destroyed, 7);
}

TEST_F(Unloading, AScavengeUnloadsNothing) {
  open();
  load();
  tenure();
  EXPECT_EQ(unloaded, 0U);
  EXPECT_EQ(*slot, value_of(*in_static));
  expect_gone();
}

TEST_F(Unloading, TheCallbackSeesADeadLoaderAfterThePause) {
  open();
  load();
  while_unloading = [&](scav_loader *dead) {
    EXPECT_EQ(dead, loader);
    EXPECT_EQ(usage().full_collections, 1U);
    EXPECT_EQ(scav_loader_object(thread, dead), nullptr);
    EXPECT_EQ(*slot, 0U);
    EXPECT_STREQ(scav_type_name(heap, scav_type_index(type)), "Loaded");
    // Attaching would wait for ever if the world were still stopped.
    std::thread([&] { scav_detach(scav_attach(heap)); }).join();
  };
  expect_gone();
}

TEST_F(Unloading, LoadersThatShareAnObjectGoTogether) {
  open();
  Node *shared = make_node(0);
  Scope scope(thread, shared);
  for (int i = 0; i < 3; i++) make_loader(shared);
  collect(SCAV_FULL);
  EXPECT_EQ(unloaded, 0U);
  shared = nullptr;
  collect(SCAV_FULL);
  EXPECT_EQ(unloaded, 3U);
}

TEST_F(Unloading, ALoaderWhoseObjectIsOutsideTheHeapStays) {
  open();
  Node outside{};
  loader = make_loader(&outside);
  slot = add_static(loader, make_list(2));
  collect(SCAV_FULL);
  EXPECT_EQ(unloaded, 0U);
  EXPECT_EQ(scav_loader_object(thread, loader), &outside);
  EXPECT_TRUE(is_list(node_in(*slot), 2));
}

TEST_F(Unloading, ARingOfLoadersTakesLinearWorkAndGoesAtOnce) {
  open("verify=false,workers=2");
  const size_t count = scaled(32'000);
  Node *newest = make_node(0);
  Node *previous = nullptr;
  Scope scope(thread, newest, previous);
  scav_slot *closing = add_static(make_loader(newest), nullptr);
  for (size_t i = 1; i < count; i++) {
    previous = newest;
    newest = make_node(0);
    scav_loader *each = make_loader(newest);
    add_static(each, previous);
    // The links are by turns a loader's object and an instance.
    if (i % 2 == 0) newest = static_cast<Node *>(scav_alloc(thread, add_type(each)));
  }
  scav_loader_store(thread, closing, value_of(newest));
  previous = nullptr;
  const Event &event = collect(SCAV_FULL);
  EXPECT_EQ(unloaded, 0U);
  EXPECT_LE(event.roots[SCAV_ROOTS_CLASS_LOADER_DATA].slots, 6 * count);
  EXPECT_LE(event.roots[SCAV_ROOTS_CLASS_LOADER_DATA].parts, 2 * count);
  newest = nullptr;
  collect(SCAV_FULL);
  EXPECT_EQ(unloaded, count);
}

TEST_F(Unloading, AnIndexIsUsedAgainOnceItsDeadInstancesAreGone) {
  open("max_types=16");
  // Live neighbours and a pin keep the regions of the dead instances in place.
  Node *live = make_list(4000);
  Scope scope(thread, live);
  ASSERT_TRUE(scav_pin(thread, live));
  for (size_t round = 0; round < 40; round++) {
    scav_type_spec spec{};
    spec.size = 8 * (1 + round % 7);
    type = add_type(make_loader(make_node(0)), spec);
    void *movable = scav_alloc(thread, type);
    void *fixed = scav_alloc_with(thread, type, 0, SCAV_ALLOC_NON_MOVING);
    Scope inner(thread, movable, fixed);
    for (void *instance : {movable, fixed}) std::memset(instance, 0xff, spec.size);
    if (round % 2 == 0) collect(SCAV_FULL);
    movable = fixed = nullptr;
    collect(SCAV_FULL);
    EXPECT_EQ(unloaded, round + 1);
  }
  EXPECT_TRUE(is_list(live, 4000));
}

TEST_F(Unloading, AFullTypeTableSaysWhatMayHelp) {
  open("max_types=16");
  loader = make_loader(make_node(0));
  const scav_type_spec spec = node_spec();
  scav_error error{};
  while (scav_type_is_valid(scav_loader_add_type(thread, loader, &spec, &error))) {
  }
  EXPECT_EQ(error.status, SCAV_LIMIT_REACHED);
  EXPECT_THAT(error.message, HasSubstr("max_types=16"));
  collect(SCAV_FULL);
  EXPECT_TRUE(scav_type_is_valid(register_type(spec)));
}

// Nobody asks for a collection here, and the heap itself sees only a few megabytes.
TEST_F(Unloading, LoadingAndDroppingLeavesMemoryFlat) {
  SKIP_IF_SANITIZED();
  open("verify=false");
  constexpr size_t batch = 100'000;
  size_t peaks[3] = {};
  uint32_t highest_index = 0;
  for (size_t &peak : peaks) {
    reset_peak_resident_bytes();
    for (size_t i = 0; i < batch; i++) {
      Node *owner = make_node(0);
      Scope scope(thread, owner);
      loader = make_loader(owner);
      for (const char *name : {"A", "B", "C", "D"}) {
        type = add_type(loader);
        highest_index = std::max(highest_index, scav_type_index(type));
        define(loader, name, *add_static(loader, scav_alloc(thread, type)));
      }
    }
    peak = peak_resident_bytes();
  }
  EXPECT_GT(unloaded, 2 * batch);
  EXPECT_LT(highest_index, 4 * batch / 2);
  EXPECT_LT(peaks[2], peaks[1] + 4 * MiB);
  RecordProperty("peaks", testing::PrintToString(peaks));
}

} // namespace
