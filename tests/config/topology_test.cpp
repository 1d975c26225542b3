#include "tests/config/surroundings.h"
#include "tests/shim/config_shim.h"
#include "tests/support/failing_malloc.h"
#include "tests/support/test_heap.h"

#include <sched.h>

#include <memory>
#include <numeric>
#include <thread>

namespace {

using testing::ElementsAre;

class Topology : public testing::Test, public MockRoot {
protected:
  void load() {
    machine_.reset(topology_load_under(path()));
    if (!machine_) throw std::runtime_error("the topology did not load");
  }

  void load(const char *description) {
    Variable variable("HWLOC_SYNTHETIC", description);
    load();
  }

  topology *machine() const { return machine_.get(); }

  size_t workers_on(const char *description) {
    load(description);
    return topology_default_workers(machine());
  }

  std::vector<uint16_t> steal_order(size_t worker, size_t count) const {
    std::vector<uint16_t> victims(count - 1, UINT16_MAX);
    topology_steal_order(machine(), worker, count, victims.data());
    return victims;
  }

  // The processors on which a new thread may run, once it is bound as `worker`.
  std::vector<size_t> binding_of(size_t worker) const {
    std::vector<size_t> bound;
    std::thread([&] {
      if (topology_bind(machine(), worker)) bound = allowed_processors();
    }).join();
    return bound;
  }

  static std::vector<size_t> allowed_processors() {
    cpu_set_t mask;
    EXPECT_EQ(sched_getaffinity(0, sizeof mask, &mask), 0);
    std::vector<size_t> processors;
    for (size_t processor = 0; processor < CPU_SETSIZE; processor++)
      if (CPU_ISSET(processor, &mask)) processors.push_back(processor);
    return processors;
  }

  static void allow(const std::vector<size_t> &processors) {
    cpu_set_t mask;
    CPU_ZERO(&mask);
    for (size_t processor : processors) CPU_SET(processor, &mask);
    ASSERT_EQ(sched_setaffinity(0, sizeof mask, &mask), 0);
  }

private:
  std::unique_ptr<topology, void (*)(topology *)> machine_{nullptr, topology_destroy};
};

TEST_F(Topology, WorkersTaperOnLargeMachines) {
  EXPECT_EQ(workers_on("pu:1"), 1U);
  EXPECT_EQ(workers_on("core:4 pu:2"), 8U);
  EXPECT_EQ(workers_on("pack:2 core:8 pu:2"), 20U);
  EXPECT_EQ(workers_on("pack:4 core:64 pu:2"), 64U);
}

TEST_F(Topology, WorkersObeyTheCpuQuota) {
  join_v2("/");
  write("cg/cpu.max", "250000 100000");
  EXPECT_EQ(workers_on("pack:2 core:8 pu:2"), 3U);
  EXPECT_EQ(workers_on("pu:2"), 2U);
}

TEST_F(Topology, CacheIsTheLastLevel) {
  load("pack:2 l3:1(size=6291456) l2:2(size=524288) l1d:1(size=32768) core:1 pu:2");
  EXPECT_EQ(topology_cache_bytes(machine()), 6291456U);
  load("core:2 pu:2");
  EXPECT_EQ(topology_cache_bytes(machine()), 0U);
}

// Workers 0 to 3 have a core each, two to a package, and 4 to 7 are their hyperthreads.
TEST_F(Topology, StealingGoesFromCoreToPackageToMachine) {
  load("pack:2 core:2 pu:2");
  EXPECT_THAT(steal_order(0, 8), ElementsAre(4, 1, 5, 2, 3, 6, 7));
  EXPECT_THAT(steal_order(3, 8), ElementsAre(7, 6, 2, 4, 5, 0, 1));
  EXPECT_THAT(steal_order(1, 4), ElementsAre(0, 2, 3));
  EXPECT_EQ(steal_order(8, 9).front(), 0); // They share a processor.
}

TEST_F(Topology, EveryOtherWorkerIsAVictimOnce) {
  for (const char *description : {"pu:1", "pu:3", "pack:2 [numa] l3:2 core:3 pu:2"}) {
    load(description);
    for (size_t count : {1U, 2U, 5U, 24U, 256U}) {
      std::vector<uint16_t> everyone(count);
      std::iota(everyone.begin(), everyone.end(), 0);
      for (uint16_t worker : everyone) {
        std::vector<uint16_t> seen = steal_order(worker, count);
        seen.push_back(worker);
        std::sort(seen.begin(), seen.end());
        ASSERT_EQ(seen, everyone) << description;
      }
    }
  }
}

TEST_F(Topology, BindingUsesEachProcessorOnceAndWrapsAround) {
  load();
  std::vector<size_t> allowed = allowed_processors();
  std::vector<size_t> homes;
  for (size_t worker = 0; worker < allowed.size(); worker++) {
    std::vector<size_t> bound = binding_of(worker);
    ASSERT_EQ(bound.size(), 1U);
    EXPECT_EQ(binding_of(worker + allowed.size()), bound);
    homes.push_back(bound[0]);
  }
  std::sort(homes.begin(), homes.end());
  EXPECT_EQ(homes, allowed);
  EXPECT_EQ(allowed_processors(), allowed);
}

// Helpers do this as they start, which is inside a pause.
TEST_F(Topology, BindingNeedsNoMalloc) {
  SKIP_IF_MALLOC_CANNOT_FAIL();
  load();
  bool bound = false;
  with_malloc_budget(0, [&] { bound = topology_bind(machine(), 0) && topology_unbind(machine()); });
  EXPECT_TRUE(bound);
}

// As under taskset: the new process inherits the mask.
TEST_F(Topology, NothingEscapesTheAffinityMask) {
  std::vector<size_t> allowed = allowed_processors();
  std::vector<size_t> last = {allowed.back()};
  allow(last);
  load();
  EXPECT_IN_NEW_PROCESS(topology_default_workers(machine()) == 1 && binding_of(0) == last &&
                        binding_of(1) == last);
  allow(allowed);
}

TEST_F(Topology, AHeapHasOneWorkerUnderAMaskOfOneProcessor) {
  std::vector<size_t> allowed = allowed_processors();
  allow({allowed.back()});
  EXPECT_IN_NEW_PROCESS(TestHeap("").collect(SCAV_YOUNG).worker_count == 1);
  allow(allowed);
}

TEST_F(Topology, APinnedThreadStillSeesTheWholeProcess) {
  load();
  size_t workers = topology_default_workers(machine());
  std::thread([&] {
    allow({allowed_processors().back()});
    load();
  }).join();
  EXPECT_EQ(topology_default_workers(machine()), workers);
}

TEST_F(Topology, AHelperOfAPinnedThreadMayRunAnywhere) {
  load();
  std::vector<size_t> allowed = allowed_processors();
  std::thread([&] {
    allow({allowed.back()});
    EXPECT_TRUE(topology_unbind(machine()));
    EXPECT_EQ(allowed_processors(), allowed);
  }).join();
}

} // namespace
