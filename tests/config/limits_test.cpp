// What a heap makes of its options, given the environment, the cgroup and the resource limits.
#include "tests/config/surroundings.h"
#include "tests/shim/config_shim.h"
#include "tests/support/process.h"
#include "tests/support/test_heap.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>

namespace {

using testing::AllOf;
using testing::HasSubstr;

class Cgroup : public testing::Test, public MockRoot {
protected:
  size_t memory() const { return cgroup_memory_limit(path()); }
  size_t cpus() const { return cgroup_cpu_limit(path()); }

  // A hybrid system, whose mounts show `subtree` of each hierarchy.
  void join_v1(const std::string &group, const std::string &subtree) const {
    write("proc/self/cgroup",
          "0::/other\n5:cpuset:/other\n4:memory:" + group + "\n3:cpuacct,cpu:" + group);
    write("proc/self/mountinfo", "30 20 0:26 / /unified rw - cgroup2 cgroup2 rw\n"
                                 "31 20 0:27 / /cpuset rw - cgroup cgroup rw,cpuset\n"
                                 "32 20 0:28 " +
                                     subtree +
                                     " /cpu rw shared:9 - cgroup cgroup rw,cpuacct,cpu\n"
                                     "33 20 0:29 " +
                                     subtree + " /my\\040memory rw - cgroup cgroup rw,memory");
  }
};

TEST_F(Cgroup, NoFilesMeanNoLimits) {
  EXPECT_EQ(memory(), NO_LIMIT);
  EXPECT_EQ(cpus(), NO_LIMIT);
}

TEST_F(Cgroup, V2TakesTheLowestOfAllAncestors) {
  join_v2("/a/b:c");
  write("cg/a/b:c/memory.max", "max");
  write("cg/a/b:c/cpu.max", "max 100000");
  write("memory.max", "1"); // Above the mount.
  EXPECT_EQ(memory(), NO_LIMIT);
  EXPECT_EQ(cpus(), NO_LIMIT);

  write("cg/a/b:c/memory.max", "9000");
  write("cg/a/b:c/cpu.max", "400000 100000");
  EXPECT_EQ(memory(), 9000U);
  EXPECT_EQ(cpus(), 4U);

  write("cg/a/memory.max", "8000");
  write("cg/cpu.max", "125000 50000");
  EXPECT_EQ(memory(), 8000U);
  EXPECT_EQ(cpus(), 3U);

  write("cg/memory.high", "7000");
  EXPECT_EQ(memory(), 7000U);
}

TEST_F(Cgroup, V2InANamespaceIsAtTheMount) {
  join_v2("/");
  write("cg/memory.max", "9000");
  write("cg/cpu.max", "1000 100000");
  EXPECT_EQ(memory(), 9000U);
  EXPECT_EQ(cpus(), 1U);

  join_v2("/../elsewhere");
  EXPECT_EQ(memory(), NO_LIMIT);
}

TEST_F(Cgroup, V1TakesTheLowestOfAllAncestors) {
  join_v1("/a/b", "/");
  write("my memory/a/b/memory.limit_in_bytes", "9223372036854771712");
  write("cpu/a/b/cpu.cfs_quota_us", "-1");
  write("cpu/a/b/cpu.cfs_period_us", "100000");
  EXPECT_EQ(memory(), NO_LIMIT);
  EXPECT_EQ(cpus(), NO_LIMIT);

  write("my memory/a/memory.limit_in_bytes", "8000");
  write("cpu/a/cpu.cfs_quota_us", "150000");
  write("cpu/a/cpu.cfs_period_us", "100000");
  EXPECT_EQ(memory(), 8000U);
  EXPECT_EQ(cpus(), 2U);
}

TEST_F(Cgroup, V1InAContainerSeesOnlyItsSubtree) {
  join_v1("/docker/abc/job", "/docker/abc");
  write("my memory/memory.limit_in_bytes", "9000");
  EXPECT_EQ(memory(), 9000U);
  write("my memory/job/memory.limit_in_bytes", "8000");
  EXPECT_EQ(memory(), 8000U);
  write("my memory/job/memory.stat", "cache 1\nhierarchical_memory_limit 7000\nrss 2");
  EXPECT_EQ(memory(), 7000U);

  join_v1("/docker/abcdef", "/docker/abc");
  EXPECT_EQ(memory(), NO_LIMIT);
}

TEST_F(Cgroup, DamagedFilesMeanNoLimits) {
  for (const char *text : {"", "junk", "-5 -5", " - cgroup2 ", "99999999999999999999999 0"}) {
    for (const char *file : {"proc/self/cgroup", "proc/self/mountinfo", "cg/memory.max"}) {
      join_v2("/");
      write("cg/memory.max", "9000");
      write("cg/cpu.max", text);
      write(file, text);
      EXPECT_EQ(memory(), NO_LIMIT) << file << ": " << text;
      EXPECT_EQ(cpus(), NO_LIMIT) << file << ": " << text;
    }
  }
  join_v2("/" + std::string(5000, 'a'));
  EXPECT_EQ(memory(), NO_LIMIT);
}

class Resolve : public testing::Test, public MockRoot {
protected:
  void limit_memory(size_t bytes) const {
    join_v2("/");
    write("cg/memory.max", std::to_string(bytes));
  }

