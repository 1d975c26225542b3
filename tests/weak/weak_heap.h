// A heap with weak types, for the tests in this folder.
#ifndef TESTS_WEAK_WEAK_HEAP_H
#define TESTS_WEAK_WEAK_HEAP_H

#include "tests/support/test_heap.h"

// Its strong field comes last, so that the declared offsets are not in order.
struct Reference {
  Node *target;
  long id;
  Node *strong;
};

struct Ephemeron {
  void *key;
  void *value;
};

// Where a weak object is as the collection under test begins.
enum class Home { young, old, pinned, non_moving, old_non_moving };
constexpr Home every_home[] = {Home::young, Home::old, Home::pinned, Home::non_moving,
                               Home::old_non_moving};

class WeakHeapTest : public BothKindsTest {
protected:
  scav_type struct_type(size_t size, const std::vector<scav_weak_field> &fields,
                        const std::vector<size_t> &strong = {}) const {
    scav_type_spec spec{};
    spec.name = "weak struct";
    spec.size = size;
    spec.reference_offsets = strong.data();
    spec.reference_count = strong.size();
    spec.weak_fields = fields.data();
    spec.weak_field_count = fields.size();
    return register_type(spec);
  }

  scav_type reference_type(scav_weakness kind, bool notify = false) const {
    return struct_type(sizeof(Reference), {{offsetof(Reference, target), kind, notify}},
                       {offsetof(Reference, strong)});
  }

  scav_type ephemeron_type(bool notify = false) const {
    return struct_type(sizeof(Ephemeron),
                       {{offsetof(Ephemeron, value), SCAV_EPHEMERON_VALUE, false},
                        {offsetof(Ephemeron, key), SCAV_EPHEMERON_KEY, notify}});
  }

  scav_type weak_array_type() const {
    scav_type_spec spec{};
    spec.name = "weak array";
    spec.layout = SCAV_REFERENCE_ARRAY;
    spec.weak_elements = true;
    return register_type(spec);
  }

  template <typename T> T *make(scav_type type, Home home = Home::young, size_t length = 0) {
    bool non_moving = home == Home::non_moving || home == Home::old_non_moving;
    void *object = non_moving    ? scav_alloc_with(thread, type, length, SCAV_ALLOC_NON_MOVING)
                   : length == 0 ? scav_alloc(thread, type)
                                 : scav_alloc_array(thread, type, length);
    if (object == nullptr || (home == Home::pinned && !scav_pin(thread, object)))
      throw std::runtime_error("out of memory");
    scav_scope scope = SCAV_POINTER_ROOTS(thread, object);
    if (home == Home::old || home == Home::old_non_moving) collect(SCAV_FULL);
    scav_scope_leave(thread, scope);
    return static_cast<T *>(object);
  }

  // The objects are valid until the next collection.
  std::vector<scav_delivery> drain() const {
    std::vector<scav_delivery> all;
    for (scav_delivery next{}; scav_next_delivery(thread, &next);) all.push_back(next);
    return all;
  }
};

inline testing::Message describe(Home home) {
  return testing::Message() << "home " << static_cast<int>(home);
}

#endif
