// Ephemerons: a value lives as long as its key does.
#include "tests/shim/faults_shim.h"
#include "tests/support/process.h"
#include "tests/weak/weak_heap.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace {

enum class Order { forward, backward, shuffled };

class Ephemerons : public WeakHeapTest {
protected:
  // The value of each leads to the key of the next, and only the first key is held elsewhere.
  void expect_linear_chain(size_t count, Order order, Home home) {
    std::vector<size_t> places(count);
    std::iota(places.begin(), places.end(), 0);
    if (order == Order::backward) std::reverse(places.begin(), places.end());
    if (order == Order::shuffled) std::shuffle(places.begin(), places.end(), std::mt19937(count));

    scav_type type = ephemeron_type();
    auto **table = reinterpret_cast<Ephemeron **>(make_array(count));
    Node *first = nullptr;
    Scope scope(thread, table, first);
    for (size_t i = 0; i < count; i++) SCAV_ASSIGN(thread, table[i], make<Ephemeron>(type));
    if (home == Home::old) collect(SCAV_FULL);
    size_t collections = events.size();
    first = make_node(0);
    for (size_t link = 1; link <= count; link++) {
      Node *key = make_node(static_cast<long>(link));
      SCAV_SET(thread, table[places[count - link]], key, key);
      SCAV_SET(thread, table[places[count - link]], value, first);
      first = key;
    }
    ASSERT_EQ(events.size(), collections);

    collect(GetParam());
    const scav_weak_figures &work = events[collections].weak;
    EXPECT_LE(work.key_checks, 8 * count);
    EXPECT_LE(work.rounds, 2U);
    void *key = first;
    for (size_t link = 0; link < count; link++) {
      ASSERT_EQ(table[places[link]]->key, key) << link;
      ASSERT_EQ(static_cast<Node *>(key)->value, static_cast<long>(count - link));
      key = table[places[link]]->value;
    }

    first = static_cast<Node *>(table[places[count / 2]]->key);
    EXPECT_EQ(collect(SCAV_FULL).weak.cleared, count / 2);
    for (size_t link = 0; link < count; link++)
      ASSERT_EQ(table[places[link]]->value == nullptr, link < count / 2) << link;
  }
};
INSTANTIATE_FOR_BOTH_KINDS(Ephemerons);

TEST_P(Ephemerons, AValueThatRefersToItsKeyDoesNotKeepIt) {
  for (Home home : every_home) {
    for (Home key_home : {Home::young, Home::non_moving}) {
      SCOPED_TRACE(describe(home) << ", key " << describe(key_home));
      open("max_age=8");
      auto *ephemeron = make<Ephemeron>(ephemeron_type(true), home);
      auto *key = make<unsigned char>(bytes_type, key_home, 8);
      Scope scope(thread, ephemeron, key);
      SCAV_SET(thread, ephemeron, key, key);
      SCAV_SET(thread, ephemeron, value, make_node(7));
      scav_store(thread, &static_cast<Node *>(ephemeron->value)->other, value_of(key));
      void *const &value = watch(ephemeron->value);
      for (int round = 0; round < 3; round++) {
        collect(GetParam());
        ASSERT_EQ(ephemeron->key, key);
        ASSERT_EQ(ephemeron->value, value);
        ASSERT_NE(value, nullptr);
      }
      key = nullptr;
      collect(GetParam());
      EXPECT_EQ(ephemeron->key, nullptr);
      EXPECT_EQ(ephemeron->value, nullptr);
      EXPECT_EQ(value, nullptr);
      EXPECT_EQ(drain().size(), 1U);
    }
  }
}

TEST_P(Ephemerons, ADeadOneKeepsNothing) {
  open();
  Node *key = make_node(0);
  Scope scope(thread, key);
  void *const &value = watch(make_node(1));
  *make<Ephemeron>(ephemeron_type()) = {key, value};
  collect(GetParam());
  EXPECT_EQ(value, nullptr);
}

TEST_P(Ephemerons, AKeyThatCannotDieMakesTheValueStrong) {
  static long outside;
  open();
  auto *ephemeron = make<Ephemeron>(ephemeron_type());
  Scope scope(thread, ephemeron);
  for (void *key : {static_cast<void *>(nullptr), static_cast<void *>(&outside)}) {
    ephemeron->key = key;
    SCAV_SET(thread, ephemeron, value, make_list(3));
    collect(GetParam());
    EXPECT_EQ(ephemeron->key, key);
    EXPECT_TRUE(is_list(static_cast<Node *>(ephemeron->value), 3));
  }
}

