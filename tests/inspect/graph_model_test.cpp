// Random graphs of every layout, in every encoding, against a plain breadth-first search.
#include "tests/inspect/inspect_fixture.h"
#include "tests/support/seeded.h"

#include <algorithm>

namespace {

using testing::UnorderedElementsAreArray;

enum Form { STRUCT, ARRAY, RAW_ARRAY, CUSTOM, WEAK_ARRAY, REFERENCE, EPHEMERON, FORMS, LOADER };
enum Strength { STRONG, WEAK, SOFT, KEY, VALUE };

constexpr size_t OBJECTS = 48;
constexpr size_t LOADERS = 3;
constexpr size_t SLOTS = 4;
constexpr size_t NONE = SIZE_MAX;

// The strength of each word of an object. The last word of a raw array is not a slot.
constexpr Strength strengths[FORMS][SLOTS] = {{},
                                              {},
                                              {},
                                              {},
                                              {STRONG, WEAK, WEAK, WEAK},
                                              {STRONG, WEAK, SOFT, WEAK},
                                              {STRONG, KEY, VALUE, VALUE}};

struct Link {
  size_t to;
  Strength strength;
  size_t key = NONE; // Of a value, if it is an object.
};

struct Vertex {
  Form form;
  std::vector<Link> links;
};

void scan_custom(void *object, scav_visitor *visitor) {
  auto *slots = static_cast<scav_slot *>(object);
  scav_visit_slot(visitor, &slots[0]);
  slots[1] = scav_visit_value(visitor, slots[1], nullptr);
  scav_visit_range(visitor, &slots[2], 2);
}

scav_type_spec spec_of(Form form) {
  static const size_t offsets[SLOTS] = {0, 8, 16, 24};
  static const scav_weak_field reference[] = {
      {8, SCAV_WEAK, false}, {16, SCAV_SOFT, false}, {24, SCAV_PHANTOM, false}};
  static const scav_weak_field ephemeron[] = {{8, SCAV_EPHEMERON_KEY, false},
                                              {16, SCAV_EPHEMERON_VALUE, false},
                                              {24, SCAV_EPHEMERON_VALUE, false}};
  static const scav_layout layouts[FORMS] = {SCAV_STRUCT, SCAV_REFERENCE_ARRAY, SCAV_RAW_ARRAY,
                                             SCAV_CUSTOM, SCAV_REFERENCE_ARRAY};
  static const size_t sizes[FORMS] = {32, 8, 24, 0, 8, 32, 32};
  scav_type_spec spec{};
  spec.layout = layouts[form];
  spec.size = sizes[form];
  spec.reference_offsets = offsets;
  spec.reference_count = form < REFERENCE ? spec.size / 8 : 1;
  spec.scan = form == CUSTOM ? scan_custom : nullptr;
  spec.weak_elements = form == WEAK_ARRAY;
  spec.weak_fields = form == REFERENCE ? reference : ephemeron;
  spec.weak_field_count = form < REFERENCE ? 0 : 3;
  return spec;
}

class InspectedGraphs : public InspectTest, public testing::WithParamInterface<scav_encoding_kind> {
protected:
  void build(Seeded &random) {
    scav_encoding encoding{GetParam(), 0, 0, 0, 0, 0};
    if (GetParam() == SCAV_LOW_BIT_TAGS) encoding.pointer_tags = 0b100010;
    if (GetParam() == SCAV_NAN_BOXED) encoding = {SCAV_NAN_BOXED, 0, 48, 0xfffc, 0xfffd, 0};
    open("limit=16m,workers=1", encoding);
    vertices.assign(OBJECTS + LOADERS, {LOADER, {}});
    roots.clear();
    finalizable.clear();
    loaders.clear();
    scav_scope building = scav_scope_enter(thread);
    for (size_t i = 0; i < OBJECTS; i++) {
      add_object(random, i);
      scav_root_pointer(thread, &objects[i]);
      if (random.one_in(OBJECTS / 2)) collect(random.one_in(2) ? SCAV_YOUNG : SCAV_FULL);
    }
    for (size_t i = 0; i < OBJECTS; i++) fill_object(random, i);
    for (size_t i = 0; i < LOADERS; i++)
      scav_loader_add_slot(thread, loaders[i], link(random, OBJECTS + i, {0, STRONG}));
    for (size_t count = 1 + random.below(3); count > 0; count--) {
      roots.push_back(random.below(OBJECTS));
      scav_handle_new(thread, encoded(random, roots.back()));
      finalizable.push_back(random.below(OBJECTS));
      scav_finalizer_add(thread, objects[finalizable.back()], nullptr);
    }
    scav_scope_leave(thread, building);
  }

