// scav/jit.h: machine code emitted from the descriptor alone, and stopping the world.
#include "tests/support/test_heap.h"

#include <atomic>
#include <cstring>
#include <sys/mman.h>
#include <thread>

namespace {

using Jit = HeapTest;

#ifdef __x86_64__
// One function. The thread is in rdi, and further arguments in rsi and rdx.
class Code {
public:
  Code() = default;
  Code(const Code &) = delete;
  Code &operator=(const Code &) = delete;
  ~Code() { munmap(page_, page_bytes); }

  void emit(std::initializer_list<uint8_t> opcode, uint64_t operand = 0, size_t width = 0) {
    for (uint8_t byte : opcode) page_[size_++] = byte;
    std::memcpy(page_ + size_, &operand, width);
    size_ += width;
  }
  void load_rcx(uint64_t value) { emit({0x48, 0xb9}, value, 8); }

  template <typename Function> Function *finish() {
    emit({0xc3}); // ret
    if (mprotect(page_, page_bytes, PROT_READ | PROT_EXEC) != 0)
      throw std::runtime_error("the code cannot be made executable");
    return reinterpret_cast<Function *>(page_);
  }

private:
  static constexpr size_t page_bytes = 4 * KiB;
  uint8_t *page_ = static_cast<uint8_t *>(
      mmap(nullptr, page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  size_t size_ = 0;
};

// The function gives NULL where compiled code would call the slow path.
auto *emit_allocation(Code &code, const scav_jit_descriptor &jit, scav_jit_allocation plan) {
  code.emit({0x48, 0x8b, 0x87}, jit.top_offset, 4); // mov rax, [rdi + top]
  code.emit({0x48, 0x8d, 0x90}, plan.bytes, 4);     // lea rdx, [rax + bytes]
  code.emit({0x48, 0x3b, 0x97}, jit.end_offset, 4); // cmp rdx, [rdi + end]
  code.emit({0x76, 3, 0x31, 0xc0, 0xc3});           // jbe on; xor eax, eax; ret
  code.emit({0x48, 0x89, 0x97}, jit.top_offset, 4); // mov [rdi + top], rdx
  if (plan.object_offset > jit.header_bytes) {
    code.load_rcx(plan.size_word);
    code.emit({0x48, 0x89, 0x08}); // mov [rax], rcx
  }
  code.emit({0x48, 0x05}, plan.object_offset, 4); // add rax, offset
  code.load_rcx(plan.header);
  code.emit({0x48, 0x89, 0x48}, 0 - jit.header_bytes, 1); // mov [rax - 8], rcx
  return code.finish<void *(scav_thread *)>();
}

void return_unless_rax_is_in(Code &code, uintptr_t start, uintptr_t size) {
  code.load_rcx(start);
  code.emit({0x48, 0x29, 0xc8}); // sub rax, rcx
  code.load_rcx(size);
  code.emit({0x48, 0x39, 0xc8, 0x72, 1, 0xc3}); // cmp rax, rcx; jb on; ret
}

void mark(Code &code, uint32_t table_offset, uint32_t shift, uint32_t dirty) {
  code.emit({0x48, 0x89, 0xf0, 0x48, 0xc1, 0xe8}, shift, 1); // mov rax, rsi; shr rax, shift
  code.emit({0x48, 0x03, 0x87}, table_offset, 4);            // add rax, [rdi + table]
  code.emit({0xc6, 0x00}, dirty, 1);                         // mov byte [rax], dirty
}

auto *emit_store(Code &code, const scav_jit_descriptor &jit) {
  code.emit({0x48, 0x89, 0x16, 0x48, 0x89, 0xf0}); // mov [rsi], rdx; mov rax, rsi
  return_unless_rax_is_in(code, jit.carded_start, jit.carded_size);
  code.load_rcx(jit.address_mask);
  code.emit({0x48, 0x89, 0xd0, 0x48, 0x21, 0xc8}); // mov rax, rdx; and rax, rcx
  return_unless_rax_is_in(code, jit.target_start, jit.target_size);
  mark(code, jit.cards_offset, jit.card_shift, jit.dirty_card);
  mark(code, jit.card_summary_offset, jit.card_summary_shift, jit.dirty_card);
  return code.finish<void(scav_thread *, void *, scav_value)>();
}

TEST_F(Jit, EmittedAllocationAndBarrierWorkAcrossCollections) {
  const scav_encoding boxed{SCAV_NAN_BOXED, 0, 48, 0xfffc, 0xfffc, 0};
  const std::tuple<const char *, scav_encoding, scav_value> heaps[] = {
      {"young_size=1m", {}, 0},
      {"young_size=1m", boxed, scav_value{0xfffc} << 48},
      {"full_only,limit=16m", {}, 0}};
  for (const auto &[options, encoding, tag] : heaps) {
    open(options, encoding);
    const scav_jit_descriptor jit = scav_jit_describe(thread);
    Code code[3];
    auto *new_node = emit_allocation(code[0], jit, scav_jit_describe_allocation(node_type, 0));
    auto *new_bytes = emit_allocation(code[1], jit, scav_jit_describe_allocation(bytes_type, 201));
    auto *store = emit_store(code[2], jit);
    constexpr long length = 1000;
    auto *table = reinterpret_cast<scav_value *>(make_array(length));
    scav_scope scope = SCAV_POINTER_ROOTS(thread, table);
    collect(SCAV_FULL);
    long slow = 0;
    long count = 0;
    for (; events.size() < 4 || count % length != 0; count++) {
      void *bytes = new_bytes(thread);
      if (bytes == nullptr) bytes = (slow++, make_bytes(201));
      ASSERT_EQ(scav_length(bytes), 201U);
      auto *node = static_cast<Node *>(new_node(thread));
      if (node == nullptr) node = (slow++, make_node(0));
      node->value += count;
      store(thread, &table[count % length], value_of(node) + tag);
    }
    EXPECT_LT(slow, count / 10);
    collect(SCAV_YOUNG);
    for (long i = 0; i < length; i++)
      ASSERT_EQ(reinterpret_cast<Node *>(table[i] - tag)->value, count - length + i);
    scav_scope_leave(thread, scope);
  }
}

TEST_F(Jit, AnEmittedPollSeesAStop) {
  open();
  Code code;
  code.emit({0x83, 0xbf}, scav_jit_describe(thread).poll_offset, 4); // cmp dword [rdi + poll],
  code.emit({0, 0x74, 0xf7});                                        // 0; je back
  auto *spin_until_stop = code.finish<void(scav_thread *)>();
  std::atomic<bool> spinning = false;
  run_mutators(2, [&](scav_thread *self, size_t index) {
    if (index == 0) {
      spinning = true;
      spin_until_stop(self);
      EXPECT_TRUE(scav_stop_pending(self));
      scav_safepoint(self);
    } else {
      while (!spinning) std::this_thread::yield();
      scav_collect(self, SCAV_YOUNG);
    }
  });
  EXPECT_EQ(events.size(), 1U);
}
#endif

TEST_F(Jit, AllocationsAreDescribedAsTheHeapMakesThem) {
  open();
  const scav_jit_descriptor jit = scav_jit_describe(thread);
  for (size_t length : {0U, 1U, 9U, 1000U}) {
    for (scav_type type : {bytes_type, array_type}) {
      const scav_jit_allocation plan = scav_jit_describe_allocation(type, length);
      const auto *object = static_cast<scav_value *>(scav_alloc_array(thread, type, length));
      EXPECT_EQ(plan.bytes, scav_size_of(thread, object));
      EXPECT_EQ(plan.size_word, object[-2]);
      EXPECT_EQ(plan.size_word, length << jit.length_shift | jit.size_word_tag);
      EXPECT_EQ(plan.header >> jit.type_shift, scav_type_of(object));
    }
  }
  EXPECT_EQ(scav_jit_describe_allocation(bytes_type, MiB).bytes, 0U);
  EXPECT_EQ(scav_jit_describe_allocation(node_type, 1).bytes, 0U);
  EXPECT_EQ(scav_jit_describe_allocation(scav_type{}, 0).bytes, 0U);
}

TEST_F(Jit, NoOtherThreadRunsWhileTheWorldIsStopped) {
  open("young_size=1m");
  struct Shared {
    std::atomic<int> running{0};
    size_t stops = 0;
    scav_type type{};
  } shared;
  shared.type = node_type;
  auto inspect = [](scav_thread *self, void *data) {
    auto *seen = static_cast<Shared *>(data);
    seen->stops++;
    std::this_thread::yield();
    EXPECT_EQ(seen->running, 0);
    EXPECT_NE(scav_alloc(self, seen->type), nullptr);
    EXPECT_FALSE(scav_collect(self, SCAV_YOUNG));
    EXPECT_FALSE(scav_stop_world(self, nullptr, nullptr));
  };
  run_mutators(4, [&](scav_thread *self, size_t) {
    for (int step = 1; step <= 20'000; step++) {
      scav_alloc(self, node_type);
      shared.running++;
      if (step % 100 == 0) std::this_thread::yield();
      shared.running--;
      if (step % 400 == 0) scav_stop_world(self, inspect, &shared);
    }
  });
  EXPECT_EQ(shared.stops, 200U);
  EXPECT_FALSE(events.empty());
}

TEST_F(Jit, AThreadThatSleepsThroughAStopLeavesTheHeapWalkable) {
  open();
  Node *list = make_list(10);
  Scope scope(thread, list);
  run_mutators(1, [](scav_thread *self, size_t) {
    scav_stop_world(
        self, [](scav_thread *, void *) {}, nullptr);
    scav_collect(self, SCAV_YOUNG);
  });
  EXPECT_EQ(make_list(10)->value, 9);
  collect(SCAV_YOUNG);
  EXPECT_TRUE(is_list(list, 10));
}

} // namespace
