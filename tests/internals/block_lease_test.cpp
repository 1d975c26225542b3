#include "tests/shim/lease_shim.h"

#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <random>
#include <thread>
#include <vector>

namespace {

class BlockLease : public testing::Test {
protected:
  ~BlockLease() override { shim_leases_destroy(leases); }

  shim_leases *leases = shim_leases_create();
};

TEST_F(BlockLease, AStreamLeasesEachBlockAndAScatteredWalkSharesThem) {
  for (size_t block = 0; block < 100; block++) {
    shim_lease_resume(leases, 0);
    EXPECT_TRUE(shim_lease_enter(leases, 0, block));
  }
  size_t leased = 0;
  for (size_t block = 100; block < 400; block++)
    leased += shim_lease_enter(leases, 0, block) ? 1 : 0;
  EXPECT_LE(leased, 16U);

  shim_lease_resume(leases, 1);
  EXPECT_TRUE(shim_lease_enter(leases, 1, 0)) << "a block that was left can be leased again";
  EXPECT_FALSE(shim_lease_enter(leases, 1, 399));
}

TEST_F(BlockLease, AWalkInSeveralStreamsKeepsTheBlockOfEach) {
  for (size_t step = 0; step < 10000; step++) {
    if (step % 100 == 0) shim_lease_resume(leases, 0);
    ASSERT_TRUE(shim_lease_enter(leases, 0, step % 4 * 100 + step / 400)) << step;
  }
}

// Neither polls, and a lease is not broken while its holder is claiming.
TEST_F(BlockLease, TwoHoldersMayWaitForEachOther) {
  for (size_t worker = 0; worker < 2; worker++) {
    shim_lease_resume(leases, worker);
    ASSERT_TRUE(shim_lease_enter(leases, worker, worker));
  }
  std::thread first([&] {
    EXPECT_FALSE(shim_lease_enter(leases, 0, 1));
    shim_lease_end(leases, 0);
  });
  EXPECT_FALSE(shim_lease_enter(leases, 1, 0));
  shim_lease_end(leases, 1);
  first.join();
}

TEST_F(BlockLease, AWaiterGetsTheBlockOnlyOnceItsHolderHasLooked) {
  shim_lease_resume(leases, 0);
  ASSERT_TRUE(shim_lease_enter(leases, 0, 0));
  std::atomic<bool> entered{false};
  std::thread waiter([&] {
    EXPECT_FALSE(shim_lease_enter(leases, 1, 0));
    entered = true;
  });
  while (!shim_lease_is_wanted(leases, 0)) std::this_thread::yield();
  for (int turn = 0; turn < 100; turn++) std::this_thread::yield();
  EXPECT_FALSE(entered);
  shim_lease_resume(leases, 0);
  waiter.join();
  EXPECT_FALSE(shim_lease_enter(leases, 0, 0));
}

// The holder stands for a worker whose callback waits for a lock that the other worker has.
TEST_F(BlockLease, OneThatStaysPausedIsBroken) {
  shim_lease_resume(leases, 0);
  ASSERT_TRUE(shim_lease_enter(leases, 0, 0));
  shim_lease_pause(leases, 0);
  std::thread([&] { EXPECT_FALSE(shim_lease_enter(leases, 1, 0)); }).join();
  shim_lease_resume(leases, 0);
  EXPECT_FALSE(shim_lease_enter(leases, 0, 0));
}

// ThreadSanitizer also checks that the plain increments are ordered.
TEST_F(BlockLease, PlainAndAtomicWritesToOneBlockNeverOverlap) {
  constexpr size_t writes = 200;
  std::array<size_t, SHIM_LEASE_BLOCKS> counts{};
  std::vector<std::thread> workers;
  for (size_t worker = 0; worker < SHIM_LEASE_WORKERS; worker++)
    workers.emplace_back([&, worker] {
      std::minstd_rand random(worker + 1);
      for (size_t step = 0; step < SHIM_LEASE_BLOCKS * writes; step++) {
        size_t block = step / writes;
        if (step == 0 || random() % 8 == 0) shim_lease_resume(leases, worker);
        if (shim_lease_enter(leases, worker, block)) {
          counts[block]++;
        } else {
          __atomic_fetch_add(&counts[block], 1, __ATOMIC_RELAXED);
        }
      }
      shim_lease_end(leases, worker);
    });
  for (std::thread &worker : workers) worker.join();
  EXPECT_THAT(counts, testing::Each(SHIM_LEASE_WORKERS * writes));
}

} // namespace