  // The number of steps to each vertex, level by level. NONE where there is no way.
  std::vector<size_t> distances(scav_reachability weakest) const {
    std::vector<size_t> distance(vertices.size(), NONE);
    for (size_t root : roots) distance[root] = 1;
    if (weakest == SCAV_FINALIZER_REACHABLE)
      for (size_t object : finalizable) distance[object] = 1;
    for (size_t level = 1; level < vertices.size(); level++) {
      for (size_t from = 0; from < vertices.size(); from++) {
        for (const Link &link : vertices[from].links) {
          bool holds =
              link.strength == STRONG ||
              (link.strength == SOFT && weakest != SCAV_STRONGLY_REACHABLE) ||
              (link.strength == VALUE && (link.key == NONE || distance[link.key] <= level));
          if (holds && distance[from] <= level && distance[link.to] == NONE)
            distance[link.to] = level + 1;
        }
      }
    }
    return distance;
  }

  static size_t vertex_named(const std::string &name) { return std::stoul(name.substr(1)); }

  bool has_link(size_t from, size_t to, bool soft) const {
    const auto &links = vertices[from].links;
    return std::any_of(links.begin(), links.end(), [&](const Link &link) {
      return link.to == to &&
             (soft ? link.strength == SOFT : link.strength == STRONG || link.strength == VALUE);
    });
  }

  void check_steps(const scav_path &path) const {
    const auto &starts = path.reachability == SCAV_FINALIZER_REACHABLE ? finalizable : roots;
    EXPECT_THAT(starts, testing::Contains(vertex_named(path.steps[0].name)));
    for (size_t i = 1; i < path.length; i++) {
      const scav_path_step &step = path.steps[i];
      void *holder = path.steps[i - 1].object;
      size_t from = vertex_named(path.steps[i - 1].name);
      if (step.link == SCAV_LINK_KEY) {
        holder = step.partner;
        EXPECT_EQ(object_in(static_cast<scav_slot *>(holder)[1]), objects[from]);
        from = vertex_named(scav_type_name(heap, scav_type_of(holder)));
      }
      EXPECT_TRUE(has_link(from, vertex_named(step.name), step.soft)) << "step " << i;
      if (step.link == SCAV_LINK_OWNER || holder == nullptr) continue;
      size_t word = step.link == SCAV_LINK_ELEMENT ? step.position + 1 : step.position / 8;
      if (step.link == SCAV_LINK_REPORTED) continue;
      EXPECT_EQ(step.slot, static_cast<scav_slot *>(holder) + word);
      EXPECT_EQ(object_in(*step.slot), step.object);
    }
  }

  void check_paths() {
    std::vector<size_t> by_strength[] = {distances(SCAV_STRONGLY_REACHABLE),
                                         distances(SCAV_SOFTLY_REACHABLE),
                                         distances(SCAV_FINALIZER_REACHABLE)};
    for (size_t i = 0; i < OBJECTS; i++) {
      size_t expected = SCAV_STRONGLY_REACHABLE;
      while (expected < SCAV_UNREACHABLE && by_strength[expected][i] == NONE) expected++;
      Path path = path_to(objects[i]);
      seen[expected]++;
      ASSERT_EQ(path->reachability, expected) << "object " << i;
      if (expected == SCAV_UNREACHABLE) continue;
      if (expected == SCAV_STRONGLY_REACHABLE) {
        EXPECT_EQ(path->length, by_strength[0][i]);
      }
      EXPECT_EQ(path->steps[path->length - 1].object, objects[i]);
      check_steps(*path);
    }
  }

  // Every link between live vertices is an edge, and so is that from a live key to its value.
  void check_snapshot(const std::vector<size_t> &distance) {
    std::vector<size_t> expected;
    std::vector<size_t> found;
    auto pair = [](size_t from, size_t to) { return 1000 * from + to; };
    for (size_t from = 0; from < vertices.size(); from++) {
      for (const Link &link : vertices[from].links) {
        if (distance[from] == NONE || distance[link.to] == NONE) continue;
        expected.push_back(pair(from, link.to));
        if (link.key != NONE && distance[link.key] != NONE)
          expected.push_back(pair(link.key, link.to));
      }
    }
    Snapshot taken = snapshot();
    for (const Snapshot::Vertex &node : taken.nodes) {
      if (node.name[0] != '#') continue;
      size_t from = vertex_named(node.name);
      EXPECT_EQ(node.bytes, from < OBJECTS ? scav_size_of(thread, objects[from]) : 0);
      for (const Snapshot::Edge &edge : node.edges)
        found.push_back(pair(from, vertex_named(taken.nodes[edge.to].name)));
    }
    std::sort(expected.begin(), expected.end());
    std::sort(found.begin(), found.end());
    EXPECT_EQ(found, expected);
  }

