#include "core/profile/counts.h"

#include <gmock/gmock.h>

namespace litelens::test {
namespace {

TEST(Counts, LoseNothingAsTheyOutgrowEachWidth) {
  Counts counts(2);
  std::uint64_t expected = 0;
  for (const std::uint64_t more : {65'535ULL, 1ULL, 4'294'901'759ULL, 1ULL, 1ULL << 40}) {
    counts.add(more, [&](auto& bins) { bins[1] += more; });
    expected += more;
    EXPECT_THAT(counts.values(), testing::ElementsAre(0, expected));
  }
}

}  // namespace
}  // namespace litelens::test
