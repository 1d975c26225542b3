// scav_abi_check as a binding calls it. check_package.sh runs programs that really differ.
#include <gmock/gmock.h>
#include <scav/abi.h>

#include <string>

namespace {

using testing::HasSubstr;

TEST(Abi, TheLibraryAgreesWithItsOwnHeaders) {
  EXPECT_TRUE(scav_abi_agrees(nullptr));
  EXPECT_TRUE(scav_abi_check(nullptr, 0, nullptr));
  EXPECT_EQ(scav_version(), std::to_string(SCAV_VERSION_MAJOR) + "." +
                                std::to_string(SCAV_VERSION_MINOR) + "." +
                                std::to_string(SCAV_VERSION_PATCH));
}

TEST(Abi, EveryFactIsCheckedAndNamed) {
  scav_abi_fact facts[] = {SCAV_ABI_FACTS};
  for (scav_abi_fact &fact : facts) {
    fact.value++;
    scav_error error;
    EXPECT_FALSE(scav_abi_check(facts, std::size(facts), &error));
    EXPECT_EQ(error.status, SCAV_INCOMPATIBLE);
    EXPECT_THAT(error.message, HasSubstr(fact.name + (" is " + std::to_string(fact.value))));
    fact.value--;
  }
}

TEST(Abi, AFactThatTheLibraryLacksIsRefused) {
  scav_error error;
  const scav_abi_fact unknown{"sizeof(%s)", 8}, nameless{nullptr, 8};
  EXPECT_FALSE(scav_abi_check(&unknown, 1, &error));
  EXPECT_THAT(error.message, HasSubstr("\"sizeof(%s)\", which is not among"));
  EXPECT_FALSE(scav_abi_check(&nameless, 1, &error));
  EXPECT_EQ(error.status, SCAV_INVALID_ARGUMENT);
}

} // namespace
