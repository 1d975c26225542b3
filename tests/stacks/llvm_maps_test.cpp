// scav/llvm.h, on sections and frames made by hand. shapes.c has those that LLVM makes.
#include "tests/support/seeded.h"
#include "tests/support/test_heap.h"

#include <cstring>

#ifdef __x86_64__
namespace {

using testing::HasSubstr;
using Bytes = std::vector<uint8_t>;

enum Kind : uint8_t { in_register = 1, direct, indirect, constant };
enum Register : uint16_t { rax = 0, rbx = 3, rbp = 6, rsp = 7 };

struct Location {
  uint8_t kind;
  uint16_t base;
  int32_t offset;
  uint16_t bytes = 8;
};
using Locations = std::vector<Location>;

constexpr uint64_t function = 0x10000;
constexpr Location zero{constant, rax, 0};
constexpr Location slot{indirect, rsp, 0};

// Where the fields of a table with one function are.
constexpr size_t version_at = 0, functions_at = 4, constants_at = 8, records_at = 12,
                 address_at = 16, own_records_at = 32;

void put(Bytes &bytes, uint64_t value, size_t width) {
  for (size_t i = 0; i < width; i++) bytes.push_back(static_cast<uint8_t>(value >> 8 * i));
}

// One function, whose calls return to 1, 2 and so on bytes after its start.
Bytes table_of(const std::vector<Locations> &records, uint64_t start = function) {
  Bytes bytes;
  for (size_t field : {size_t{3}, size_t{1}, size_t{0}, records.size()}) put(bytes, field, 4);
  for (uint64_t field : {start, uint64_t{24}, records.size()}) put(bytes, field, 8);
  uint64_t offset = 0;
  for (const Locations &locations : records) {
    put(bytes, 0, 8);
    put(bytes, ++offset | locations.size() << 48, 8);
    for (const Location &at : locations) {
      put(bytes, at.kind | uint64_t{at.bytes} << 16 | uint64_t{at.base} << 32, 8);
      put(bytes, static_cast<uint32_t>(at.offset), 4);
    }
    put(bytes, 0, bytes.size() % 8);
    put(bytes, 0, 8);
  }
  return bytes;
}

Locations statepoint(Locations pairs) {
  pairs.insert(pairs.begin(), 3, zero);
  return pairs;
}

class LlvmMaps : public HeapTest {
protected:
  void SetUp() override { open(); }

  // The message, or "" if the section is accepted. It is then removed again.
  std::string fault_in(const Bytes &section) {
    scav_llvm_maps *maps = scav_llvm_maps_add(thread, section.data(), section.size(), &error);
    const bool accepted = maps != nullptr;
    scav_llvm_maps_remove(thread, maps);
    return accepted ? "" : error.message;
  }

  void walk_from(const void *anchor) {
    const scav_stack_spec spec{[](scav_walk *walk, void *data) { scav_frames_llvm(walk, data); },
                               const_cast<void *>(anchor), SCAV_RESCAN_ABOVE_WATERMARK};
    scav_stack_configure(thread, scav_stack_current(thread), &spec);
  }

