#include "tests/inspect/inspect_fixture.h"
#include "tests/support/process.h"

#include <atomic>
#include <cstring>
#include <pthread.h>
#include <unistd.h>

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void set_name(scav_name *name, const char *text) { strncpy(name->text, text, sizeof name->text); }

class Inspection : public InspectTest {
protected:
  Inspection() { open("workers=1"); }

  // Both a path and a snapshot must show the object directly under this root.
  void expect_root(const Node *object, const std::string &kind, const std::string &name) {
    Path path = path_to(object);
    ASSERT_EQ(path->reachability, SCAV_STRONGLY_REACHABLE) << name;
    EXPECT_EQ(scav_root_kind_name(path->root_kind), kind);
    EXPECT_EQ(path->root_name, name);
    ASSERT_EQ(path->length, 1U);
    Snapshot taken = snapshot();
    EXPECT_THAT(taken.retainers(path->steps[0].name), ElementsAre(testing::StartsWith(name)));
    EXPECT_THAT(taken.retainers(name), testing::Contains(testing::StartsWith(kind)));
  }

  void *add_monitor(void *object) {
    scav_monitor_spec spec{};
    scav_monitors_configure(thread, &spec, nullptr);
    return scav_monitor_acquire(thread, object);
  }

  scav_code *add_code(scav_value *text, scav_loader *loader) {
    static const size_t offset = 0;
    scav_code_spec spec{text, sizeof *text, &offset, 1, nullptr, false, loader};
    return scav_code_register(thread, &spec, nullptr);
  }

  // A Node whose `next` is weak in this way, and whose `other` is an ephemeron's value or strong.
  Node *make_reference(scav_weakness kind, Node *target, Node *other = nullptr) {
    const scav_weak_field fields[] = {{offsetof(Node, next), kind, true},
                                      {offsetof(Node, other), SCAV_EPHEMERON_VALUE, false}};
    scav_type_spec spec{};
    spec.name = "Reference";
    spec.size = sizeof(Node);
    spec.weak_fields = fields;
    spec.weak_field_count = kind == SCAV_EPHEMERON_KEY ? 2 : 1;
    auto *reference = static_cast<Node *>(scav_alloc(thread, register_type(spec)));
    *reference = {target, other, 0};
    return reference;
  }

  Node *held(Node *object) {
    scav_handle_new(thread, value_of(object));
    return object;
  }

  scav_namer namer{};
  scav_error error{};
};

TEST_F(Inspection, NamesTheRootOfEachStrongKind) {
  Node *global = make_named("global");
  scav_globals_add(thread, &global, 1);
  expect_root(global, "universe", "globals");
  EXPECT_EQ(value_of(path_to(global)->steps[0].slot), value_of(&global));

  expect_root(held(make_named("held")), "JNI handles", "global handles");
  Node *node = make_named("local");
  scav_local_new(thread, value_of(node));
  expect_root(node, "JNI handles", "local handles");
  scav_pin(thread, node = make_named("pinned"));
  expect_root(node, "JNI handles", "pins");
  add_monitor(node = make_named("locked"));
  expect_root(node, "synchronizer", "monitors");
  scav_management_install(thread, SCAV_OLD_POOL, node = make_named("pool"));
  expect_root(node, "management", "pools and collectors");
  scav_thread_dump_add(thread, scav_thread_dump_new(thread), value_of(node = make_named("dumped")));
  expect_root(node, "management", "thread dumps");
  scav_allocation_event_post(thread, {node = make_named("posted"), 0});
  expect_root(node, "JVMTI", "allocation events");

  scav_value texts[] = {value_of(make_named("embedded")), value_of(make_named("inlined"))};
  scav_loader *boot = make_loader(nullptr);
  add_code(&texts[0], nullptr);
  expect_root(node_in(texts[0]), "code cache", "code");
  add_code(&texts[1], boot);
  expect_root(node_in(texts[1]), "code cache", "permanent loader");
  add_static(boot, node = make_named("static"));
  expect_root(node, "class loader data", "permanent loader");
  define(boot, "Class", value_of(node = make_named("mirror")));
  expect_root(node, "system dictionary", "permanent loader");
}

