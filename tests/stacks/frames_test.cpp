// scav/frames.h: frames by tags, by oop maps and by callback, and derived pointers.
#include "tests/stacks/toy_stack.h"

#include <array>

namespace {

using testing::ElementsAre;

class FrameTest : public HeapTest {
protected:
  void walk_with(std::function<void(scav_walk *)> body, scav_rescan rescan = SCAV_RESCAN_ALWAYS) {
    walk_ = std::move(body);
    const scav_stack_spec spec{
        [](scav_walk *walk, void *self) { static_cast<FrameTest *>(self)->walk_(walk); }, this,
        rescan};
    scav_stack_configure(thread, scav_stack_current(thread), &spec);
  }

  void map_with(std::function<void(scav_oop_map *, uintptr_t position)> body) {
    map_ = std::move(body);
    auto compute = [](scav_oop_map *map, const void * /*method*/, uintptr_t position, void *data) {
      auto *self = static_cast<FrameTest *>(data);
      self->maps_computed++;
      self->map_(map, position);
    };
    ASSERT_TRUE(scav_oop_maps_set(thread, compute, this));
  }

  size_t maps_computed = 0;

private:
  std::function<void(scav_walk *)> walk_;
  std::function<void(scav_oop_map *, uintptr_t)> map_;
};

class Frames : public FrameTest, public testing::WithParamInterface<scav_collection_kind> {
protected:
  // Runs `body` in a heap of each encoding, giving it the tag of a reference.
  void in_each_encoding(const std::function<void(scav_value tag, scav_rescan rescan)> &body) {
    const std::pair<scav_encoding, scav_value> encodings[] = {
        {{}, 0},
        {{SCAV_LOW_BIT_TAGS, 1 << 3, 0, 0, 0, 0}, 3},
        {{SCAV_NAN_BOXED, 0, 48, 0xfffc, 0xfffc, 0}, scav_value{0xfffc} << 48}};
    for (const auto &[encoding, tag] : encodings) {
      for (scav_rescan rescan : {SCAV_RESCAN_ALWAYS, SCAV_RESCAN_IF_RUN}) {
        open("", encoding);
        make_garbage(KiB);
        body(tag, rescan);
      }
    }
  }
};
INSTANTIATE_FOR_BOTH_KINDS(Frames);

TEST_P(Frames, TaggedSlotsAreRootsUntilTheFrameIsGone) {
  in_each_encoding([&](scav_value tag, scav_rescan rescan) {
    void *const &object = watch(make_node(1));
    const scav_value before = value_of(object);
    scav_value slots[] = {42, before + tag, 0};
    size_t count = 3;
    walk_with([&](scav_walk *walk) { scav_frame_tagged(walk, slots, count); }, rescan);
    collect(GetParam());
    EXPECT_NE(value_of(object), before);
    EXPECT_THAT(slots, ElementsAre(42, value_of(object) + tag, 0));
    count = 1;
    collect(GetParam());
    EXPECT_EQ(object, nullptr);
  });
}

TEST_P(Frames, AnOopMapNamesTheOnlySlotsThatAreRoots) {
  in_each_encoding([&](scav_value tag, scav_rescan rescan) {
    void *const &mapped = watch(make_node(1));
    void *const &unmapped = watch(make_node(2));
    const scav_value lookalike = value_of(unmapped) + tag;
    std::vector<scav_value> slots(200, lookalike);
    slots[0] = slots[63] = slots[130] = value_of(mapped) + tag;
    map_with([](scav_oop_map *map, uintptr_t) {
      for (size_t slot : {130U, 0U, 63U, 63U, 150U, 199U}) scav_oop_map_add(map, slot);
    });
    walk_with([&](scav_walk *walk) { scav_frame_mapped(walk, slots.data(), 150, this, 0); },
              rescan);
    collect(GetParam());
    EXPECT_EQ(unmapped, nullptr);
    std::vector<scav_value> expected(200, lookalike);
    expected[0] = expected[63] = expected[130] = value_of(mapped) + tag;
    EXPECT_EQ(slots, expected);
  });
}

TEST_P(Frames, DerivedPointersFollowTheirBaseInOopMapsAndCallbacks) {
  in_each_encoding([&](scav_value tag, scav_rescan rescan) {
    void *const &object = watch(make_bytes(100));
    auto frame_for = [&] {
      const scav_value at = value_of(object);
      return std::array<scav_value, 4>{at + 33, at + tag, at - 4000, 0};
    };
    const auto before = frame_for();
    auto mapped = before;
    auto custom = before;
    map_with([](scav_oop_map *map, uintptr_t) {
      for (size_t slot : {0U, 2U, 3U, 0U}) scav_oop_map_add_derived(map, slot, 1);
    });
    walk_with(
        [&](scav_walk *walk) {
          scav_frame_mapped(walk, mapped.data(), mapped.size(), this, 0);
          scav_visitor *visitor = scav_walk_visitor(walk);
          for (size_t slot : {0U, 2U, 3U}) scav_visit_derived(visitor, &custom[slot], custom[1]);
          scav_visit_slot(visitor, &custom[1]);
        },
        rescan);
    collect(GetParam());
    EXPECT_NE(frame_for(), before);
    EXPECT_EQ(mapped, frame_for());
    EXPECT_EQ(custom, frame_for());
  });
}

TEST_P(Frames, ADerivedPointerInAScopeKeepsItsObjectAndMayBeRootedTwice) {
  in_each_encoding([&](scav_value, scav_rescan rescan) {
    walk_with([](scav_walk *) {}, rescan);
    void *const &object = watch(make_bytes(100));
    const scav_value before = value_of(object);
    scav_value cursor = before;
    scav_value end = before + 104;
    scav_value none = 0;
    scav_value range[3] = {};
    scav_scope scope = scav_scope_enter(thread);
    scav_root_derived(thread, &cursor, object);
    scav_root_range(thread, range, 3); // Its length looks like the tag of a derived entry.
    for (scav_value *variable : {&end, &none, &cursor}) scav_root_derived(thread, variable, object);
    cursor += 7;
    collect(GetParam());
    EXPECT_NE(value_of(object), before);
    EXPECT_EQ(cursor, value_of(object) + 7);
    EXPECT_EQ(end, value_of(object) + 104);
    EXPECT_EQ(none, 0U);
    scav_scope_leave(thread, scope);
    collect(GetParam());
    EXPECT_EQ(object, nullptr);
  });
}

TEST_P(Frames, ASlotMayAlsoBeInAScope) {
  in_each_encoding([&](scav_value tag, scav_rescan rescan) {
    void *const &object = watch(make_node(1));
    scav_value slot = value_of(object) + tag;
    Scope scope(thread, slot);
    walk_with([&](scav_walk *walk) { scav_frame_tagged(walk, &slot, 1); }, rescan);
    collect(GetParam());
    EXPECT_EQ(slot, value_of(object) + tag);
  });
}

using OopMaps = FrameTest;

TEST_F(OopMaps, AreComputedOnceForEachMethodAndPositionUntilForgotten) {
  open();
  const char methods[2] = {};
  std::vector<std::array<Node *, 2>> frames(100);
  map_with([](scav_oop_map *map, uintptr_t position) { scav_oop_map_add(map, position); });
  walk_with([&](scav_walk *walk) {
    for (size_t i = 0; i < frames.size(); i++)
      scav_frame_mapped(walk, frames[i].data(), 2, &methods[i / 2 % 2], i % 2);
  });
  for (size_t i = 0; i < frames.size(); i++) frames[i][i % 2] = make_node(1);
  EXPECT_EQ(maps_computed, 0U);
  EXPECT_EQ(collect(SCAV_YOUNG).survived_bytes, frames.size() * node_bytes);
  collect(SCAV_FULL);
  EXPECT_EQ(maps_computed, 4U);
  scav_oop_maps_forget(heap);
  collect(SCAV_YOUNG);
  EXPECT_EQ(maps_computed, 8U);
}

TEST_F(OopMaps, WorkersShareTheCacheAndOutlastItsFillingUp) {
  open("workers=4,wake_all,verify=false");
  // Each map takes 128 KiB, so not all fit.
  map_with([](scav_oop_map *map, uintptr_t position) {
    scav_oop_map_add(map, position % 2);
    scav_oop_map_add(map, SCAV_OOP_MAP_SLOTS - 1);
  });
  struct Frame {
    Node *slots[2];
    uintptr_t position;
  };
  std::vector<Frame> frames(300);
  auto walk = [](scav_walk *each, void *data) {
    auto *frame = static_cast<Frame *>(data);
    scav_frame_mapped(each, frame->slots, 2, nullptr, frame->position);
  };
  for (size_t i = 0; i < frames.size(); i++) {
    frames[i].position = i / 2;
    frames[i].slots[i / 2 % 2] = make_list(i);
    const scav_stack_spec spec{walk, &frames[i], SCAV_RESCAN_ALWAYS};
    ASSERT_NE(scav_stack_create(thread, &spec), nullptr);
  }
  EXPECT_EQ(collect(SCAV_YOUNG).survived_bytes, 299 * 150 * node_bytes);
  EXPECT_GT(maps_computed, 150U);
  collect(SCAV_FULL);
  for (size_t i = 0; i < frames.size(); i++) EXPECT_TRUE(is_list(frames[i].slots[i / 2 % 2], i));
}

TEST_F(OopMaps, MisuseIsNamed) {
  open();
  scav_value slots[2] = {};
  walk_with([&](scav_walk *walk) { scav_frame_mapped(walk, slots, 2, this, 0); });
  EXPECT_DEATH(collect(SCAV_YOUNG), "before scav_oop_maps_set");
  using Pairs = std::vector<std::pair<size_t, size_t>>;
  auto collect_with = [&](const Pairs &pairs) {
    map_with([&](scav_oop_map *map, uintptr_t) {
      for (auto [derived, base] : pairs) scav_oop_map_add_derived(map, derived, base);
    });
    collect(SCAV_YOUNG);
  };
  EXPECT_DEATH(collect_with({{0, SCAV_OOP_MAP_SLOTS}}), "at most 1048576");
  EXPECT_DEATH(collect_with({{0, 1}, {0, 2}}), "two bases");
  EXPECT_DEATH(collect_with({{0, 1}, {1, 0}}), "both as a reference and as a derived pointer");
  EXPECT_DEATH(collect_with({{0, 2}}), "frame of 2 slots is derived from slot 2");
  Pairs many;
  for (size_t slot = 1; slot <= SCAV_OOP_MAP_DERIVED + 1; slot++) many.emplace_back(slot, 0);
  EXPECT_DEATH(collect_with(many), "more than 4096 derived pointers");
}

using FrameChecks = FrameTest;

TEST_F(FrameChecks, VerifyCatchesFramesThatOverlap) {
  open();
  Node *slot = make_node(1);
  walk_with([&](scav_walk *walk) {
    scav_frame_tagged(walk, &slot, 1);
    scav_frame_tagged(walk, &slot, 1);
  });
  EXPECT_DEATH(collect(SCAV_YOUNG), "frames.*reported twice");
}

TEST_F(FrameChecks, DepthsMustFall) {
  open("verify=false");
  walk_with(
      [](scav_walk *walk) {
        scav_frame_begin(walk, 1);
        scav_frame_begin(walk, 2);
      },
      SCAV_RESCAN_ABOVE_WATERMARK);
  EXPECT_DEATH(collect(SCAV_YOUNG), "depth 2 after 1");
}

} // namespace
