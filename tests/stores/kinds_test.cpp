// What holds for every ready-made store, in both collections and every encoding.
#include "tests/support/process.h"
#include "tests/support/test_heap.h"

namespace {

// A store, seen as something that holds nodes. A ticket is whatever finds one again.
using Ticket = void *;
struct Store {
  const char *name;
  scav_root_kind kind;
  bool weak;
  bool takes_values;
  Ticket (*add)(scav_thread *, Node *, scav_value tag);
  scav_value (*get)(scav_thread *, Ticket); // Zero or null_value once the entry is cleared.
  void (*remove)(scav_thread *, Ticket);    // NULL if entries leave only by dying.
};

Ticket ticket_for(const Node *node) { return reinterpret_cast<Ticket>(node->value); }
scav_handle *handle_of(Ticket ticket) { return static_cast<scav_handle *>(ticket); }
scav_value read_handle(scav_thread *, Ticket ticket) { return scav_handle_get(handle_of(ticket)); }
void free_handle(scav_thread *thread, Ticket ticket) {
  scav_handle_free(thread, handle_of(ticket));
}
bool has_value(const void *node, const void *key) {
  return ticket_for(static_cast<const Node *>(node)) == key;
}

scav_value find_tagged(scav_thread *thread, Ticket) {
  void *found = nullptr;
  scav_tags_for_each(
      thread, [](void *object, uint64_t, void *out) { *static_cast<void **>(out) = object; },
      &found);
  return value_of(found);
}

// Takes the oldest event and queues it again.
scav_value peek_event(scav_thread *thread, Ticket) {
  scav_allocation_event event{};
  if (scav_allocation_event_take(thread, &event)) scav_allocation_event_post(thread, event);
  return value_of(event.object);
}

const Store stores[] = {
    {"GlobalHandles", SCAV_ROOTS_JNI_HANDLES, false, true,
     [](scav_thread *t, Node *n, scav_value tag) -> Ticket {
       return scav_handle_new(t, value_of(n) + tag);
     },
     read_handle, free_handle},
    {"WeakHandles", SCAV_ROOTS_JNI_HANDLES, true, true,
     [](scav_thread *t, Node *n, scav_value tag) -> Ticket {
       return scav_handle_new_weak(t, value_of(n) + tag);
     },
     read_handle, free_handle},
    {"LocalHandles", SCAV_ROOTS_JNI_HANDLES, false, true,
     [](scav_thread *t, Node *n, scav_value tag) -> Ticket {
       return scav_local_new(t, value_of(n) + tag);
     },
     read_handle, [](scav_thread *t, Ticket ticket) { scav_local_free(t, handle_of(ticket)); }},
    {"Monitors", SCAV_ROOTS_SYNCHRONIZER, false, false,
     [](scav_thread *t, Node *n, scav_value) { return scav_monitor_acquire(t, n); },
     [](scav_thread *, Ticket record) { return value_of(scav_monitor_object(record)); },
     scav_monitor_release},
    {"ThreadDumps", SCAV_ROOTS_MANAGEMENT, false, true,
     [](scav_thread *t, Node *n, scav_value tag) -> Ticket {
       scav_thread_dump *dump = scav_thread_dump_new(t);
       return scav_thread_dump_add(t, dump, value_of(n) + tag) ? dump : nullptr;
     },
     [](scav_thread *, Ticket dump) {
       return scav_thread_dump_get(static_cast<scav_thread_dump *>(dump), 0);
     },
     [](scav_thread *t, Ticket dump) {
       scav_thread_dump_free(t, static_cast<scav_thread_dump *>(dump));
     }},
    {"ManagedParts", SCAV_ROOTS_MANAGEMENT, false, false,
     [](scav_thread *t, Node *n, scav_value) {
       return scav_management_install(t, SCAV_OLD_POOL, n);
     },
     [](scav_thread *t, Ticket) { return value_of(scav_management_get(t, SCAV_OLD_POOL)); },
     [](scav_thread *t, Ticket) { scav_management_remove(t, SCAV_OLD_POOL); }},
    {"AllocationEvents", SCAV_ROOTS_JVMTI, false, false,
     [](scav_thread *t, Node *n, scav_value) -> Ticket {
       return scav_allocation_event_post(t, {n, 0}) ? n : nullptr;
     },
     peek_event,
     [](scav_thread *t, Ticket) {
       scav_allocation_event event{};
       scav_allocation_event_take(t, &event);
     }},
    {"Tags", SCAV_ROOTS_JVMTI, true, false,
     [](scav_thread *t, Node *n, scav_value) -> Ticket {
       return scav_tag_set(t, n, 1) ? t : nullptr;
     },
     find_tagged, nullptr},
    {"Strings", SCAV_ROOTS_STRING_TABLE, true, false,
     [](scav_thread *t, Node *n, scav_value) -> Ticket {
       Ticket key = ticket_for(n);
       return scav_intern(t, value_of(key), has_value, key, n) != nullptr ? key : nullptr;
     },
     [](scav_thread *t, Ticket key) {
       return value_of(scav_intern_find(t, value_of(key), has_value, key));
     },
     nullptr},
    // The test's node is the only allocation made while sampling.
    {"Samples", SCAV_ROOTS_PROFILER, true, false,
     [](scav_thread *t, Node *, scav_value) -> Ticket { return t; },
     [](scav_thread *t, Ticket) {
       scav_sample sample{};
       scav_samples_read(t, &sample, 1);
       return value_of(sample.object);
     },
     [](scav_thread *t, Ticket) { scav_samples_clear(t); }},
};

struct Encoding {
  scav_encoding encoding;
  scav_value tag;
};
const Encoding encodings[] = {
    {{}, 0},
    {{SCAV_LOW_BIT_TAGS, 1 << 3, 0, 0, 0, 6}, 3},
    {{SCAV_NAN_BOXED, 0, 48, 0xfffc, 0xfffd, 0xfffaULL << 48}, 0xfffdULL << 48},
};

class EachStore : public HeapTest, public testing::WithParamInterface<Store> {
protected:
  const Store &store = GetParam();