TEST_F(Inspection, NamesACallbackOfAnyKind) {
  for (unsigned kind = 0; kind < SCAV_ROOT_KIND_COUNT; kind++) {
    std::string name = "table " + std::to_string(kind);
    Node *node = make_named("entry");
    scav_root_callback callback{name.c_str(), scav_root_kind(kind), nullptr, nullptr, 3, false};
    auto *added = add_roots(callback, [&](scav_visitor *visitor, size_t part) {
      if (part == 2) scav_visit_slot(visitor, &node);
    });
    expect_root(node, scav_root_kind_name(callback.kind), name);
    scav_root_callback_remove(thread, added);
  }
}

TEST_F(Inspection, WeakRootsKeepNothingAndAreNotCleared) {
  scav_sampling sampling{1, nullptr, nullptr, false};
  scav_sampling_set(thread, &sampling);
  Node *node = make_node(1);
  scav_handle *weak = scav_handle_new_weak(thread, value_of(node));
  void *const &watched = watch(node);
  auto equals = [](const void *, const void *) { return true; };
  scav_intern(thread, 1, equals, nullptr, node);
  scav_tag_set(thread, node, 7);
  void *idle = add_monitor(node);
  scav_monitor_release(thread, idle);

  EXPECT_EQ(story_of(node), "unreachable\n");
  EXPECT_EQ(snapshot().count("Node"), 0U);
  EXPECT_EQ(scav_handle_get(weak), value_of(node));
  EXPECT_EQ(watched, node);
  EXPECT_EQ(scav_intern_find(thread, 1, equals, nullptr), node);
  EXPECT_EQ(scav_tag_get(thread, node), 7U);
  EXPECT_EQ(scav_monitor_find(thread, node), idle);
  EXPECT_EQ(scav_samples_read(thread, nullptr, 0), 1U);
}

TEST_F(Inspection, ShowsTheObjectOfAnImage) {
  scav_value memory[16];
  scav_image_builder builder{memory, sizeof memory, 0};
  auto *preloaded = static_cast<Node *>(scav_image_append(thread, &builder, node_type, 0, nullptr));
  scav_image_add(thread, memory, builder.used, nullptr);
  preloaded->other = make_named("Leak");
  EXPECT_EQ(story_of(preloaded->other),
            "strongly reachable from AOT image: image\n  [0] -> Node\n  .other -> Leak\n");
  EXPECT_THAT(snapshot().retainers("Leak"), ElementsAre("Node property other"));
  EXPECT_THAT(walk(SCAV_LIVE_OBJECTS), ElementsAre(preloaded->other));
}

TEST_F(Inspection, NamesTheThreadAndSeesBelowItsWatermark) {
  Node *in_frame = make_named("Framed");
  scav_stack_spec spec{[](scav_walk *walk, void *slot) {
                         if (scav_frame_begin(walk, 1)) scav_frame_tagged(walk, slot, 1);
                       },
                       &in_frame, SCAV_RESCAN_ABOVE_WATERMARK};
  scav_stack_configure(thread, scav_stack_current(thread), &spec);
  tenure();
  run_mutators(1, [&](scav_thread *other, size_t) {
    pthread_setname_np(pthread_self(), "finder");
    void *local = scav_alloc(other, node_type);
    Scope scope(other, local);
    Path path(scav_path_find(other, local, nullptr), scav_path_free);
    EXPECT_STREQ(path->root_name, "thread 1 (finder)");
    EXPECT_STREQ(path->steps[0].field, "handle scope");
  });
  namer.stack = [](scav_name *name, void *, void *) { set_name(name, "main"); };
  scav_set_namer(thread, &namer);
  EXPECT_EQ(story_of(in_frame), "strongly reachable from threads: main\n  frame -> Framed\n");
  scav_stack_configure(thread, scav_stack_current(thread), nullptr);
}

TEST_F(Inspection, ACoroutineLivesAsItsObjectDoes) {
  Node *local = make_named("Local");
  scav_stack *coroutine = scav_stack_create(thread, nullptr);
  scav_stack *own = scav_stack_switch(thread, coroutine);
  scav_root(thread, &local);
  scav_stack_switch(thread, own);
  expect_root(local, "threads", "coroutine");
  void *object = scav_stack_object(thread, coroutine);
  EXPECT_EQ(story_of(local), "unreachable\n");
  scav_pin(thread, object);
  EXPECT_EQ(story_of(local), "strongly reachable from JNI handles: pins\n  [0] -> stack\n"
                             "  stack -> coroutine\n  handle scope -> Local\n");
}

