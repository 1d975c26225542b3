// A heap with loaders whose unloading is recorded.
#ifndef TESTS_LOADERS_LOADER_FIXTURE_H
#define TESTS_LOADERS_LOADER_FIXTURE_H

#include "tests/support/test_heap.h"

#include <stdexcept>

class LoaderTest : public HeapTest {
protected:
  scav_loader *make_loader(void *object) {
    scav_loader_spec spec{};
    spec.object = object;
    spec.data = this;
    spec.on_unload = [](scav_thread *, scav_loader *loader, void *data) {
      auto *test = static_cast<LoaderTest *>(data);
      test->unloaded++;
      if (test->while_unloading) test->while_unloading(loader);
    };
    scav_loader *loader = scav_loader_create(thread, &spec);
    if (loader == nullptr) throw std::runtime_error("no memory for a loader");
    return loader;
  }

  static scav_type_spec node_spec() {
    static const size_t offsets[] = {offsetof(Node, next), offsetof(Node, other)};
    scav_type_spec spec{};
    spec.name = "Loaded";
    spec.size = sizeof(Node);
    spec.reference_offsets = offsets;
    spec.reference_count = 2;
    return spec;
  }

  scav_type add_type(scav_loader *loader, const scav_type_spec &spec = node_spec()) {
    scav_error error{};
    scav_type type = scav_loader_add_type(thread, loader, &spec, &error);
    if (!scav_type_is_valid(type)) throw std::runtime_error(error.message);
    return type;
  }

  scav_slot *add_static(scav_loader *loader, const void *object) {
    return scav_loader_add_slot(thread, loader, value_of(object));
  }

  scav_value define(scav_loader *loader, const std::string &name, scav_value value) {
    EXPECT_TRUE(scav_dictionary_add(thread, loader, name.data(), name.size(), &value));
    return value;
  }

  // Zero if there is no entry.
  scav_value find(const scav_loader *loader, const std::string &name) {
    scav_value value = 0;
    return scav_dictionary_find(thread, loader, name.data(), name.size(), &value) ? value : 0;
  }

  size_t unloaded = 0;
  std::function<void(scav_loader *)> while_unloading;
};

class BothKindsLoaderTest : public LoaderTest,
                            public testing::WithParamInterface<scav_collection_kind> {};

// NOLINTNEXTLINE(performance-no-int-to-ptr): slots hold addresses.
inline Node *node_in(scav_value value) { return reinterpret_cast<Node *>(value); }

#endif
