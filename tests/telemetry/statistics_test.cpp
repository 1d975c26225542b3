#include "tests/support/rendezvous.h"
#include "tests/support/seeded.h"
#include "tests/support/test_heap.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <thread>

SCAV_BEGIN_DECLS
#include "core/telemetry/statistics.h"
SCAV_END_DECLS

namespace {

using testing::HasSubstr;
using Statistics = HeapTest;

void expect_summary_of(std::vector<uint64_t> times, const scav_pause_times &summary) {
  std::sort(times.begin(), times.end());
  uint64_t total = 0;
  for (uint64_t time : times) total += time;
  ASSERT_EQ(summary.count, times.size());
  EXPECT_EQ(summary.total_ns, total);
  EXPECT_EQ(summary.max_ns, times.back());
  const std::pair<size_t, uint64_t> percentiles[] = {
      {500, summary.p50_ns}, {900, summary.p90_ns}, {990, summary.p99_ns}, {999, summary.p999_ns}};
  for (auto [per_thousand, reported] : percentiles) {
    uint64_t exact = times[(times.size() * per_thousand + 999) / 1000 - 1];
    EXPECT_GE(reported, exact) << per_thousand;
    EXPECT_LE(reported, std::min(exact + exact / 32, times.back())) << per_thousand;
  }
}

TEST(Percentiles, AreAtMostAThirtySecondAboveTheExactOnes) {
  Seeded random(1);
  for (int round = 0; round < 300; round++) {
    auto histogram = std::make_unique<time_histogram>();
    std::vector<uint64_t> times(1 + random.size(12));
    size_t bits = 1 + random.below(LONGEST_TIME_BITS);
    for (uint64_t &time : times) histogram_add(histogram.get(), time = random.size(bits));
    expect_summary_of(times, histogram_summary(histogram.get()));
  }
}

TEST(Percentiles, HoldATimePastTheLastBucket) {
  auto histogram = std::make_unique<time_histogram>();
  histogram_add(histogram.get(), uint64_t{1} << 60);
  expect_summary_of({uint64_t{1} << 60}, histogram_summary(histogram.get()));
}

TEST_F(Statistics, AddUpTheEvents) {
  open("young_size=1m");
  Node *list = make_list(20000);
  Scope scope(thread, list);
  make_garbage(16 * MiB);
  collect(SCAV_FULL);
  collect(SCAV_YOUNG);

  scav_statistics expected{};
  std::vector<uint64_t> times[2];
  for (const Event &event : events) {
    times[event.kind].push_back(event.pause_ns);
    expected.collections_by_cause[event.cause]++;
    for (size_t i = 0; i < SCAV_PHASE_COUNT; i++) expected.phase_ns[i] += event.phase_ns[i];
    expected.survived_bytes += event.survived_bytes;
    expected.promoted_bytes += event.promoted_bytes;
    expected.peak_used_bytes = std::max(expected.peak_used_bytes, event.before.used);
  }
  scav_statistics read = scav_heap_statistics(heap);
  expect_summary_of(times[SCAV_YOUNG], read.young);
  expect_summary_of(times[SCAV_FULL], read.full);
  EXPECT_EQ(read.pauses.total_ns, read.young.total_ns + read.full.total_ns);
  EXPECT_GT(read.elapsed_ns, read.pauses.total_ns);
  EXPECT_THAT(read.collections_by_cause, testing::ElementsAreArray(expected.collections_by_cause));
  EXPECT_THAT(read.phase_ns, testing::ElementsAreArray(expected.phase_ns));
  EXPECT_EQ(read.survived_bytes, expected.survived_bytes);
  EXPECT_EQ(read.promoted_bytes, expected.promoted_bytes);
  EXPECT_EQ(read.peak_used_bytes, expected.peak_used_bytes);
  const size_t allocated = 16 * MiB + 20000 * node_bytes;
  EXPECT_NEAR(double(read.allocated_bytes) / allocated, 1, 0.05);
  EXPECT_EQ(read.exhaustions, 0U);
}

TEST_F(Statistics, CountOnePauseForAFailedAllocationAndStartOverOnReset) {
  open("limit=8m");
  unsigned char *held = make_bytes(4 * MiB);
  Scope scope(thread, held);
  collect(SCAV_FULL);
  scav_heap_statistics_reset(heap);
  EXPECT_EQ(scav_heap_statistics(heap).pauses.p50_ns, 0U);
  events.clear();

  ASSERT_EQ(scav_alloc_array(thread, bytes_type, 5 * MiB), nullptr);
  scav_statistics read = scav_heap_statistics(heap);
  EXPECT_EQ(read.pauses.count, 1U);
  EXPECT_EQ(read.exhaustions, 1U);
  EXPECT_GT(events.size(), 1U);
  EXPECT_EQ(read.young.count + read.full.count, events.size());
  EXPECT_EQ(read.allocated_bytes, 0U);
}

TEST_F(Statistics, CanBeReadByAStrangerInTheMiddleOfAPause) {
  open("verify=false");
  collect(SCAV_YOUNG);
  uint64_t seen = 0;
  add_roots({}, [&](scav_visitor *, size_t) {
    std::thread([&] { seen = scav_heap_statistics(heap).pauses.count; }).join();
  });
  collect(SCAV_YOUNG);
  EXPECT_EQ(seen, 1U);
}

TEST_F(Statistics, AreNeverSeenHalfUpdated) {
  open("verify=false");
  std::atomic<int> reads{0};
  std::atomic<bool> done{false};
  std::thread reader([&] {
    for (; !done; reads++) {
      scav_statistics read = scav_heap_statistics(heap);
      EXPECT_EQ(read.pauses.total_ns, read.young.total_ns);
      EXPECT_EQ(read.pauses.count, read.collections_by_cause[SCAV_CAUSE_EXPLICIT]);
    }
  });
  wait_until([&] { return reads > 0; });
  for (int i = 0; i < 500; i++) collect(SCAV_YOUNG);
  done = true;
  reader.join();
}

std::string log_or_refusal(const std::string &text) {
  scav_options options{};
  scav_error error{};
  return scav_options_parse(&options, text.c_str(), &error) ? options.log : error.message;
}

TEST(FileOptions, KeepTheNameAsItWasTyped) {
  const std::pair<const char *, const char *> cases[] = {
      {" LOG = /My Files/GC.log , verify", "/My Files/GC.log"},
      {"log=\" a,b\n.log\" ,verify", " a,b\n.log"},
      {"log = 'say \"limit=1\", twice'", "say \"limit=1\", twice"},
      {"log=Jo's.log,trace=Al's.json", "Jo's.log"},
      {"log=runs/workers=4/gc.log", "runs/workers=4/gc.log"},
      {"log=\"true\"", "true"},
      {"log=a longer name,log=b", "b"},
      {"log=a,log=", ""},
      {"log=a,log=''", ""},
      {"log=a,log=Off", ""}};
  for (auto [text, name] : cases) EXPECT_EQ(log_or_refusal(text), name) << text;
  EXPECT_EQ(log_or_refusal("log=" + std::string(1023, 'x')), std::string(1023, 'x'));
}

TEST(FileOptions, ARefusalSaysWhatToWrite) {
  const std::pair<const char *, const char *> cases[] = {
      {"log", "log needs a value: a file name, stdout or stderr"},
      {"log=true", "log=true: expected a file name"},
      {"log=a,b.log", "put a file name that has a comma in quotes"},
      {"log=gc.log limit=1g", "separate options with commas"},
      {"log=gc.log;trace=t.json", "separate options with commas"},
      {"log=\"", "must end with the quote"},
      {"log=\"a,verify", "must end with the quote"},
      {"log='a'b", "must end with the quote"}};
  for (auto [text, advice] : cases) EXPECT_THAT(log_or_refusal(text), HasSubstr(advice)) << text;
  EXPECT_THAT(log_or_refusal("log=" + std::string(1024, 'x')), HasSubstr("at most 1023 bytes"));
}

TEST(FileOptions, AFieldWithNoEndIsRefused) {
  scav_options options{};
  std::memset(options.oom_snapshot, 'x', sizeof options.oom_snapshot);
  scav_error error{};
  EXPECT_EQ(scav_heap_create(&options, &error), nullptr);
  EXPECT_THAT(error.message, HasSubstr("oom_snapshot: a file name must be at most 1023 bytes"));
}

} // namespace