TEST_F(Inspection, ALoaderLivesByAnInstanceOrACallback) {
  scav_loader *loader = make_loader(make_named("Loader"));
  Node *leak = make_named("Leak");
  define(loader, "Class", value_of(leak));
  EXPECT_EQ(story_of(leak), "unreachable\n");
  auto *added =
      add_roots({"methods", SCAV_ROOTS_THREADS, nullptr, nullptr, 1, false},
                [&](scav_visitor *visitor, size_t) { scav_visit_loader(visitor, loader); });
  EXPECT_EQ(story_of(leak), "strongly reachable from threads: methods\n  loader -> loader\n"
                            "  system dictionary -> Leak\n");
  scav_root_callback_remove(thread, added);
  held(static_cast<Node *>(scav_alloc(thread, add_type(loader))));
  EXPECT_THAT(story_of(leak), HasSubstr("Loaded\n  loader of its type -> loader\n"));
  EXPECT_EQ(unloaded, 0U);
}

TEST_F(Inspection, ASoftFieldRetainsOnlyWhatNothingStrongerDoes) {
  Node *leak = make_named("Leak");
  held(make_reference(SCAV_SOFT, leak));
  EXPECT_EQ(story_of(leak), "softly reachable from JNI handles: global handles\n"
                            "  [0] -> Reference\n  .offset 0 (soft) -> Leak\n");
  EXPECT_THAT(snapshot().retainers("Leak"), ElementsAre("Reference property offset 0"));
  held(make_list(3))->next->next->other = leak;
  EXPECT_EQ(path_to(leak)->length, 4U);
  EXPECT_THAT(snapshot().retainers("Leak"),
              ElementsAre("Node property other", "Reference weak offset 0"));
}

TEST_F(Inspection, AnEphemeronsValueIsRetainedThroughItsKey) {
  Node *key = make_named("Key");
  Node *value = make_named("Value");
  held(make_reference(SCAV_EPHEMERON_KEY, key, value));
  EXPECT_EQ(story_of(value), "unreachable\n");
  held(make_node(0))->next = key;
  EXPECT_THAT(story_of(value),
              HasSubstr("  .next -> Key\n  value for this key (in the ephemeron) -> Value\n"));
  std::string pair = R"( internal 1 / part of key \(Key @[0-9]+\) -> value \(Value @[0-9]+\) )"
                     R"(pair in WeakMap \(table @[0-9]+\))";
  EXPECT_THAT(
      snapshot().retainers("Value"),
      ElementsAre(testing::MatchesRegex("Key" + pair), testing::MatchesRegex("Reference" + pair)));
}

TEST_F(Inspection, FollowsAnObjectFromItsFinalizerToTheQueue) {
  Node *node = make_named("Finalizable");
  void *const &watched = watch(node);
  scav_finalizer_add(thread, node, nullptr);
  EXPECT_EQ(story_of(node), "kept only for a finalizer, by universe: objects with finalizers\n"
                            "  [0] -> Finalizable\n");
  EXPECT_FALSE(scav_deliveries_pending(heap));
  collect(SCAV_FULL);
  expect_root(static_cast<Node *>(watched), "universe", "delivery queue");
}

TEST_F(Inspection, AHistogramSaysWhetherItCountsTheDead) {
  held(make_list(3));
  make_list(2);
  scav_pin(thread, make_bytes(100000));
  make_array(2);
  ASSERT_TRUE(scav_histogram_write(histogram(SCAV_LIVE_OBJECTS).get(), file.c_str(), nullptr));
  EXPECT_EQ(written(), "     objects           bytes  type\n"
                       "           1          100016  bytes\n"
                       "           3              96  Node\n"
                       "           4          100112  in all, live\n");
  Histogram all = histogram(SCAV_ALL_OBJECTS);
  ASSERT_EQ(all->row_count, 3U);
  EXPECT_EQ(all->rows[1].type_index, scav_type_index(node_type));
  EXPECT_EQ(all->rows[1].objects, 5U);
  ASSERT_TRUE(scav_histogram_write(all.get(), file.c_str(), nullptr));
  EXPECT_THAT(written(), HasSubstr("7          100208  in all, live and dead\n"));
}