  void *objects[OBJECTS] = {};
  size_t seen[SCAV_UNREACHABLE + 1] = {};
  std::vector<Vertex> vertices; // The objects, then the loaders.

private:
  void add_object(Seeded &random, size_t index) {
    static const size_t lengths[FORMS] = {0, 3, 8, 32, 3};
    Form form = vertices[index].form = static_cast<Form>(random.below(FORMS));
    scav_type_spec spec = spec_of(form);
    std::string name = "#" + std::to_string(index);
    spec.name = name.c_str();
    size_t owner = index < LOADERS ? NONE : random.below(8 * LOADERS);
    if (owner < LOADERS) vertices[index].links.push_back({OBJECTS + owner, STRONG});
    scav_type type = owner < LOADERS ? add_type(loaders[owner], spec) : register_type(spec);
    objects[index] = scav_alloc_with(thread, type, lengths[form],
                                     random.one_in(5) ? unsigned{SCAV_ALLOC_NON_MOVING} : 0);
    if (index >= LOADERS) return;
    static const scav_namer namer = [] {
      scav_namer made{};
      made.loader = [](scav_name *answer, void *number, void *) {
        (void)snprintf(answer->text, sizeof answer->text, "#%zu", value_of(number));
      };
      return made;
    }();
    scav_set_namer(thread, &namer);
    scav_loader_spec loader{objects[index], nullptr, reinterpret_cast<void *>(OBJECTS + index)};
    loaders.push_back(scav_loader_create(thread, &loader));
    vertices[index].links.push_back({OBJECTS + index, STRONG});
    vertices[OBJECTS + index].links.push_back({index, STRONG});
  }

  void fill_object(Seeded &random, size_t index) {
    Form form = vertices[index].form;
    auto *slots = static_cast<scav_slot *>(objects[index]);
    size_t key = NONE;
    for (size_t word = 0; word < SLOTS; word++) {
      Strength strength = strengths[form][word];
      if (form == RAW_ARRAY && word == SLOTS - 1) {
        slots[word] = encoded(random, random.below(OBJECTS));
      } else if (random.one_in(3)) {
        // An immediate that looks like an address, where the encoding has such.
        slots[word] = GetParam() == SCAV_PLAIN ? 0 : value_of(objects[random.below(OBJECTS)]);
      } else {
        scav_store(thread, &slots[word], link(random, index, {0, strength, key}));
        if (strength == KEY) key = vertices[index].links.back().to;
      }
    }
    if (form == CUSTOM) scav_barrier_object(thread, objects[index]);
  }

  // Gives the link a random target, and returns the reference.
  scav_value link(Seeded &random, size_t from, Link added) {
    added.to = random.below(OBJECTS);
    vertices[from].links.push_back(added);
    return encoded(random, added.to);
  }

  scav_value encoded(Seeded &random, size_t index) const {
    scav_value address = value_of(objects[index]);
    if (GetParam() == SCAV_LOW_BIT_TAGS) return address | (random.one_in(2) ? 1 : 5);
    return GetParam() == SCAV_PLAIN ? address : address | (0xfffc + random.below(2)) << 48;
  }

  static void *object_in(scav_value value) {
    return reinterpret_cast<void *>(value & ((scav_value{1} << 48) - 8));
  }

  std::vector<size_t> roots;
  std::vector<size_t> finalizable;
  std::vector<scav_loader *> loaders;
};

TEST_P(InspectedGraphs, AgreeWithTheModelAndTheCollector) {
  for (uint64_t seed = 0; seed < 40 && !HasFailure(); seed++) {
    SCOPED_TRACE(seed);
    Seeded random(3 * seed + GetParam());
    build(random);
    check_paths();
    std::vector<size_t> distance = distances(SCAV_FINALIZER_REACHABLE);
    check_snapshot(distance);

    std::vector<void *> live;
    for (size_t i = 0; i < OBJECTS; i++)
      if (distance[i] != NONE) live.push_back(objects[i]);
    EXPECT_THAT(walk(SCAV_LIVE_OBJECTS), UnorderedElementsAreArray(live));
    EXPECT_THAT(walk(SCAV_ALL_OBJECTS), UnorderedElementsAreArray(objects));
    size_t live_bytes = histogram(SCAV_LIVE_OBJECTS)->bytes;
    collect(SCAV_FULL);
    EXPECT_EQ(histogram(SCAV_ALL_OBJECTS)->bytes, live_bytes);
  }
  EXPECT_THAT(seen, testing::Each(testing::Gt(20U))) << "each reachability must come up";
}

INSTANTIATE_TEST_SUITE_P(, InspectedGraphs,
                         testing::Values(SCAV_PLAIN, SCAV_LOW_BIT_TAGS, SCAV_NAN_BOXED));

} // namespace
