// A heap to inspect, and a strict reader of its snapshots.
#ifndef TESTS_INSPECT_INSPECT_FIXTURE_H
#define TESTS_INSPECT_INSPECT_FIXTURE_H

#include "tests/loaders/loader_fixture.h"

#include <memory>

struct Snapshot {
  struct Edge {
    std::string type;
    std::string name; // An element's is its index.
    size_t to;
  };
  struct Vertex {
    std::string type;
    std::string name;
    size_t bytes;
    std::vector<Edge> edges;
  };

  // Throws unless the text is strict JSON, in V8's form, whose root retains every node.
  explicit Snapshot(const std::string &text);

  // The edges into the nodes of this name, each as "holder type name", sorted.
  std::vector<std::string> retainers(const std::string &name) const;
  size_t count(const std::string &name) const;

  std::vector<Vertex> nodes;
};

class InspectTest : public LoaderTest {
protected:
  using Path = std::unique_ptr<scav_path, decltype(&scav_path_free)>;
  using Histogram = std::unique_ptr<scav_histogram, decltype(&scav_histogram_free)>;

  InspectTest();
  ~InspectTest() override;

  // These throw on failure.
  Path path_to(const void *object) const;
  Histogram histogram(scav_selection selection) const;
  std::vector<void *> walk(scav_selection selection) const;
  Snapshot snapshot() const;
  // The path as scav_path_write gives it, without addresses.
  std::string story_of(const void *object) const;
  std::string written() const;

  // A Node whose type has this name.
  Node *make_named(const char *name) const;

  std::string file; // Removed with the fixture.
};

#endif
