// scav/scav.hpp, above all when exceptions pass through it.
#include <gmock/gmock.h>
#include <scav/scav.hpp>

#include <thread>
#include <vector>

namespace {

struct pair {
  long value;
  pair *next;
};

struct labelled : pair {
  pair *label;
};

static_assert(!std::is_copy_constructible_v<scav::handle<pair *>>);
static_assert(std::is_nothrow_move_constructible_v<scav::handle<pair *>>);
static_assert(!std::is_move_constructible_v<scav::pin>);
static_assert(!std::is_constructible_v<scav::handle<pair *>, scav_thread *, long *>);

scav_options options_of(const char *text) {
  scav_options options{};
  scav_error error;
  if (!scav_options_parse(&options, text, &error)) throw scav::error(error);
  return options;
}

class CxxHeader : public testing::Test {
protected:
  explicit CxxHeader(const scav_options &options = options_of("limit=16m,verify=true"))
      : heap(options) {}

  pair *make(long value) const {
    pair *object = pairs.make(thread);
    object->value = value;
    return object;
  }

  // Whether the object outlives a full collection.
  bool survives(const scav::weak_handle<pair *> &watch) const {
    scav_collect(thread, SCAV_FULL);
    return watch.get() != nullptr;
  }

  scav::heap heap;
  scav::attachment thread{heap};
  scav::type<pair> pairs{heap, "pair", &pair::next};
};

TEST_F(CxxHeader, AScopeFollowsItsVariablesUntilItEnds) {
  scav::weak_handle<pair *> watch;
  pair *first = nullptr;
  scav_value second = 0;
  {
    scav::scope roots(thread, first, second);
    first = make(1);
    second = reinterpret_cast<scav_value>(make(2));
    watch.set(thread, first);
    const pair *before = first;
    scav_collect(thread, SCAV_YOUNG);
    EXPECT_NE(first, before);
    EXPECT_EQ(first, watch.get());
    EXPECT_EQ(reinterpret_cast<pair *>(second)->value, 2);
  }
  EXPECT_FALSE(survives(watch));
}

TEST_F(CxxHeader, AnExceptionUndoesEveryOwner) {
  scav::weak_handle<pair *> watch;
  auto hold_and_throw = [&] {
    scav::attachment again(heap);
    pair *object = make(1);
    watch.set(thread, object);
    scav::scope roots(thread, object);
    scav_root(thread, &object); // As C code between would, with no leave of its own.
    scav::handle<pair *> global(thread, object);
    scav::local_frame frame(thread);
    scav_local_new(thread, reinterpret_cast<scav_value>(object));
    scav::pin pinned(thread, object);
    scav::no_collect_region quiet(thread);
    EXPECT_FALSE(scav_collect(thread, SCAV_YOUNG));
    throw std::logic_error("unwind");
  };
  EXPECT_THROW(hold_and_throw(), std::logic_error);
  EXPECT_EQ(scav_current_thread(heap), thread);
  EXPECT_FALSE(survives(watch));
}

TEST_F(CxxHeader, OthersCollectDuringABlockingRegionThatAnExceptionEnds) {
  pair *object = make(7);
  const pair *before = object;
  scav::scope roots(thread, object);
  auto wait_and_throw = [&] {
    scav::blocking_region waiting(thread);
    std::thread([&] { scav_collect(scav::attachment(heap), SCAV_YOUNG); }).join();
    throw std::logic_error("unwind");
  };
  EXPECT_THROW(wait_and_throw(), std::logic_error);
  EXPECT_NE(object, before);
  EXPECT_TRUE(scav_collect(thread, SCAV_FULL));
  EXPECT_EQ(object->value, 7);
}

TEST_F(CxxHeader, AFullHeapThrowsAndRecovers) {
  auto fill = [&] {
    pair *list = nullptr;
    scav::scope roots(thread, list);
    for (;;) {
      pair *head = pairs.make(thread);
      head->next = list;
      list = head;
    }
  };
  EXPECT_THROW(fill(), std::bad_alloc);
  EXPECT_EQ(make(3)->value, 3);
}

TEST_F(CxxHeader, PinsAndLocalHandlesHoldWhileTheyLast) {
  pair *object = make(1);
  scav::weak_handle<pair *> watch(thread, object);
  {
    scav::pin pinned(thread, object);
    scav_collect(thread, SCAV_YOUNG);
    EXPECT_EQ(watch.get(), object);
  }
  {
    scav::local_frame frame(thread);
    scav_local_new(thread, reinterpret_cast<scav_value>(object));
    EXPECT_TRUE(survives(watch));
    EXPECT_NE(watch.get(), object);
  }
  EXPECT_FALSE(survives(watch));
}

TEST_F(CxxHeader, HandlesMoveWithTheirContainer) {
  std::vector<scav::handle<pair *>> handles;
  while (handles.size() < 100) handles.emplace_back(thread, make(long(handles.size())));
  scav::weak_handle<pair *> erased(thread, handles[0].get());
  handles.erase(handles.begin());
  EXPECT_FALSE(survives(erased));
  for (size_t index = 0; index < handles.size(); index++)
    EXPECT_EQ(handles[index]->value, index + 1);

  scav::handle<pair *> taken = std::move(handles[0]);
  EXPECT_EQ(handles[0].get(), nullptr);
  handles[0].set(thread, make(-1));
  taken.set(thread, make(-2));
  scav_collect(thread, SCAV_YOUNG);
  EXPECT_EQ(handles[0]->value, -1);
  EXPECT_EQ(taken->value, -2);
}

TEST_F(CxxHeader, AThreadThatIsNotAttachedCanDropAHandle) {
  scav::handle<pair *> global(thread, make(1));
  scav::weak_handle<pair *> watch(thread, global.get());
  EXPECT_TRUE(survives(watch));
  {
    scav::blocking_region waiting(thread);
    std::thread([&] {
      global = {};
      EXPECT_EQ(scav_current_thread(heap), nullptr);
    }).join();
  }
  EXPECT_FALSE(survives(watch));
}

TEST_F(CxxHeader, RefusalsCarryTheLibrarysMessage) {
  struct alignas(8192) huge {
    long value;
  };
  using testing::HasSubstr, testing::ThrowsMessage;
  EXPECT_THAT([&] { scav::type<huge>(heap, "huge"); },
              ThrowsMessage<scav::error>(HasSubstr("huge")));
  scav_options tiny{};
  tiny.limit = 1;
  try {
    scav::heap refused(tiny);
    ADD_FAILURE();
  } catch (const scav::error &error) {
    EXPECT_EQ(error.status(), SCAV_INVALID_ARGUMENT);
    EXPECT_THAT(error.what(), HasSubstr("limit"));
  }
}

class CxxHeaderUnderStress : public CxxHeader {
protected:
  CxxHeaderUnderStress() : CxxHeader(options_of("limit=16m,verify=true,collect_every=1")) {}
};

TEST_F(CxxHeaderUnderStress, AStoredValueMayAllocateAndFieldsMayBeInherited) {
  scav::type<labelled> labelleds(heap, "labelled", &labelled::next, &labelled::label);
  labelled *object = labelleds.make(thread);
  scav::scope roots(thread, object);
  for (long round = 0; round < 20; round++) { // The object is young at first, and old at last.
    scav::store(thread, object, &labelled::next, make(round));
    scav::store(thread, object, &labelled::label, make(-round));
    scav_collect(thread, SCAV_YOUNG);
    EXPECT_EQ(object->next->value, round);
    EXPECT_EQ(object->label->value, -round);
  }
  EXPECT_EQ(scav_space_of(heap, object), SCAV_OLD_SPACE);
  scav::store(thread, object, &labelled::next, nullptr);
  EXPECT_EQ(object->next, nullptr);
}

class CxxHeaderWithTags : public CxxHeader {
protected:
  CxxHeaderWithTags() : CxxHeader(tagged()) {}
  static scav_options tagged() {
    scav_options options = options_of("limit=16m,verify=true");
    options.encoding.kind = SCAV_LOW_BIT_TAGS;
    options.encoding.pointer_tags = 1 << 1;
    return options;
  }
};

TEST_F(CxxHeaderWithTags, APointerScopeHoldsWhatWouldPassForAnImmediate) {
  pair *untagged = make(5);
  const pair *before = untagged;
  scav::pointer_scope roots(thread, untagged);
  scav::handle<scav_value> tagged(thread, reinterpret_cast<scav_value>(untagged) + 1);
  scav_collect(thread, SCAV_YOUNG);
  EXPECT_NE(untagged, before);
  EXPECT_EQ(tagged.get(), reinterpret_cast<scav_value>(untagged) + 1);
}

} // namespace
