#include "tests/support/test_heap.h"

#include <stdexcept>
#include <thread>

namespace {

template <typename T> T *allocated(void *object) {
  if (object == nullptr) throw std::runtime_error("the heap is full");
  return static_cast<T *>(object);
}

void record_event(const scav_event *event, void *events) {
  static_cast<std::deque<Event> *>(events)->emplace_back(*event);
}

} // namespace

Event::Event(const scav_event &event)
    : scav_event(event), reason_text(event.reason),
      per_worker(event.workers, event.workers + event.worker_count) {
  reason = nullptr;
  workers = nullptr;
}

uint64_t Event::total(uint64_t scav_worker_figures::*figure) const {
  uint64_t sum = 0;
  for (const scav_worker_figures &worker : per_worker) sum += worker.*figure;
  return sum;
}

TestHeap::~TestHeap() { close(); }

void TestHeap::open(const std::string &options, const scav_encoding &encoding) {
  close();
  scav_options parsed{};
  parsed.limit = 256 * MiB;
  parsed.verify = true;
  parsed.encoding = encoding;
  scav_error error{};
  if (scav_options_parse(&parsed, options.c_str(), &error))
    heap = scav_heap_create(&parsed, &error);
  if (heap == nullptr) throw std::runtime_error(error.message);

  thread = allocated<scav_thread>(scav_attach(heap));
  node_type = SCAV_STRUCT_TYPE(heap, Node, next, other);
  array_type = scav_reference_array_type(heap, "array");
  bytes_type = scav_raw_array_type(heap, "bytes", 1);
  scav_hooks hooks{};
  hooks.on_collection = record_event;
  hooks.data = &events;
  scav_set_hooks(heap, &hooks);
}

void TestHeap::close() {
  if (heap != nullptr) scav_heap_destroy(heap);
  heap = nullptr;
  thread = nullptr;
  events.clear();
  root_scans_.clear();
  watched_.clear();
}

scav_type TestHeap::register_type(const scav_type_spec &spec) const {
  scav_error error{};
  scav_type type = scav_type_register(heap, &spec, &error);
  if (!scav_type_is_valid(type)) throw std::runtime_error(error.message);
  return type;
}

scav_root_registration *TestHeap::add_roots(scav_root_callback callback, RootScan scan) {
  if (callback.name == nullptr) callback.name = "test roots";
  callback.data = &root_scans_.emplace_back(std::move(scan));
  callback.scan = [](scav_visitor *visitor, void *data, size_t part) {
    (*static_cast<RootScan *>(data))(visitor, part);
  };
  scav_error error{};
  scav_root_registration *registration = scav_root_callback_add(thread, &callback, &error);
  if (registration == nullptr) throw std::runtime_error(error.message);
  return registration;
}

void *const &TestHeap::watch(void *object) {
  if (watched_.empty()) {
    scav_root_callback callback{};
    callback.name = "watched objects";
    callback.kind = SCAV_ROOTS_JVMTI;
    callback.weak = true;
    add_roots(callback, [this](scav_visitor *visitor, size_t) {
      for (void *&slot : watched_) slot = scav_visit_pointer(visitor, slot, nullptr);
    });
  }
  return watched_.emplace_back(object);
}

Node *TestHeap::make_node(long value, unsigned flags) const {
  Node *node = allocated<Node>(flags == 0 ? scav_alloc(thread, node_type)
                                          : scav_alloc_with(thread, node_type, 0, flags));
  node->value = value;
  return node;
}

Node **TestHeap::make_array(size_t length, unsigned flags) const {
  return allocated<Node *>(scav_alloc_with(thread, array_type, length, flags));
}

unsigned char *TestHeap::make_bytes(size_t length, unsigned flags) const {
  return allocated<unsigned char>(scav_alloc_with(thread, bytes_type, length, flags));
}

Node *TestHeap::make_list(size_t length) const {
  Node *list = nullptr;
  Scope scope(thread, list);
  for (size_t i = 0; i < length; i++) {
    Node *node = make_node(static_cast<long>(i));
    node->next = list;
    list = node;
  }
  return list;
}

Node *TestHeap::make_tree(unsigned depth) const {
  if (depth == 0) return nullptr;
  Node *left = make_tree(depth - 1);
  Node *right = nullptr;
  Scope scope(thread, left, right);
  right = make_tree(depth - 1);
  Node *node = make_node(depth);
  node->next = left;
  node->other = right;
  return node;
}

void TestHeap::make_garbage(size_t bytes) const {
  for (size_t made = 0; made < bytes; made += node_bytes) make_node(-1);
}

const Event &TestHeap::collect(scav_collection_kind kind, unsigned flags) {
  if (!scav_collect_with(thread, kind, flags, nullptr) || events.empty())
    throw std::runtime_error("no collection was reported");
  return events.back();
}

void TestHeap::tenure() {
  constexpr int ages = 16;
  for (int i = 0; i < ages; i++) collect(SCAV_YOUNG);
}

void TestHeap::run_mutators(size_t count,
                            const std::function<void(scav_thread *, size_t)> &body) const {
  scav_blocking_enter(thread);
  std::vector<std::thread> mutators;
  mutators.reserve(count);
  for (size_t index = 0; index < count; index++)
    mutators.emplace_back([&, index] {
      auto *attached = allocated<scav_thread>(scav_attach(heap));
      body(attached, index);
      scav_detach(attached);
    });
  for (std::thread &mutator : mutators) mutator.join();
  scav_blocking_leave(thread);
}

std::string kind_name(const testing::TestParamInfo<scav_collection_kind> &info) {
  return info.param == SCAV_YOUNG ? "Young" : "Full";
}

testing::AssertionResult is_list(const Node *list, size_t length) {
  for (; list != nullptr && length > 0; list = list->next)
    if (list->value != static_cast<long>(--length))
      return testing::AssertionFailure() << "node " << length << " holds " << list->value;
  if (list != nullptr) return testing::AssertionFailure() << "the list is too long";
  if (length != 0) return testing::AssertionFailure() << length << " nodes are missing";
  return testing::AssertionSuccess();
}

testing::AssertionResult is_tree(const Node *tree, unsigned depth) {
  if (depth == 0 && tree == nullptr) return testing::AssertionSuccess();
  if (tree == nullptr || tree->value != depth)
    return testing::AssertionFailure() << "a node of height " << depth << " is wrong";
  testing::AssertionResult left = is_tree(tree->next, depth - 1);
  return left ? is_tree(tree->other, depth - 1) : left;
}