TEST_P(Ephemerons, KeyAndValueMayLieInDifferentCardsAndGenerations) {
  constexpr size_t last = 100;
  for (Home key_home : {Home::young, Home::old, Home::old_non_moving}) {
    for (Home value_home : {Home::young, Home::old}) {
      SCOPED_TRACE(describe(key_home) << ", value " << describe(value_home));
      open("max_age=8");
      scav_type type = struct_type(8 * (last + 1), {{0, SCAV_EPHEMERON_VALUE, false},
                                                    {8 * last, SCAV_EPHEMERON_KEY, false}});
      Node **wide = make<Node *>(type, Home::old);
      Node *key = nullptr;
      Node *value = nullptr;
      Scope scope(thread, wide, key, value);
      if (value_home == Home::old) value = make<Node>(node_type, value_home);
      key = make<Node>(node_type, key_home);
      if (value_home == Home::young) value = make_node(0);
      value->value = 9;
      SCAV_ASSIGN(thread, wide[last], key);
      SCAV_ASSIGN(thread, wide[0], std::exchange(value, nullptr));
      for (int round = 0; round < 2; round++) {
        collect(GetParam());
        ASSERT_EQ(wide[last], key);
        ASSERT_EQ(wide[0]->value, 9);
      }
      key = nullptr;
      collect(GetParam());
      EXPECT_EQ(wide[0] == nullptr, GetParam() == SCAV_FULL || key_home == Home::young);
    }
  }
}

TEST_P(Ephemerons, LongChainsTakeLinearWorkInAnyOrder) {
  for (Order order : {Order::forward, Order::backward, Order::shuffled}) {
    for (Home home : {Home::young, Home::old}) {
      SCOPED_TRACE(describe(home) << ", order " << static_cast<int>(order));
      open("young_size=64m,verify=false");
      expect_linear_chain(sanitized ? 10000 : 100000, order, home);
    }
  }
}

TEST_P(Ephemerons, ChainsSurviveRacesSmallStacksAndFailedCopies) {
  for (uint64_t fail_from : {0U, 3000U}) {
    open("young_size=16m,workers=4,wake_all=true,work_stack_entries=16");
    heap_inject_faults(heap, {fail_from, 0, true, 64, false});
    expect_linear_chain(5000, Order::shuffled, Home::young);
  }
}

// Each is found only through the value of the one before, and its key only after it.
TEST_P(Ephemerons, NestedOnesTakeLinearWork) {
  constexpr size_t count = 100000;
  open("young_size=64m,verify=false");
  scav_type type = ephemeron_type();
  Node *outer = nullptr;
  Scope scope(thread, outer);
  for (size_t i = 0; i < count; i++) {
    auto *ephemeron = make<Ephemeron>(type);
    *ephemeron = {make_node(0), outer};
    outer = make_node(1);
    outer->next = reinterpret_cast<Node *>(ephemeron);
    outer->other = static_cast<Node *>(ephemeron->key);
  }
  ASSERT_TRUE(events.empty());
  EXPECT_LE(collect(GetParam()).weak.key_checks, 8 * count);
  size_t found = 0;
  for (Node *at = outer; at != nullptr; found++)
    at = static_cast<Node *>(reinterpret_cast<Ephemeron *>(at->next)->value);
  EXPECT_EQ(found, count);
}

TEST_P(Ephemerons, ManyMayWaitForOneKeyWhichKeepsItsHash) {
  constexpr size_t count = 20000;
  open("young_size=64m,workers=2,wake_all=true");
  scav_type type = ephemeron_type();
  auto **table = reinterpret_cast<Ephemeron **>(make_array(count));
  Node *first = make_node(0);
  Node *shared = make_node(0);
  Scope scope(thread, table, first);
  uint32_t hash = scav_identity_hash(thread, shared);
  for (size_t i = 0; i < count; i++) {
    SCAV_ASSIGN(thread, table[i], make<Ephemeron>(type));
    *table[i] = {shared, make_node(static_cast<long>(i))};
  }
  *table[count - 1] = {first, shared};
  ASSERT_TRUE(events.empty());
  EXPECT_LE(collect(GetParam()).weak.key_checks, 8 * count);
  for (size_t i = 0; i + 1 < count; i++)
    ASSERT_EQ(static_cast<Node *>(table[i]->value)->value, static_cast<long>(i));
  EXPECT_EQ(scav_identity_hash(thread, table[0]->key), hash);
}

} // namespace
