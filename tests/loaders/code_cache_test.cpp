// scav/code.h: real machine code, run after the objects that it refers to have moved.
#include "tests/loaders/loader_fixture.h"
#include "tests/support/process.h"

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace {

using testing::HasSubstr;

// A function that returns the 64-bit constant at `constant_offset`, which is not 8-byte aligned.
#if defined(__x86_64__)
constexpr size_t constant_offset = 2;
// movabs rax, constant; ret
constexpr uint8_t function_template[] = {0x48, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0xc3};
#elif defined(__aarch64__)
constexpr size_t constant_offset = 12;
// nop; ldr x0, .+8; ret; constant
constexpr uint32_t function_template[] = {0xd503201f, 0x58000040, 0xd65f03c0, 0, 0};
#endif
constexpr size_t function_bytes = 32;

enum class Mapping { writable, aliased, write_protected };

// Pages of functions, mapped in one of the ways that JIT compilers use.
class CodeArea {
public:
  CodeArea(Mapping mapping, size_t functions)
      : mapping_(mapping), bytes_(functions * function_bytes) {
    int file = memfd_create("code", 0);
    if (ftruncate(file, static_cast<off_t>(bytes_)) != 0) throw std::runtime_error("no memory");
    int protection = PROT_READ | PROT_EXEC | (mapping == Mapping::writable ? PROT_WRITE : 0);
    running_ = static_cast<char *>(mmap(nullptr, bytes_, protection, MAP_SHARED, file, 0));
    writable_ =
        static_cast<char *>(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
    close(file);
  }
  CodeArea(const CodeArea &) = delete;
  CodeArea &operator=(const CodeArea &) = delete;
  ~CodeArea() {
    munmap(running_, bytes_);
    munmap(writable_, bytes_);
  }

  void write(size_t index, const void *object) {
    char *function = writable_ + index * function_bytes;
    std::memcpy(function, function_template, sizeof function_template);
    std::memcpy(function + constant_offset, &object, sizeof object);
    __builtin___clear_cache(start(index), start(index) + function_bytes);
  }

  scav_code *emit(scav_thread *thread, size_t index, const void *object) {
    write(index, object);
    scav_code_spec spec{};
    spec.start = start(index);
    spec.size = function_bytes;
    spec.reference_offsets = &constant_offset;
    spec.reference_count = 1;
    spec.write_protected = mapping_ == Mapping::write_protected;
    if (mapping_ == Mapping::aliased) spec.writable_start = writable_ + index * function_bytes;
    scav_error error{};
    scav_code *code = scav_code_register(thread, &spec, &error);
    if (code == nullptr) throw std::runtime_error(error.message);
    return code;
  }

  // The function has none of the metadata that clang's sanitizer looks for.
  __attribute__((no_sanitize("undefined"))) Node *run(size_t index) const {
    return reinterpret_cast<Node *(*)()>(start(index))();
  }

  // The kernel says so, by failing to read into it.
  bool is_writable() const {
    int pipe_ends[2] = {};
    if (pipe(pipe_ends) != 0 || ::write(pipe_ends[1], running_, 1) != 1)
      throw std::runtime_error("no pipe");
    bool written = read(pipe_ends[0], running_, 1) == 1;
    for (int end : pipe_ends) close(end);
    return written;
  }

private:
  char *start(size_t index) const { return running_ + index * function_bytes; }

  Mapping mapping_;
  size_t bytes_;
  char *running_;
  char *writable_;
};

uint64_t code_slots(const Event &event) { return event.roots[SCAV_ROOTS_CODE_CACHE].slots; }

using Code = BothKindsTest;
INSTANTIATE_FOR_BOTH_KINDS(Code);

TEST_P(Code, RunsAfterItsTargetsHaveGoneStraightToOld) {
  constexpr size_t count = 2000; // Enough that workers patch the same pages.
  for (Mapping mapping : {Mapping::writable, Mapping::aliased, Mapping::write_protected}) {
    open("workers=3,wake_all");
    CodeArea area(mapping, count);
    std::vector<scav_code *> code;
    for (size_t i = 0; i < count; i++) code.push_back(area.emit(thread, i, make_list(1 + i % 3)));
    EXPECT_EQ(space_of(area.run(0)), SCAV_YOUNG_SPACE);
    EXPECT_GE(code_slots(collect(GetParam())), count);
    for (size_t i = 0; i < count; i++) {
      ASSERT_EQ(space_of(area.run(i)), SCAV_OLD_SPACE);
      ASSERT_TRUE(is_list(area.run(i), 1 + i % 3));
    }
    EXPECT_EQ(collect(SCAV_YOUNG).roots[SCAV_ROOTS_CODE_CACHE].parts, 0U);

    for (size_t i = 0; i < count; i += 2) scav_code_unregister(thread, code[i]);
    EXPECT_GT(collect(SCAV_FULL, SCAV_MAXIMUM_COMPACTION).total(&scav_worker_figures::bytes_copied),
              0U);
    for (size_t i = 1; i < count; i += 2) ASSERT_TRUE(is_list(area.run(i), 1 + i % 3));
    EXPECT_EQ(area.is_writable(), mapping == Mapping::writable);
  }
}

TEST_P(Code, OnceUnregisteredKeepsNothingAndIsLeftAlone) {
  open();
  CodeArea area(Mapping::aliased, 1);
  Node *node = make_node(1);
  void *const &target = watch(node);
  scav_code_unregister(thread, area.emit(thread, 0, node));
  collect(GetParam());
  EXPECT_EQ(target, nullptr);
  EXPECT_EQ(area.run(0), node);
}

TEST_P(Code, StaysListedWhileItsTargetIsPinned) {
  open();
  CodeArea area(Mapping::write_protected, 1);
  Node *node = make_node(7);
  ASSERT_TRUE(scav_pin(thread, node));
  area.emit(thread, 0, node);
  collect(GetParam());
  EXPECT_EQ(code_slots(collect(SCAV_YOUNG)), 1U);
  EXPECT_EQ(area.run(0), node);

  scav_unpin(thread, node);
  collect(SCAV_YOUNG);
  EXPECT_EQ(space_of(area.run(0)), SCAV_OLD_SPACE);
  EXPECT_EQ(area.run(0)->value, 7);
  EXPECT_EQ(code_slots(collect(SCAV_YOUNG)), 0U);
}

TEST_P(Code, AgreesWithAStackThatHoldsItsTarget) {
  open("workers=1");
  CodeArea area(Mapping::aliased, 1);
  Node *node = make_node(7);
  Scope scope(thread, node);
  // An earlier task that traces at once, so that it keeps the target young.
  Node *copied_first = node;
  add_roots({},
            [&](scav_visitor *visitor, size_t) { scav_visit_slot_now(visitor, &copied_first); });
  area.emit(thread, 0, node);
  collect(GetParam());
  EXPECT_EQ(scav_is_young(thread, node), GetParam() == SCAV_YOUNG);
  for (int i = 0; i < 16; i++) {
    ASSERT_EQ(area.run(0), node);
    ASSERT_EQ(area.run(0)->value, 7);
    collect(SCAV_YOUNG);
  }
  EXPECT_EQ(code_slots(collect(SCAV_YOUNG)), 0U);
}

TEST_P(Code, MayBeChangedByTheVmWithABarrier) {
  for (unsigned flags : {0U, unsigned{SCAV_ALLOC_NON_MOVING}}) {
    open();
    CodeArea area(Mapping::aliased, 1);
    scav_code *code = area.emit(thread, 0, nullptr);
    EXPECT_EQ(code_slots(collect(SCAV_YOUNG)), 0U);
    void *const &target = watch(make_node(7, flags));
    area.write(0, target);
    EXPECT_DEATH(collect(GetParam()), "missed scav_code_barrier");
    scav_code_barrier(thread, code);
    collect(GetParam());
    tenure();
    EXPECT_EQ(area.run(0), target);
    EXPECT_EQ(area.run(0)->value, 7);
  }
}

using CodeRegistration = HeapTest;

TEST_F(CodeRegistration, OldReferencesAddNothingToAScavenge) {
  open("verify=false");
  constexpr size_t per_method = 100;
  Node *node = make_node(1);
  Scope scope(thread, node);
  collect(SCAV_FULL);
  std::vector<Node *> words(scaled(10'000'000), node);
  std::vector<size_t> offsets;
  for (size_t i = 0; i < per_method; i++) offsets.push_back(8 * i);
  scav_code_spec spec{};
  spec.size = 8 * per_method;
  spec.reference_offsets = offsets.data();
  spec.reference_count = per_method;
  for (size_t i = 0; i < words.size(); i += per_method) {
    spec.start = &words[i];
    ASSERT_NE(scav_code_register(thread, &spec, nullptr), nullptr);
  }
  EXPECT_EQ(collect(SCAV_YOUNG).roots[SCAV_ROOTS_CODE_CACHE].parts, 0U);
}

TEST_F(CodeRegistration, NamesWhatIsWrong) {
  open();
  char bytes[32] = {};
  auto refusal = [&](const std::vector<size_t> &offsets, void *start, void *alias = nullptr) {
    scav_code_spec spec{};
    spec.start = start;
    spec.size = sizeof bytes;
    spec.reference_offsets = offsets.data();
    spec.reference_count = offsets.size();
    spec.writable_start = alias;
    spec.write_protected = alias != nullptr;
    scav_error error{};
    return scav_code_register(thread, &spec, &error) != nullptr ? "" : std::string(error.message);
  };
  EXPECT_THAT(refusal({}, nullptr), HasSubstr("start is NULL"));
  EXPECT_THAT(refusal({25}, bytes), HasSubstr("offset 25 runs past its end"));
  EXPECT_THAT(refusal({SIZE_MAX}, bytes), HasSubstr("runs past its end"));
  EXPECT_THAT(refusal({10, 3}, bytes), HasSubstr("offset 10 overlaps another"));
  EXPECT_THAT(refusal({0, 1, 2, 3, 4}, bytes), HasSubstr("more reference offsets"));
  EXPECT_THAT(refusal({}, bytes, bytes), HasSubstr("not both"));
  EXPECT_EQ(refusal({24, 3, 11}, bytes), "");
  EXPECT_THAT(refusal({3}, bytes), HasSubstr("registered already"));
}

using UnloadedCode = LoaderTest;

TEST_F(UnloadedCode, ItsMemoryCanBeReusedFromTheCallback) {
  open();
  const size_t offset = 0;
  Node *word = nullptr;
  scav_code_spec spec{};
  spec.start = &word;
  spec.size = 8;
  spec.reference_offsets = &offset;
  spec.reference_count = 1;
  spec.loader = make_loader(make_node(0));
  ASSERT_NE(scav_code_register(thread, &spec, nullptr), nullptr);
  spec.loader = nullptr;
  scav_code *successor = nullptr;
  while_unloading = [&](scav_loader *) { successor = scav_code_register(thread, &spec, nullptr); };
  collect(SCAV_FULL);
  ASSERT_NE(successor, nullptr);
  word = make_list(3);
  scav_code_barrier(thread, successor);
  collect(SCAV_YOUNG);
  EXPECT_TRUE(is_list(word, 3));
  EXPECT_EQ(scav_code_register(thread, &spec, nullptr), nullptr);
}

} // namespace
