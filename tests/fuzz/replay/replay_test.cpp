// The fuzz targets without libFuzzer: their seeds, the inputs that once broke them, and a quick
// seeded mutation. It sees most under the sanitizers.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/fuzz/targets.h"
#include "tests/support/files.h"

namespace litelens::test {
namespace {

constexpr int kMutationsPerTarget = 1500;

class FuzzReplay : public testing::TestWithParam<std::size_t> {
 protected:
  const FuzzTarget& target = fuzz_targets()[GetParam()];
};

TEST_P(FuzzReplay, MostSeedsAreAccepted) {
  const std::vector<std::string> seeds = target.seeds();
  const auto accepted = std::ranges::count_if(
      seeds, [&](const std::string& seed) { return target.accepts(bytes_of(seed)); });
  EXPECT_GT(2 * accepted, std::ssize(seeds));
}

TEST_P(FuzzReplay, MutatedSeedsAreAcceptedOrRefused) {
  const std::vector<std::string> seeds = target.seeds();
  std::mt19937 random(1);
  // A model that runs gets small changes to low bytes, which cannot ask for gigabytes.
  const bool gently = target.feed == feed_run || target.feed == feed_rewrite;
  for (int round = 0; round < kMutationsPerTarget; ++round) {
    std::string input = seeds[random() % seeds.size()];
    for (int change = 0; change <= round % 3; ++change) {
      const std::size_t place = random() % input.size();
      input[gently ? place / 8 * 8 : place] = static_cast<char>(random() % (gently ? 8 : 256));
    }
    if (!gently && round % 8 == 0) input.resize(random() % input.size());
    ASSERT_NO_THROW(target.accepts(bytes_of(input))) << "round " << round;
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, FuzzReplay, testing::Range<std::size_t>(0, fuzz_targets().size()),
                         [](const auto& index) { return fuzz_targets()[index.param].name; });

// Each is named "<target>-<what it broke>".
TEST(FuzzRegressions, NoLongerBreakTheirTarget) {
  for (const auto& file :
       std::filesystem::directory_iterator(source_path("tests/fuzz/regressions"))) {
    const std::string name = file.path().filename().string();
    const auto targets = fuzz_targets();
    const auto target =
        std::ranges::find(targets, name.substr(0, name.find('-')), &FuzzTarget::name);
    ASSERT_NE(target, targets.end()) << name;
    EXPECT_NO_THROW(target->accepts(bytes_of(read_file(file.path())))) << name;
  }
}

}  // namespace
}  // namespace litelens::test
