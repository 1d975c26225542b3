// A C++ program whose out-of-memory hook throws through the library's frames.
#include <scav/scav.hpp>

#include <cstdio>

namespace {

struct pair {
  pair *next;
  long value;
};

struct heap_is_full {};

[[noreturn]] void fill(scav_thread *thread, const scav::type<pair> &pairs) {
  pair *list = nullptr;
  scav::scope roots(thread, list);
  for (;;) {
    pair *head = pairs.make(thread);
    scav::store(thread, head, &pair::next, list);
    list = head;
  }
}

bool recovers() {
  scav_options options{};
  options.limit = 16 << 20;
  scav::heap heap(options);
  scav_hooks hooks{};
  hooks.on_out_of_memory = [](scav_thread *, size_t, void *) { throw heap_is_full(); };
  scav_set_hooks(heap, &hooks);
  scav::attachment thread(heap);
  scav::type<pair> pairs(heap, "pair", &pair::next);
  scav::handle<pair *> kept(thread, pairs.make(thread));
  kept->value = 42;
  try {
    fill(thread, pairs);
  } catch (const heap_is_full &) {
    scav_collect_with(thread, SCAV_FULL, SCAV_MAXIMUM_COMPACTION, nullptr);
  }
  return kept->value == 42 && scav_heap_usage(heap).used < options.limit / 8;
}

} // namespace

int main() try { return recovers() ? 0 : 1; } catch (const std::exception &error) {
  std::puts(error.what());
  return 1;
}
