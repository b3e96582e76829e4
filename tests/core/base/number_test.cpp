#include "core/base/number.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstdint>

namespace litelens::test {
namespace {

TEST(NumberFrom, ReadsAllOfTheTextOrNothing) {
  EXPECT_EQ(number_from<double>("-1.25e2"), -125.0);
  EXPECT_EQ(number_from<float>("0.1"), 0.1F);
  EXPECT_EQ(number_from<double>("0e5"), 0.0);
  EXPECT_EQ(number_from<double>("inf"), HUGE_VAL);
  EXPECT_EQ(number_from<int>("010"), 10);
  for (const char* text : {"", " 1", "1 ", "1,5", "0x10", "1e"}) {
    EXPECT_FALSE(number_from<double>(text)) << text;
  }
  EXPECT_FALSE(number_from<int>("1.0"));
}

TEST(NumberFrom, RefusesWhatTheTypeCannotHold) {
  EXPECT_FALSE(number_from<double>("1e999"));
  EXPECT_FALSE(number_from<double>("1e-999"));
  EXPECT_FALSE(number_from<float>("1e39"));
  EXPECT_FALSE(number_from<std::uint64_t>("-1"));
  EXPECT_FALSE(number_from<int>("2147483648"));
}

}  // namespace
}  // namespace litelens::test