  void start(const std::string &options, const Encoding &chosen = encodings[0]) {
    open(options, chosen.encoding);
    tag = store.takes_values ? chosen.tag : 0;
    cleared = store.takes_values ? chosen.encoding.null_value : 0;
    const scav_monitor_spec spec{};
    ASSERT_TRUE(scav_monitors_configure(thread, &spec, nullptr));
    const scav_sampling every_object{1, nullptr, nullptr, false};
    if (store.kind == SCAV_ROOTS_PROFILER) scav_sampling_set(thread, &every_object);
  }

  // Runs `check` with one node in the store, for each way of setting that up.
  template <typename Check> void in_every_setting(Check check) {
    for (const Encoding &encoding : encodings)
      for (scav_collection_kind kind : {SCAV_YOUNG, SCAV_FULL})
        for (const char *options : {"", "work_stack_entries=16", "full_only=true"}) {
          SCOPED_TRACE(testing::Message() << "encoding " << encoding.encoding.kind
                                          << ", collection " << kind << ", " << options);
          start(options, encoding);
          held = make_node(42);
          ticket = store.add(thread, held, tag);
          ASSERT_NE(ticket, nullptr);
          check(kind);
        }
  }

  Node *held = nullptr;
  Ticket ticket = nullptr;
  scav_value tag = 0;
  scav_value cleared = 0;
};

INSTANTIATE_TEST_SUITE_P(, EachStore, testing::ValuesIn(stores),
                         [](const auto &each) { return each.param.name; });

TEST_P(EachStore, FollowsALiveObject) {
  in_every_setting([&](scav_collection_kind kind) {
    if (store.weak) scav_root_pointer(thread, &held);
    const void *born_at = held;
    void *const &watched = watch(held);
    for (int i = 0; i < 3; i++) {
      const Event &event = collect(kind);
      ASSERT_NE(watched, nullptr);
      EXPECT_EQ(store.get(thread, ticket), value_of(watched) + tag);
      EXPECT_EQ(static_cast<Node *>(watched)->value, 42);
      if (i > 0) continue;
      EXPECT_NE(watched, born_at);
      EXPECT_GT(event.roots[store.kind].slots, 0U);
    }
  });
}

TEST_P(EachStore, LetsGoOfWhatIsRemovedOrHeldWeakly) {
  in_every_setting([&](scav_collection_kind kind) {
    void *const &watched = watch(held);
    if (!store.weak) store.remove(thread, ticket);
    collect(kind);
    EXPECT_EQ(watched, nullptr);
    if (store.weak) {
      EXPECT_EQ(store.get(thread, ticket), cleared);
    }
  });
}

TEST_P(EachStore, FollowsAnOldObjectThatSlidesAndThenLetsGo) {
  start("");
  scav_sampling_set(thread, nullptr);
  Node *below = make_list(1000);
  Scope scope(thread, below, held);
  collect(SCAV_FULL);
  const scav_sampling every_object{1, nullptr, nullptr, false};
  if (store.kind == SCAV_ROOTS_PROFILER) scav_sampling_set(thread, &every_object);
  held = make_node(42);
  ticket = store.add(thread, held, tag);
  collect(SCAV_FULL);
  const void *before = held;
  void *const &watched = watch(held);
  below = nullptr;
  if (!store.weak) held = nullptr;
  collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION);
  ASSERT_NE(watched, nullptr);
  EXPECT_NE(watched, before);
  EXPECT_EQ(store.get(thread, ticket), value_of(watched));