  scav_options resolved() const {
    scav_options options;
    scav_error error{};
    EXPECT_TRUE(options_resolve_under(path(), &options, &given, &error)) << error.message;
    return options;
  }

  std::string refusal(scav_status status = SCAV_INVALID_ARGUMENT) const {
    scav_options options;
    scav_error error{};
    EXPECT_FALSE(options_resolve_under(path(), &options, &given, &error));
    EXPECT_EQ(error.status, status);
    return error.message;
  }

  scav_options given{};
};

TEST_F(Resolve, NullMeansTheDefaults) {
  scav_options options;
  ASSERT_TRUE(options_resolve_under(path(), &options, nullptr, nullptr));
  size_t total_kib = 0;
  std::string label;
  std::ifstream("/proc/meminfo") >> label >> total_kib;
  EXPECT_EQ(options.limit / MiB, std::min(total_kib * KiB / 2, 1024 * GiB) / MiB);
  EXPECT_EQ(options.max_age, 6U);
  EXPECT_EQ(options.max_types, 1U << 20);
  EXPECT_EQ(options.workers, 0U);
  EXPECT_EQ(options.young_size, 0U);
}

TEST_F(Resolve, TheDefaultLimitIsHalfOfTheCgroups) {
  limit_memory(200 * MiB);
  EXPECT_EQ(resolved().limit, 100 * MiB);
  limit_memory(MiB);
  EXPECT_EQ(resolved().limit, 4 * MiB);
  given.limit = GiB;
  EXPECT_EQ(resolved().limit, GiB);
}

TEST_F(Resolve, TheDefaultLimitRisesToFitWhatWasGiven) {
  limit_memory(200 * MiB);
  given.min_heap = 120 * MiB;
  EXPECT_EQ(resolved().limit, 120 * MiB);
  given.young_size = 100 * MiB;
  EXPECT_EQ(resolved().limit, 150 * MiB);
}

TEST_F(Resolve, SizesMustFitAGivenLimit) {
  given.limit = given.min_heap = 64 * MiB;
  given.young_size = 64 * MiB - 1;
  EXPECT_EQ(resolved().limit, 64 * MiB);
  given.young_size++;
  EXPECT_EQ(refusal(), "young_size=64 MiB: must be below the limit (64 MiB)");
  given.min_heap = 65 * MiB;
  EXPECT_EQ(refusal(), "min_heap=65 MiB: must be at most the limit (64 MiB)");
}

TEST_F(Resolve, FieldsAreCheckedLikeText) {
  given.workers = SIZE_MAX;
  EXPECT_EQ(refusal(), "workers=18446744073709551615: must be at most 256");
  given.limit = 512;
  EXPECT_EQ(refusal(), "limit=512 bytes: must be at least 4 MiB");
}

TEST_F(Resolve, TheEnvironmentOverridesFieldsByName) {
  Variable variable("SCAV_OPTIONS", "workers=3,verify=off,max_age=0");
  given.workers = 8;
  given.verify = given.wake_all = true;
  given.max_age = 2;
  EXPECT_EQ(resolved().workers, 3U);
  EXPECT_FALSE(resolved().verify);
  EXPECT_TRUE(resolved().wake_all);
  EXPECT_EQ(resolved().max_age, 6U);
}

TEST_F(Resolve, ABadEnvironmentIsNamedUnlessItIsIgnored) {
  Variable variable("SCAV_OPTIONS", "workers=3,wrokers=4");
  EXPECT_EQ(refusal(), "SCAV_OPTIONS: unknown option \"wrokers\"");
  given.ignore_environment = true;
  EXPECT_EQ(resolved().workers, 0U);
}

TEST_F(Resolve, EncodingsAreChecked) {
  given.encoding = {SCAV_NAN_BOXED, 0, 0, 0xFFFC, 0xFFFF, 0};
  EXPECT_EQ(resolved().encoding.address_bits, 48);
  given.encoding = {SCAV_NAN_BOXED, 0, 47, 0x1FFFF, 0x1FFFF, 0};
  EXPECT_EQ(resolved().encoding.address_bits, 47);
  given.encoding = {SCAV_LOW_BIT_TAGS, 0x82, 0, 0, 0, 1};
  EXPECT_EQ(resolved().encoding.pointer_tags, 0x82);

  const std::pair<scav_encoding, const char *> cases[] = {
      {{static_cast<scav_encoding_kind>(3), 0, 0, 0, 0, 0}, "encoding.kind=3"},
      {{SCAV_LOW_BIT_TAGS, 0, 0, 0, 0, 0}, "encoding.pointer_tags=0"},
      {{SCAV_PLAIN, 2, 0, 0, 0, 0}, "encoding.pointer_tags=0x2"},
      {{SCAV_PLAIN, 0, 0, 1, 1, 0}, "SCAV_NAN_BOXED"},
      {{SCAV_NAN_BOXED, 0, 52, 1, 1, 0}, "encoding.address_bits=52"},
      {{SCAV_NAN_BOXED, 0, 48, 1, 0x10000, 0}, "encoding.last_pointer_tag=0x10000"},
      {{SCAV_NAN_BOXED, 0, 48, 2, 1, 0}, "encoding.first_pointer_tag=0x2"}};
  for (auto [encoding, cause] : cases) {
    given.encoding = encoding;
    EXPECT_THAT(refusal(), HasSubstr(cause));
  }
}

// As under `ulimit -v`, with 256 MiB to spare.
class SmallAddressSpace : public Resolve {
protected:
  void SetUp() override {
    size_t mapped_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages;
    ASSERT_EQ(getrlimit(RLIMIT_AS, &before_), 0);
    rlimit small = {mapped_pages * static_cast<size_t>(getpagesize()) + 256 * MiB,
                    before_.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &small), 0);
  }
  void TearDown() override { setrlimit(RLIMIT_AS, &before_); }

private:
  rlimit before_{};
};