  const Bytes good = table_of({statepoint({slot, slot}), statepoint({})});
  scav_error error{};
};

TEST_F(LlvmMaps, WhatTheWalkCannotReachIsRefused) {
  const std::pair<Locations, const char *> cases[] = {
      {{}, "not that of a statepoint"},
      {{zero, zero, slot}, "not that of a statepoint"},
      {{zero, zero, {constant, rax, 1}}, "too few deopt"},
      {{zero, zero, {constant, rax, -1}}, "too few deopt"},
      {statepoint({slot}), "pairs"},
      {statepoint({slot, {in_register, rbx, 0}}), "in a register"},
      {statepoint({{direct, rsp, 0}, slot}), "alloca"},
      {statepoint({slot, {9, rsp, 0}}), "unknown kind"},
      {statepoint({slot, {indirect, rbx, 0}}), "relative to RBX"},
      {statepoint({slot, {indirect, rax, 0}}), "neither RSP nor RBP"},
      {statepoint({slot, {indirect, rsp, 4}}), "aligned 64-bit word"},
      {statepoint({slot, {indirect, rsp, 0, 4}}), "aligned 64-bit word"},
      {statepoint({slot, {indirect, rsp, -8}}), "outside its frame"},
      {statepoint({slot, {indirect, rbp, INT32_MAX - 7}}), "outside its frame"},
      {statepoint({slot, {indirect, rsp, 0, 16}}), "differs in length"}};
  for (const auto &[locations, message] : cases) {
    EXPECT_THAT(fault_in(table_of({locations})), HasSubstr(message));
    EXPECT_THAT(error.message, HasSubstr("at byte 40"));
    EXPECT_EQ(error.status, SCAV_INVALID_ARGUMENT);
  }
  EXPECT_EQ(fault_in(table_of({statepoint({zero, zero, slot, zero, zero, slot})})), "");
}

TEST_F(LlvmMaps, DamagedHeadersAreRefused) {
  auto with = [&](size_t at, uint64_t value, size_t width) {
    Bytes section = good;
    std::memcpy(&section[at], &value, width);
    return fault_in(section);
  };
  EXPECT_THAT(with(version_at, 2, 1), HasSubstr("version is not 3"));
  EXPECT_THAT(with(functions_at, UINT32_MAX, 4), HasSubstr("cut short"));
  EXPECT_THAT(with(constants_at, UINT32_MAX, 4), HasSubstr("cut short"));
  EXPECT_THAT(with(records_at, UINT32_MAX, 4), HasSubstr("records of no function"));
  EXPECT_THAT(with(own_records_at, UINT64_MAX, 8), HasSubstr("more records than the table"));
  EXPECT_THAT(with(address_at, 0, 8), HasSubstr("not relocated"));
  EXPECT_THAT(with(address_at, UINT64_MAX, 8), HasSubstr("past the end of memory"));
  EXPECT_THAT(fault_in({}), HasSubstr("empty"));
  for (auto end = good.begin() + 1; end != good.end(); ++end)
    EXPECT_THAT(fault_in(Bytes(good.begin(), end)), HasSubstr("cut short"));
}

TEST_F(LlvmMaps, RandomDamageIsAcceptedOrExplainedAndLeavesNothingBehind) {
  Seeded random(1);
  size_t refused = 0;
  for (int trial = 0; trial < 20'000; trial++) {
    Bytes section = good;
    for (size_t left = 1 + random.below(4); left > 0; left--)
      section[random.below(section.size())] = static_cast<uint8_t>(random.size(8));
    const std::string fault = fault_in(section);
    if (fault.empty()) continue;
    refused++;
    ASSERT_THAT(fault, HasSubstr("LLVM stack maps"));
  }
  EXPECT_GT(refused, 5000U);
  EXPECT_EQ(fault_in(good), "");
}

TEST_F(LlvmMaps, LimitsAreEnforced) {
  const Location wide{indirect, rsp, 0, 4096 * 8};
  const Locations at_limit = statepoint(Locations(32, wide));
  EXPECT_EQ(fault_in(table_of({at_limit})), "");
  EXPECT_THAT(fault_in(table_of({statepoint(Locations(34, wide))})), HasSubstr("65,536 slots"));
  EXPECT_THAT(fault_in(table_of({at_limit, at_limit})), HasSubstr("more slots than it has bytes"));
  EXPECT_EQ(scav_llvm_maps_add(thread, good.data(), SCAV_LLVM_SECTION_BYTES + 1, &error), nullptr);
  EXPECT_THAT(error.message, HasSubstr("over 1 GiB"));
  EXPECT_EQ(error.status, SCAV_LIMIT_REACHED);
}

TEST_F(LlvmMaps, ACallSiteHasOneMapAndAFailureAddsNothing) {
  scav_llvm_maps *first = scav_llvm_maps_add(thread, good.data(), good.size(), nullptr);
  const Bytes other = table_of({statepoint({})}, 2 * function);
  Bytes both = other;
  both.insert(both.end(), good.begin(), good.end());
  EXPECT_THAT(fault_in(both), HasSubstr("has a map already"));
  EXPECT_EQ(fault_in(other), "");
  scav_llvm_maps_remove(thread, first);
  EXPECT_EQ(fault_in(both), "");
}

TEST_F(LlvmMaps, TheWalkStopsAtTheWatermarkAndNamesMisuse) {
  ASSERT_NE(scav_llvm_maps_add(thread, good.data(), good.size(), nullptr), nullptr);
  struct Frame {
    const Frame *caller;
    uint64_t return_address;
    Node *callers_slot;
  };
  std::vector<Frame> frames(11);
  for (size_t i = 0; i < 10; i++) frames[i] = {&frames[i + 1], function + 1, make_node(1)};
  walk_from(frames.data());
  EXPECT_EQ(collect(SCAV_YOUNG).survived_bytes, 10 * node_bytes);
  tenure();
  EXPECT_EQ(collect(SCAV_YOUNG).roots[SCAV_ROOTS_THREADS].slots, 1U);
  frames[0].caller = nullptr;
  EXPECT_DEATH(collect(SCAV_YOUNG), "keeps no frame pointer");
  walk_from(&frames[10]);
  EXPECT_DEATH(collect(SCAV_YOUNG), "no stack map for the call");
}

} // namespace
#endif