TEST_F(Inspection, AWalkStopsWhenItIsToldTo) {
  held(make_list(10));
  held(make_node(0, SCAV_ALLOC_NON_MOVING));
  for (scav_selection selection : {SCAV_LIVE_OBJECTS, SCAV_ALL_OBJECTS}) {
    int calls = 0;
    auto once = [](void *, void *count) { return ++*static_cast<int *>(count) == 0; };
    EXPECT_TRUE(scav_walk_heap(thread, selection, once, &calls, nullptr));
    EXPECT_EQ(calls, 1);
  }
}

TEST_F(Inspection, AWalkThatAllocatesIsCaught) {
  make_node(0);
  auto allocate = [](void *, void *self) {
    return static_cast<TestHeap *>(self)->make_node(1) != nullptr;
  };
  TestHeap *self = this;
  EXPECT_DEATH(scav_walk_heap(thread, SCAV_ALL_OBJECTS, allocate, self, nullptr), "allocated");
}

TEST_F(Inspection, UsesTheNamersNames) {
  namer.type = [](scav_name *name, void *, void *) { memset(name->text, 'T', sizeof name->text); };
  namer.field = [](scav_name *name, void *, size_t offset, void *) {
    if (offset == offsetof(Node, other)) set_name(name, "renamed");
  };
  namer.text = [](scav_name *name, const void *object, void *, void *) {
    if (static_cast<const Node *>(object)->value == 7) set_name(name, "seven");
  };
  namer.root_slots = [](scav_slot_names *names, void *slot) {
    scav_name_slot(names, slot, "list");
  };
  namer.loader_slots = [](scav_slot_names *names, void *slot, void *) {
    scav_name_slot(names, *static_cast<scav_slot **>(slot), "Main.cache");
  };
  Node *list = make_list(2);
  namer.data = &list;
  scav_set_namer(thread, &namer);
  scav_globals_add(thread, &list, 1);
  scav_slot *cache = nullptr;
  scav_loader_spec spec{nullptr, nullptr, &cache};
  cache = add_static(scav_loader_create(thread, &spec), make_node(7));
  list->next->other = make_node(0);

  std::string type = " -> " + std::string(255, 'T') + "\n";
  EXPECT_EQ(story_of(list->next->other), "strongly reachable from universe: globals\n  list" +
                                             type + "  .next" + type + "  .renamed" + type);
  EXPECT_THAT(snapshot().retainers("seven"), ElementsAre("permanent loader property Main.cache"));
}

TEST_F(Inspection, NamesOfAnyBytesStayText) {
  std::string every_byte;
  for (int byte = 1; byte < 256; byte++) every_byte += static_cast<char>(byte);
  scav_type_spec spec = node_spec();
  spec.name = every_byte.c_str();
  scav_type type = register_type(spec);
  ASSERT_TRUE(scav_type_name_field(heap, type, 0, "\"],\n\xC3\xA9\xC3"));
  auto *node = static_cast<Node *>(scav_alloc(thread, type));
  node->next = make_node(0);
  add_roots({spec.name, SCAV_ROOTS_UNIVERSE, nullptr, nullptr, 1, false},
            [&](scav_visitor *visitor, size_t) { scav_visit_slot(visitor, &node); });

  EXPECT_THAT(snapshot().retainers("Node"),
              ElementsAre(testing::EndsWith("property \\u0022],\\u000a\xC3\xA9\xEF\xBF\xBD")));
  EXPECT_EQ(path_to(node)->steps[0].name, every_byte);
  auto controls = [](const std::string &text) {
    return std::count_if(text.begin(), text.end(), [](unsigned char c) { return c < ' '; });
  };
  EXPECT_EQ(controls(story_of(node->next)), 3);
  scav_histogram_write(histogram(SCAV_ALL_OBJECTS).get(), file.c_str(), nullptr);
  EXPECT_EQ(controls(written()), 4);
}

TEST_F(Inspection, AnOutputThatCannotBeWrittenGivesAnError) {
  Node *list = held(make_list(5000));
  for (const char *target : {"/dev/full", "/dev/null/none", ""}) {
    EXPECT_FALSE(scav_snapshot_write(thread, target, &error));
    EXPECT_THAT(error.message, HasSubstr(target));
    EXPECT_FALSE(scav_path_write(path_to(list).get(), target, nullptr));
    EXPECT_FALSE(scav_histogram_write(histogram(SCAV_ALL_OBJECTS).get(), target, nullptr));
  }
  collect(SCAV_FULL);
  EXPECT_EQ(snapshot().count("Node"), 5000U);
}

