#include "tests/support/test_heap.h"

#include <cstring>
#include <random>

namespace {

using testing::AllOf;
using testing::HasSubstr;

scav_options parsed(const std::string &text) {
  scav_options options{};
  scav_error error{};
  EXPECT_TRUE(scav_options_parse(&options, text.c_str(), &error)) << text << ": " << error.message;
  return options;
}

std::string refusal(const std::string &text) {
  scav_options options{};
  scav_error error{};
  EXPECT_FALSE(scav_options_parse(&options, text.c_str(), &error)) << text;
  EXPECT_EQ(error.status, SCAV_INVALID_ARGUMENT) << text;
  return error.message;
}

TEST(OptionText, SizesAreReadAsPeopleTypeThem) {
  for (const char *size : {"512m", "512M", "512 MB", "512MiB", " 512\tmib ", "0.5g", ".5 GB",
                           "524288k", "536870912", "536870912 B", "536870912 bytes", "0512.0m"})
    EXPECT_EQ(parsed(std::string("limit=") + size).limit, 512 * MiB) << size;
  EXPECT_EQ(parsed("limit=1.5g").limit, 1536 * MiB);
  EXPECT_EQ(parsed("limit=1t").limit, 1024 * GiB);
  EXPECT_EQ(parsed("min_heap=0.1k").min_heap, 103U);
  EXPECT_EQ(parsed("min_heap=0." + std::string(100, '9') + "t").min_heap, 1024 * GiB);
}

TEST(OptionText, NamesTakeAnyCaseDashesAndSpaces) {
  scav_options options = parsed(" Young-Size = 1 MB ,, WORKERS=3\r\n--wake-all ,");
  EXPECT_EQ(options.young_size, MiB);
  EXPECT_EQ(options.workers, 3U);
  EXPECT_TRUE(options.wake_all);
}

TEST(OptionText, SwitchesTakeEverySpelling) {
  for (const char *on : {"", "=true", "=ON", "=Yes", "= 1"})
    EXPECT_TRUE(parsed(std::string("verify") + on).verify) << on;
  for (const char *off : {"False", "off", "NO", "0"})
    EXPECT_FALSE(parsed(std::string("verify,verify=") + off).verify) << off;
}

TEST(OptionText, EachNameSetsItsOwnField) {
  const std::pair<const char *, size_t scav_options::*> numbers[] = {
      {"limit=5000000", &scav_options::limit},
      {"min_heap=77", &scav_options::min_heap},
      {"young_size=600000", &scav_options::young_size},
      {"workers=256", &scav_options::workers},
      {"max_age=15", &scav_options::max_age},
      {"max_types=16", &scav_options::max_types},
      {"collect_every=18446744073709551615", &scav_options::collect_every},
      {"profile_interval=9", &scav_options::profile_interval},
      {"work_stack_entries=16", &scav_options::work_stack_entries}};
  for (auto [text, field] : numbers)
    EXPECT_EQ(parsed(text).*field, std::stoul(std::strchr(text, '=') + 1)) << text;

  const std::pair<const char *, bool scav_options::*> switches[] = {
      {"pretouch", &scav_options::pretouch},
      {"no_huge_pages", &scav_options::no_huge_pages},
      {"bind_workers", &scav_options::bind_workers},
      {"always_tenure", &scav_options::always_tenure},
      {"full_only", &scav_options::full_only},
      {"ignore_explicit", &scav_options::ignore_explicit},
      {"verify", &scav_options::verify},
      {"protect_evacuated", &scav_options::protect_evacuated},
      {"wake_all", &scav_options::wake_all}};
  for (auto [name, field] : switches)
    for (auto [other_name, other_field] : switches)
      EXPECT_EQ(parsed(name).*other_field, field == other_field) << name << ", " << other_name;

  const std::pair<const char *, char(scav_options::*)[SCAV_PATH_BYTES]> files[] = {
      {"log", &scav_options::log},
      {"trace", &scav_options::trace},
      {"profile", &scav_options::profile},
      {"oom_snapshot", &scav_options::oom_snapshot}};
  for (auto [name, field] : files) {
    const scav_options options = parsed(std::string(name) + "=File");
    EXPECT_STREQ(options.*field, "File") << name;
  }

  EXPECT_EQ(scav_option_at(std::size(numbers) + std::size(switches) + std::size(files)), nullptr);
}

TEST(OptionText, ARefusalNamesTheOptionTheValueAndTheCause) {
  const std::pair<const char *, const char *> cases[] = {
      {"limit=lots", "expected a size"},
      {"limit=", "expected a size"},
      {"limit=m", "expected a size"},
      {"limit=.", "expected a size"},
      {"limit=-1g", "expected a size"},
      {"limit=1e9", "expected a size"},
      {"limit=50%", "expected a size"},
      {"limit=1.2.3g", "expected a size"},
      {"min_heap=1.5", "expected a size"},
      {"limit=1g workers=2", "separate options with commas"},
      {"limit=512", "at least 4 MiB"},
      {"limit=4194303", "at least 4 MiB"},
      {"limit=1025g", "at most 1 TiB"},
      {"limit=16777216t", "at most 1 TiB"},            // 2^64
      {"limit=18446744073713745920", "at most 1 TiB"}, // 2^64 + 4 MiB
      {"limit=16777215.9999999999999t", "at most 1 TiB"},
      {"young_size=511k", "at least 512 KiB"},
      {"workers=257", "at most 256"},
      {"workers=-1", "a whole number"},
      {"workers=2.5", "a whole number"},
      {"max_age=16", "at most 15"},
      {"max_types=15", "at least 16"},
      {"max_types=16777217", "at most 16777216"},
      {"collect_every=1k", "a whole number"},
      {"collect_every=18446744073709551616", "at most"},
      {"work_stack_entries=15", "at least 16"},
      {"verify=maybe", "true or false"},
      {"limit", "needs a value"},
      {"limt", "unknown option"},
      {"=4", "name=value"},
      {"limit 512m", "name=value"},
      {"limit:512m", "name=value"},
      {"ignore_environment", "unknown option"}};
  for (auto [text, cause] : cases)
    EXPECT_THAT(refusal(text), AllOf(HasSubstr(text), HasSubstr(cause)));
}

TEST(OptionText, AMessageHoldsUsersTextSafely) {
  EXPECT_EQ(refusal("%n%s\x1b[2J=1"), "unknown option \"%n%s?[2J\"");
  std::string accents;
  for (int i = 0; i < 200; i++) accents += "é";
  EXPECT_THAT(refusal("limit=x" + accents), HasSubstr("é...: expected a size"));
}

TEST(OptionText, LengthIsLimited) {
  EXPECT_TRUE(parsed(std::string(4090, ' ') + "verify").verify);
  EXPECT_THAT(refusal(std::string(4091, ' ') + "verify"), HasSubstr("4096 bytes"));
}

TEST(OptionText, NullArgumentsAreRefused) {
  scav_options options{};
  EXPECT_FALSE(scav_options_parse(&options, nullptr, nullptr));
  EXPECT_FALSE(scav_options_parse(nullptr, "verify", nullptr));
}

TEST(OptionText, AnySizeReadsBackInAnyUnit) {
  std::mt19937_64 random(1);
  const std::pair<const char *, size_t> units[] = {{"k", KiB}, {" Mb", MiB}, {"GIB", GiB}};
  for (int i = 0; i < 5000; i++) {
    auto [name, unit] = units[random() % std::size(units)];
    size_t thousandths = random() % 1000000;
    std::string text = "min_heap=" + std::to_string(thousandths / 1000) + "." +
                       std::to_string(1000 + thousandths % 1000).substr(1) + name;
    ASSERT_EQ(parsed(text).min_heap, (thousandths * unit + 999) / 1000) << text;
  }
}

TEST(OptionText, AnyTextIsAppliedWholeOrNotAtAll) {
  std::mt19937_64 random(2);
  const char *const pieces[] = {"limit=", "workers=", "verify", ",", ",", "=",          " ",
                                "8",      "64",       ".",      "m", "-", "9999999999", "\xff"};
  size_t accepted = 0;
  size_t refused = 0;
  for (int i = 0; i < 20000; i++) {
    std::string text = "max_age=3,";
    for (size_t n = random() % 7; n > 0; n--) text += pieces[random() % std::size(pieces)];
    scav_options options{};
    scav_error error{};
    bool is_accepted = scav_options_parse(&options, text.c_str(), &error);
    (is_accepted ? accepted : refused)++;
    ASSERT_EQ(options.max_age, is_accepted ? 3U : 0U) << text;
    ASSERT_EQ(error.message[0] == '\0', is_accepted) << text;
    ASSERT_LE(options.workers, 256U) << text;
    ASSERT_TRUE(options.limit == 0 || options.limit >= 4 * MiB) << text;
  }
  EXPECT_GT(accepted, 1000U);
  EXPECT_GT(refused, 1000U);
}

} // namespace