TEST_F(SmallAddressSpace, TheDefaultLimitCanBeReservedWithRoomToSpare) {
  size_t limit = resolved().limit;
  EXPECT_GE(limit, 24 * MiB);
  size_t bytes = limit * OPTIONS_RESERVATION_PER_LIMIT + 48 * MiB;
  void *reservation = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(reservation, MAP_FAILED);
  munmap(reservation, bytes);
}

TEST_F(SmallAddressSpace, ADefaultHeapWorks) {
  SKIP_IF_SANITIZED();
  TestHeap small("limit=0,workers=2,wake_all");
  Node *list = small.make_list(10000);
  Scope scope(small.thread, list);
  small.make_garbage(2 * small.usage().limit);
  small.collect(SCAV_FULL);
  EXPECT_TRUE(is_list(list, 10000));
}

TEST_F(SmallAddressSpace, ALimitThatCannotBeReservedIsRefusedByName) {
  given.limit = 64 * MiB;
  EXPECT_THAT(refusal(SCAV_OUT_OF_MEMORY),
              AllOf(HasSubstr("limit=64 MiB"), HasSubstr("ulimit -v")));
}

// A program that starts with different real and effective ids is in the state that a set-uid or
// set-gid file gives it.
class Privileged : public testing::Test {
protected:
  void SetUp() override {
    if (getuid() != 0 || setegid(getgid() + 1) != 0) GTEST_SKIP() << "only root can change ids";
  }
  void TearDown() override { EXPECT_EQ(setegid(getgid()), 0); }
};

TEST_F(Privileged, ProcessIgnoresScavOptions) {
  Variable variable("SCAV_OPTIONS", "workers=3");
  scav_options options;
  ASSERT_TRUE(options_resolve(&options, nullptr, nullptr));
  EXPECT_IN_NEW_PROCESS(getauxval(AT_SECURE) && options.workers == 0);
  EXPECT_EQ(options.workers, 3U);
}

TEST_F(Privileged, ProcessDoesNotLetHwlocObeyTheEnvironment) {
  EXPECT_IN_NEW_PROCESS(topology_load() != nullptr);
  Variable variable("HWLOC_SYNTHETIC", "core:2 pu:2");
  EXPECT_IN_NEW_PROCESS(topology_load() == nullptr);
}

} // namespace