TEST_F(Inspection, RefusesBadArguments) {
  Node *node = held(make_node(0));
  const void *not_objects[] = {nullptr, &error, &node->other, reinterpret_cast<char *>(node) + 1};
  for (const void *address : not_objects) {
    EXPECT_EQ(scav_path_find(thread, address, &error), nullptr);
    EXPECT_THAT(error.message, HasSubstr("is not the untagged address of an object"));
  }
  EXPECT_FALSE(scav_walk_heap(thread, SCAV_ALL_OBJECTS, nullptr, nullptr, &error));
  EXPECT_FALSE(scav_snapshot_write(thread, nullptr, &error));
  scav_no_collect_enter(thread);
  EXPECT_FALSE(scav_snapshot_write(thread, file.c_str(), &error));
  scav_no_collect_leave(thread);
  EXPECT_THAT(error.message, HasSubstr("no-collect region"));
  EXPECT_NE(access(file.c_str(), F_OK), 0);
}

TEST_F(Inspection, LeavesTheNextCollectionsTheSameWork) {
  auto run = [&](bool inspects) {
    open("workers=1");
    Node *old = make_node(0);
    Scope scope(thread, old);
    scav_value text = value_of(old);
    scav_code *code = add_code(&text, nullptr);
    scav_loader *loader = make_loader(old);
    scav_handle *handle = scav_handle_new(thread, value_of(old));
    tenure();
    SCAV_SET(thread, old, next, make_node(1));
    add_static(loader, make_node(2));
    // These two are remembered, though they hold nothing young.
    scav_handle_set(thread, handle, value_of(old->next));
    scav_handle_set(thread, handle, value_of(old));
    scav_code_barrier(thread, code);
    for (int i = 0; inspects && i < 2; i++) {
      snapshot();
      path_to(old->next);
      histogram(SCAV_LIVE_OBJECTS);
    }
    std::vector<uint64_t> work;
    for (scav_collection_kind kind : {SCAV_YOUNG, SCAV_FULL}) {
      const Event &event = collect(kind);
      work.push_back(event.total(&scav_worker_figures::objects));
      for (const scav_task_figures &figures : event.roots) work.push_back(figures.slots);
    }
    return work;
  };
  EXPECT_EQ(run(true), run(false));
}

TEST_F(Inspection, RunsBetweenTheHooks) {
  static Node *published;
  static Node *kept;
  kept = make_node(0);
  scav_globals_add(thread, &published, 1);
  scav_hooks hooks{};
  hooks.before_pause = [](void *) { published = kept; };
  hooks.after_pause = [](void *) { published = nullptr; };
  scav_set_hooks(heap, &hooks);
  EXPECT_EQ(path_to(kept)->reachability, SCAV_STRONGLY_REACHABLE);
  EXPECT_EQ(published, nullptr);
}

TEST_F(Inspection, FollowsItsObjectThroughAnotherThreadsCollection) {
  std::atomic<bool> is_ready{false};
  run_mutators(2, [&](scav_thread *self, size_t index) {
    if (index == 0) {
      while (!is_ready) scav_poll(self);
      scav_collect(self, SCAV_YOUNG);
      return;
    }
    void *node = scav_alloc(self, node_type);
    scav_handle *handle = scav_handle_new(self, value_of(node));
    is_ready = true;
    while (!scav_stop_pending(self)) sched_yield();
    Path path(scav_path_find(self, node, nullptr), scav_path_free);
    ASSERT_NE(path, nullptr);
    EXPECT_STREQ(path->root_name, "global handles");
    EXPECT_EQ(value_of(path->steps[0].object), scav_handle_get(handle));
    EXPECT_NE(path->steps[0].object, node);
  });
}

TEST_F(Inspection, ALongListNeedsNoRecursionAndIsWrittenShort) {
  open("verify=false");
  const size_t length = scaled(1000000);
  Node *list = make_list(length);
  Scope scope(thread, list);
  Node *last = list;
  while (last->next != nullptr) last = last->next;
  EXPECT_EQ(histogram(SCAV_LIVE_OBJECTS)->objects, length);
  EXPECT_THAT(story_of(last),
              testing::EndsWith("  .next -> Node\n  ... " + std::to_string(length - 3) +
                                " more such steps\n  .next -> Node\n"));
  EXPECT_TRUE(scav_snapshot_write(thread, "/dev/null", nullptr));
}

} // namespace
