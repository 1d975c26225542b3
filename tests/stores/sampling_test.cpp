// scav/tools.h: sampled allocations and allocation events.
#include "tests/support/test_heap.h"

namespace {

class Sampling : public HeapTest {
protected:
  void sample_every(size_t bytes, bool posts_events = false) {
    const scav_sampling sampling{
        bytes, [](scav_thread *, void *self) { return static_cast<Sampling *>(self)->site; }, this,
        posts_events};
    scav_sampling_set(thread, &sampling);
  }

  std::vector<scav_sample> samples() const {
    std::vector<scav_sample> all(scav_samples_read(thread, nullptr, 0));
    scav_samples_read(thread, all.data(), all.size());
    return all;
  }

  uint64_t site = 0;
};

TEST_F(Sampling, WeightsEstimateWhatEachSiteAllocated) {
  open("young_size=4m,verify=false");
  sample_every(4 * KiB, true); // The events keep the samples alive.
  // A fixed pattern, which evenly spaced samples would fall into step with.
  double allocated[4] = {};
  const auto count = [&](const void *object) {
    allocated[site] += static_cast<double>(scav_size_of(thread, object));
  };
  for (int round = 0; round < 4000; round++) {
    site = 0;
    for (int i = 0; i < 128; i++) count(make_node(i));
    site = 1;
    count(make_bytes(4 * KiB - 16));
    site = 2;
    count(make_bytes(2 * KiB, SCAV_ALLOC_NON_MOVING));
    site = 3;
    if (round % 40 == 0) count(make_bytes(100 * KiB));
  }
  EXPECT_GT(usage().young_collections, 0U);
  double estimated[4] = {};
  for (const scav_sample &sample : samples()) {
    ASSERT_EQ(sample.bytes, scav_size_of(thread, sample.object));
    estimated[sample.site] += static_cast<double>(sample.weight);
  }
  for (size_t i = 0; i < 4; i++) EXPECT_NEAR(estimated[i] / allocated[i], 1, 0.08) << "site " << i;
}

TEST_F(Sampling, StartsAtOnceAndStoppingKeepsTheSamples) {
  for (const char *options : {"", "collect_every=7"}) {
    open(options);
    make_garbage(KiB);
    sample_every(1);
    Node *list = make_list(100);
    Scope scope(thread, list);
    scav_sampling_set(thread, nullptr);
    make_garbage(KiB);
    EXPECT_EQ(samples().size(), 100U);
    scav_samples_clear(thread);
    EXPECT_THAT(samples(), testing::IsEmpty());
  }
}

TEST_F(Sampling, CausesNoMoreCollections) {
  uint64_t collections[2] = {};
  for (int on = 0; on < 2; on++) {
    open("young_size=2m,verify=false");
    if (on != 0) sample_every(256);
    make_garbage(16 * MiB);
    collections[on] = usage().young_collections;
  }
  EXPECT_GT(collections[0], 0U);
  EXPECT_EQ(collections[1], collections[0]);
}

TEST_F(Sampling, CoversEveryThreadAtTheDefaultInterval) {
  open("young_size=4m,verify=false");
  sample_every(0, true);
  run_mutators(4, [&](scav_thread *self, size_t) {
    for (size_t made = 0; made < 64 * MiB; made += KiB)
      scav_alloc_array(self, bytes_type, KiB - 16);
  });
  EXPECT_NEAR(static_cast<double>(samples().size()), 512, 150);
}

TEST_F(Sampling, EventsComeOldestFirstWithTheirSites) {
  open();
  sample_every(1, true);
  for (int pass = 0; pass < 2; pass++) {
    for (site = 0; site < 1000; site++) make_node(static_cast<long>(site));
    collect(SCAV_YOUNG);
    scav_allocation_event event{};
    for (uint64_t expected = 0; expected < 1000; expected++) {
      ASSERT_TRUE(scav_allocation_event_take(thread, &event));
      ASSERT_EQ(event.data, expected);
      ASSERT_EQ(static_cast<Node *>(event.object)->value, expected);
    }
    EXPECT_FALSE(scav_allocation_event_take(thread, &event));
  }
}

} // namespace