  held = nullptr;
  if (!store.weak) store.remove(thread, ticket);
  collect(SCAV_FULL);
  EXPECT_EQ(watched, nullptr);
  if (store.weak) {
    EXPECT_EQ(store.get(thread, ticket), cleared);
  }
}

TEST_P(EachStore, FollowsAYoungObjectThatCannotMoveUntilItDies) {
  start("");
  held = make_node(42, SCAV_ALLOC_NON_MOVING);
  Scope scope(thread, held);
  ticket = store.add(thread, held, tag);
  void *const &watched = watch(held);
  if (!store.weak) held = nullptr;
  collect(SCAV_YOUNG);
  ASSERT_NE(watched, nullptr);
  EXPECT_EQ(store.get(thread, ticket), value_of(watched));
  held = nullptr;
  if (!store.weak) store.remove(thread, ticket);
  collect(scav_is_young(thread, watched) ? SCAV_YOUNG : SCAV_FULL);
  EXPECT_EQ(watched, nullptr);
}

TEST_P(EachStore, TenMillionOldEntriesAddNothingToAScavenge) {
  const bool holds_one = std::string(store.name) == "ManagedParts";
  // Each dump is a few allocations of malloc's.
  const size_t count =
      holds_one ? 1 : scaled(store.kind == SCAV_ROOTS_MANAGEMENT ? 1000000 : 10000000);
  start("limit=2g,verify=false");
  Node **nodes = make_array(count);
  Scope scope(thread, nodes);
  for (size_t i = 0; i < count; i++) {
    SCAV_ASSIGN(thread, nodes[i], make_node(static_cast<long>(i + 1)));
    ASSERT_NE(store.add(thread, nodes[i], 0), nullptr);
  }
  EXPECT_GE(collect(SCAV_FULL).roots[store.kind].slots, count);
  const scav_task_figures old_only = collect(SCAV_YOUNG).roots[store.kind];
  EXPECT_EQ(old_only.parts, 0U);
  EXPECT_EQ(old_only.slots, 0U);
  if (holds_one) return;
  for (long i = 1; i <= 100; i++) store.add(thread, make_node(-i), 0);
  EXPECT_EQ(collect(SCAV_YOUNG).roots[store.kind].slots, 100U);
}

TEST_P(EachStore, EntriesThatScavengesPromoteStopCosting) {
  start("");
  held = make_node(42);
  Scope scope(thread, held);
  store.add(thread, held, 0);
  tenure();
  EXPECT_EQ(collect(SCAV_YOUNG).roots[store.kind].parts, 0U);
}

} // namespace
