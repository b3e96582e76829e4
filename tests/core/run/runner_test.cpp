#include "core/run/runner.h"

#include <gmock/gmock.h>

#include "tests/core/dataset/sample_builder.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using namespace testing;

constexpr int kWide = 300;

// A layer of one row whose weights are worth sharing. Output i is i times the sum of the input,
// whose second value also picks an element of the result: out of range, that fails.
ModelPtr wide_layer_model() {
  ModelBuilder builder;
  std::vector<float> weights;
  for (int i = 0; i < kWide; ++i) weights.insert(weights.end(), kWide, static_cast<float>(i));
  const int x = builder.input("x", Type::Float32, {kWide});
  const int y = builder.tensor("y", Type::Float32, {1, kWide});
  const int indices = builder.tensor("indices", Type::Int32, {kWide});
  builder.op(Op::FULLY_CONNECTED,
             {x, builder.constant("weights", Type::Float32, {kWide, kWide}, weights)}, {y});
  builder.op(Op::CAST, {x}, {indices});
  builder.op(Op::GATHER, {x, indices}, {builder.tensor("picked", Type::Float32, {kWide})});
  builder.output(y);
  return builder.build();
}

// Keeps the last value of each sample's output.
class LastValues : public RunObserver {
 public:
  std::unique_ptr<SampleObserver> observe(int /*pass*/) override {
    return std::make_unique<Reader>(values);
  }

  std::vector<float> values;

 private:
  struct Reader : SampleObserver {
    explicit Reader(std::vector<float>& all) : all(all) {}
    Commit finish(SampleRun& run) override {
      return [&all = all, last = run.output(0).values<float>().back()] { all.push_back(last); };
    }
    std::vector<float>& all;
  };
};

// Each sample is one value, then zeros.
std::vector<float> run_first_values(const CompiledModel& model, const std::vector<float>& firsts,
                                    int threads) {
  const TempDir folder;
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    std::vector<float> sample(kWide);
    sample[0] = firsts[i];
    folder.write(fmt::format("{:02}.bin", i), raw_of(sample));
  }
  const Dataset dataset = dataset_at(input_specs(*model.model(), 0)[0], {folder.path()});
  const FedGraph graph(model, 0, dataset, {});
  LastValues last;
  RunObserver* const observer = &last;
  run_dataset({&graph, 1}, dataset, {&observer, 1}, {threads}, {});
  return last.values;
}

TEST(Runner, SamplesThatShareALayerEachGetTheirOwnResultInOrder) {
  const CompiledModel model = wide_layer_model();
  ASSERT_GT(samples_together(*model.program(0)), 1U);
  std::vector<float> firsts;
  std::vector<float> expected;
  for (int i = 0; i < 23; ++i) {
    firsts.push_back(static_cast<float>(i));
    expected.push_back(static_cast<float>(i * (kWide - 1)));
  }
  for (const int threads : {1, 3}) EXPECT_EQ(run_first_values(model, firsts, threads), expected);
}

TEST(Runner, NamesTheFirstSampleThatFailsAmongThoseThatRunTogether) {
  const std::vector<float> firsts = {0, 1, 2, 3, 4, 1000, 1000, 7, 8, 9, 10, 11, 1000};
  for (const int threads : {1, 2}) {
    EXPECT_THAT(error_of([&] { run_first_values(wide_layer_model(), firsts, threads); }),
                StartsWith("running 05.bin: node 2 (GATHER)"));
  }
}

TEST(Runner, CarriesOnPastASampleThatOnlyFailsWhenRead) {
  const CompiledModel model = wide_layer_model();
  const TempDir folder;
  std::vector<float> expected;
  for (int i = 0; i < 23; ++i) {
    std::vector<float> sample(kWide);
    sample[0] = static_cast<float>(i);
    // The quick check looks into only the first 16 raw files of a size.
    const bool bad = i == 17 || i == 22;
    folder.write(fmt::format("{:02}.bin", i),
                 raw_of(sample).replace(0, bad ? 6 : 0, bad ? "GIF89a" : ""));
    if (!bad) expected.push_back(static_cast<float>(i * (kWide - 1)));
  }
  for (const int threads : {1, 3}) {
    LastValues last;
    const auto run = [&](bool skip_bad) {
      const Dataset dataset(input_specs(*model.model(), 0),
                            {.sources = {{folder.path()}}, .skip_bad = skip_bad});
      const FedGraph graph(model, 0, dataset, {});
      RunObserver* const observer = &last;
      return run_dataset({&graph, 1}, dataset, {&observer, 1}, {threads}, {});
    };
    EXPECT_THAT(run(true), Optional(AllOf(HasSubstr("17.bin"), HasSubstr("22.bin"))));
    EXPECT_EQ(last.values, expected);
    EXPECT_THAT(error_of([&] { run(false); }), HasSubstr("17.bin"));
  }
}

TEST(CompiledModel, CopiesShareOneProgram) {
  const CompiledModel model = wide_layer_model();
  const auto program = CompiledModel(model).program(0);
  EXPECT_EQ(model.program(0), program);
}

}  // namespace
}  // namespace litelens::test
