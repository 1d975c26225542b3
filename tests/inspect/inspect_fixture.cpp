#include "tests/inspect/inspect_fixture.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>
#include <unistd.h>

namespace {

void require(bool condition, const char *fault) {
  if (!condition) throw std::runtime_error(fault);
}

// Reads only what the grammar of JSON allows, and only in the order that DevTools needs.
class Reader {
public:
  explicit Reader(const std::string &text) : next_(text.c_str()), end_(next_ + text.size()) {}

  bool take(const char *token) {
    next_ += strspn(next_, " \n");
    bool found = strncmp(next_, token, strlen(token)) == 0;
    if (found) next_ += strlen(token);
    return found;
  }
  void expect(const char *token) { require(take(token), token); }
  bool at_end() { return take("") && next_ == end_; }

  size_t number() {
    take("");
    size_t digits = strspn(next_, "0123456789");
    require(digits == 1 || (digits > 1 && *next_ != '0'), "a malformed number");
    next_ += digits;
    return std::stoull(std::string(next_ - digits, digits));
  }

  // Escapes are checked, and left as they are.
  std::string string() {
    expect("\"");
    const char *start = next_;
    while (*next_ != '"') next_ += character_bytes();
    return {start, next_++};
  }

  template <typename T> std::vector<T> list(T (Reader::*item)()) {
    std::vector<T> items;
    expect("[");
    do items.push_back((this->*item)());
    while (take(","));
    expect("]");
    return items;
  }

private:
  size_t character_bytes() const {
    auto lead = static_cast<unsigned char>(*next_);
    require(lead >= ' ', "a control character in a string");
    if (lead == '\\') {
      require(next_[1] == 'u' && strspn(next_ + 2, "0123456789abcdef") >= 4, "a bad escape");
      return 6;
    }
    if (lead < 0x80) return 1;
    require(lead >= 0xC2 && lead <= 0xF4, "not UTF-8");
    size_t bytes = size_t{2} + (lead >= 0xE0) + (lead >= 0xF0);
    for (size_t i = 1; i < bytes; i++) require((next_[i] & 0xC0) == 0x80, "not UTF-8");
    return bytes;
  }

  const char *next_;
  const char *end_;
};

void check_all_retained(const std::vector<Snapshot::Vertex> &nodes) {
  std::vector<size_t> queue{0};
  std::vector<bool> seen(nodes.size());
  for (size_t i = 0; i < queue.size(); i++) {
    for (const Snapshot::Edge &edge : nodes[queue[i]].edges) {
      if (edge.type == "weak" || seen[edge.to]) continue;
      seen[edge.to] = true;
      queue.push_back(edge.to);
    }
  }
  require(queue.size() == nodes.size(), "a node that the root does not retain");
}

} // namespace

Snapshot::Snapshot(const std::string &text) {
  Reader in(text);
  in.expect(R"({"snapshot":{"meta":{"node_fields":["type","name","id","self_size","edge_count"],)");
  in.expect(R"("node_types":[)");
  auto node_types = in.list(&Reader::string);
  in.expect(R"(,"string","number","number","number"],)");
  in.expect(R"("edge_fields":["type","name_or_index","to_node"],"edge_types":[)");
  auto edge_types = in.list(&Reader::string);
  in.expect(R"(,"string_or_number","node"]},"node_count":)");
  size_t node_count = in.number();
  in.expect(R"(,"edge_count":)");
  size_t edge_count = in.number();
  in.expect(R"(,"trace_function_count":0},)");
  in.expect(R"("nodes":)");
  auto node_fields = in.list(&Reader::number);
  in.expect(",");
  in.expect(R"("edges":)");
  auto edge_fields = in.list(&Reader::number);
  in.expect(",");
  in.expect(R"("strings":)");
  auto strings = in.list(&Reader::string);
  in.expect("}");
  require(in.at_end(), "text after the end");
  require(node_fields.size() == 5 * node_count, "a wrong node_count");
  require(edge_fields.size() == 3 * edge_count, "a wrong edge_count");

  std::set<size_t> ids;
  size_t edge = 0;
  for (size_t at = 0; at < node_fields.size(); at += 5) {
    require(ids.insert(node_fields[at + 2]).second, "an id that is used twice");
    Vertex node{
        node_types.at(node_fields[at]), strings.at(node_fields[at + 1]), node_fields[at + 3], {}};
    for (size_t i = 0; i < node_fields[at + 4]; i++, edge += 3) {
      const std::string &type = edge_types.at(edge_fields.at(edge));
      size_t name = edge_fields[edge + 1];
      size_t to = edge_fields[edge + 2];
      require(to % 5 == 0 && to < node_fields.size(), "an edge to no node");
      node.edges.push_back(
          {type, type == "element" ? std::to_string(name) : strings.at(name), to / 5});
    }
    nodes.push_back(std::move(node));
  }
  require(edge == edge_fields.size(), "edges of no node");
  check_all_retained(nodes);
}

std::vector<std::string> Snapshot::retainers(const std::string &name) const {
  std::vector<std::string> found;
  for (const Vertex &node : nodes)
    for (const Edge &edge : node.edges)
      if (nodes[edge.to].name == name)
        found.push_back(node.name + " " + edge.type + " " + edge.name);
  std::sort(found.begin(), found.end());
  return found;
}

size_t Snapshot::count(const std::string &name) const {
  size_t total = 0;
  for (const Vertex &node : nodes) total += node.name == name;
  return total;
}

InspectTest::InspectTest()
    : file(testing::TempDir() + "scav-inspect-" + std::to_string(getpid()) + ".heapsnapshot") {}

InspectTest::~InspectTest() { unlink(file.c_str()); }

InspectTest::Path InspectTest::path_to(const void *object) const {
  scav_error error{};
  Path path(scav_path_find(thread, object, &error), scav_path_free);
  require(path != nullptr, error.message);
  return path;
}

InspectTest::Histogram InspectTest::histogram(scav_selection selection) const {
  scav_error error{};
  Histogram taken(scav_histogram_take(thread, selection, &error), scav_histogram_free);
  require(taken != nullptr, error.message);
  return taken;
}

std::vector<void *> InspectTest::walk(scav_selection selection) const {
  std::vector<void *> objects;
  scav_error error{};
  auto add = [](void *object, void *list) {
    static_cast<std::vector<void *> *>(list)->push_back(object);
    return true;
  };
  require(scav_walk_heap(thread, selection, add, &objects, &error), error.message);
  return objects;
}

Snapshot InspectTest::snapshot() const {
  scav_error error{};
  require(scav_snapshot_write(thread, file.c_str(), &error), error.message);
  return Snapshot(written());
}

std::string InspectTest::story_of(const void *object) const {
  scav_error error{};
  require(scav_path_write(path_to(object).get(), file.c_str(), &error), error.message);
  std::string text = written();
  for (size_t at = 0; (at = text.find(" 0x", at)) != std::string::npos;)
    text.erase(at, text.find_first_of(")\n", at) - at);
  return text;
}

std::string InspectTest::written() const {
  std::ifstream in(file);
  std::string text;
  std::getline(in, text, '\0');
  require(in.eof(), "no file, or one with a zero byte");
  return text;
}

Node *InspectTest::make_named(const char *name) const {
  scav_type_spec spec = node_spec();
  spec.name = name;
  return static_cast<Node *>(scav_alloc(thread, register_type(spec)));
}
