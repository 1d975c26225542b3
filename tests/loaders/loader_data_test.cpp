// scav/loaders.h: a loader's slots, and the system dictionary.
#include "tests/loaders/loader_fixture.h"
#include "tests/support/process.h"

namespace {

using LoaderData = BothKindsLoaderTest;
INSTANTIATE_FOR_BOTH_KINDS(LoaderData);

TEST_P(LoaderData, ASlotKeepsItsTargetUntilItIsOverwritten) {
  for (const char *options : {"", "full_only"}) {
    for (bool permanent : {true, false}) {
      open(options);
      Node *object = permanent ? nullptr : make_node(0);
      Scope scope(thread, object);
      scav_loader *loader = make_loader(object);
      scav_slot *slot = add_static(loader, make_list(10));
      const scav_value before = *slot;
      void *const &dropped = watch(make_node(1));
      scav_loader_store(thread, add_static(loader, dropped), 0);

      EXPECT_GT(collect(GetParam()).roots[SCAV_ROOTS_CLASS_LOADER_DATA].slots, 0U);
      EXPECT_NE(*slot, before);
      EXPECT_TRUE(is_list(node_in(*slot), 10));
      EXPECT_EQ(scav_loader_object(thread, loader), object);
      EXPECT_EQ(dropped, nullptr);
    }
  }
}

TEST_P(LoaderData, BothBarriersAnnounceAYoungTargetInAnOldSlot) {
  open();
  scav_slot *slot = add_static(make_loader(nullptr), make_node(0));
  tenure();
  scav_loader_store(thread, slot, value_of(make_list(3)));
  collect(GetParam());
  EXPECT_TRUE(is_list(node_in(*slot), 3));
  tenure();
  *slot = value_of(make_list(4));
  scav_loader_barrier(thread, slot);
  collect(GetParam());
  EXPECT_TRUE(is_list(node_in(*slot), 4));
}

TEST_P(LoaderData, AnEntryKeepsItsClassUntilItIsRemoved) {
  open();
  Node *object = make_node(0);
  Scope scope(thread, object);
  scav_loader *loader = make_loader(object);
  const scav_value before = define(loader, "Kept", value_of(make_list(10)));
  void *const &dropped = watch(make_node(1));
  define(loader, "Gone", value_of(dropped));
  EXPECT_TRUE(scav_dictionary_remove(thread, loader, "Gone", 4));
  EXPECT_FALSE(scav_dictionary_remove(thread, loader, "Gone", 4));

  EXPECT_GT(collect(GetParam()).roots[SCAV_ROOTS_SYSTEM_DICTIONARY].slots, 0U);
  EXPECT_NE(find(loader, "Kept"), before);
  EXPECT_TRUE(is_list(node_in(find(loader, "Kept")), 10));
  EXPECT_EQ(find(loader, "Gone"), 0U);
  EXPECT_EQ(dropped, nullptr);
}

TEST_P(LoaderData, TagsAreKeptAndTheLoadersObjectHasNone) {
  scav_encoding tagged{};
  tagged.kind = SCAV_LOW_BIT_TAGS;
  tagged.pointer_tags = 1 << 3;
  scav_encoding boxed{};
  boxed.kind = SCAV_NAN_BOXED;
  boxed.first_pointer_tag = boxed.last_pointer_tag = 0xfffc;
  for (auto [encoding, tag] :
       {std::pair{tagged, scav_value{3}}, {boxed, scav_value{0xfffc} << 48}}) {
    open("", encoding);
    Node *object = make_node(0);
    scav_scope scope = SCAV_POINTER_ROOTS(thread, object);
    scav_loader *loader = make_loader(object);
    void *const &in_slot = watch(make_node(1));
    scav_slot *slot = scav_loader_add_slot(thread, loader, value_of(in_slot) + tag);
    void *const &in_entry = watch(make_node(2));
    define(loader, "A", value_of(in_entry) + tag);

    collect(GetParam());
    EXPECT_EQ(scav_loader_object(thread, loader), object);
    EXPECT_EQ(*slot, value_of(in_slot) + tag);
    EXPECT_EQ(find(loader, "A"), value_of(in_entry) + tag);
    scav_scope_leave(thread, scope);
    collect(SCAV_FULL);
    EXPECT_EQ(in_slot, nullptr);
    EXPECT_EQ(in_entry, nullptr);
  }
}

using Dictionary = LoaderTest;

TEST_F(Dictionary, TheKeyIsTheLoaderAndEveryByteOfTheName) {
  open();
  scav_loader *loaders[] = {make_loader(nullptr), make_loader(nullptr)};
  const std::string names[] = {
      "", "a", "A", std::string("a\0b", 3), std::string("a\0c", 3), std::string(100000, 'x')};
  EXPECT_EQ(find(loaders[0], "a"), 0U);
  // Values outside the heap stand for the VM's own class records.
  scav_value next = 0;
  for (scav_loader *loader : loaders)
    for (const std::string &name : names) define(loader, name, next += 8);
  collect(SCAV_FULL);
  next = 0;
  for (scav_loader *loader : loaders)
    for (const std::string &name : names) {
      EXPECT_EQ(find(loader, name), next += 8);
      EXPECT_EQ(define(loader, name, 4), next);
    }
}

TEST_F(Dictionary, ThreadsThatRaceWithCollectionsAgreeOnOneClass) {
  open("verify=false,collect_every=300");
  constexpr size_t names = 2000;
  constexpr size_t threads = 4;
  Node *object = make_node(0);
  Scope scope(thread, object);
  scav_loader *loader = make_loader(object);
  std::vector<std::vector<long>> winners(threads);
  run_mutators(threads, [&](scav_thread *self, size_t index) {
    for (size_t name = 0; name < names; name++) {
      auto *candidate = static_cast<Node *>(scav_alloc(self, node_type));
      candidate->value = static_cast<long>(name * threads + index);
      scav_value value = value_of(candidate);
      ASSERT_TRUE(scav_dictionary_add(self, loader, &name, sizeof name, &value));
      winners[index].push_back(node_in(value)->value);
      if (name % 500 == index) scav_collect(self, SCAV_FULL);
    }
  });
  for (const std::vector<long> &seen : winners) EXPECT_EQ(seen, winners[0]);
  for (size_t name = 0; name < names; name++) {
    scav_value value = 0;
    ASSERT_TRUE(scav_dictionary_find(thread, loader, &name, sizeof name, &value));
    ASSERT_EQ(node_in(value)->value, winners[0][name]);
    ASSERT_EQ(static_cast<size_t>(winners[0][name]) / threads, name);
  }
}

using OldLoaderData = LoaderTest;

TEST_F(OldLoaderData, AddsNothingToAScavenge) {
  open("verify=false");
  Node *object = make_node(0);
  Scope scope(thread, object);
  scav_loader *loader = make_loader(object);
  scav_slot *last = nullptr;
  for (size_t i = 0; i < scaled(10'000'000); i++) last = add_static(loader, object);
  for (size_t i = 0; i < scaled(200'000); i++) define(loader, std::to_string(i), value_of(object));
  for (size_t i = 0; i < scaled(20'000); i++) make_loader(object);
  collect(SCAV_FULL);

  const Event &idle = collect(SCAV_YOUNG);
  EXPECT_EQ(idle.roots[SCAV_ROOTS_CLASS_LOADER_DATA].parts, 0U);
  EXPECT_EQ(idle.roots[SCAV_ROOTS_SYSTEM_DICTIONARY].parts, 0U);
  scav_loader_store(thread, last, value_of(make_node(1)));
  const Event &one_store = collect(SCAV_YOUNG);
  EXPECT_EQ(one_store.roots[SCAV_ROOTS_CLASS_LOADER_DATA].parts, 1U);
  EXPECT_LE(one_store.roots[SCAV_ROOTS_CLASS_LOADER_DATA].slots, 1024U);
  EXPECT_EQ(node_in(*last)->value, 1);
}

} // namespace
