#include <cmath>
#include <numeric>

#include "core/formats/open_model.h"
#include "core/profile/profile_csv.h"
#include "core/profile/statistics_csv.h"
#include "core/run/capture.h"
#include "tests/core/profile/profile_fixture.h"

namespace litelens::test {
namespace {

using namespace testing;

TEST(Profiler, WritesARowForEachActivationAndNoneForWeights) {
  ModelBuilder builder;
  const int half = builder.constant<std::uint16_t>("half", Type::Float16, {1}, {0x4000});
  const int weight = builder.tensor("weight", Type::Float32, {1});
  const int y = builder.tensor("y", Type::Float32, {2});
  const int x = builder.input("x", Type::Float32, {2});
  builder.op(Op::DEQUANTIZE, {half}, {weight});
  builder.op(Op::MUL, {x, weight}, {y});
  builder.output(y);
  const Profile profile =
      ProfileCase(builder.build(), FloatSamples{{-1, 0.1F}, {3, 0}}).run({.bins = 4});
  EXPECT_EQ(profile_csv(profile), "2,-2,6,1,2,0,1,\n3,-1,3,1,2,0,1,\n");
  EXPECT_THAT(profile.operator_seconds, ElementsAre(0, Gt(0)));
}

TEST(Profiler, ARearrangedTensorHasTheRowAndTheNaNsOfItsSource) {
  ModelBuilder builder;
  const int x = builder.input("x", Type::Float32, {2, 2});
  const int turned = builder.tensor("turned", Type::Float32, {2, 2});
  const int flat = builder.tensor("flat", Type::Float32, {4});
  const int negated = builder.tensor("negated", Type::Float32, {4});
  builder.op(Op::TRANSPOSE, {x, builder.constant<int>("order", Type::Int32, {2}, {1, 0})},
             {turned});
  builder.op(Op::RESHAPE, {turned, builder.constant<int>("shape", Type::Int32, {1}, {4})}, {flat});
  builder.op(Op::NEG, {flat}, {negated});
  builder.output(negated);
  const Profile profile =
      ProfileCase(builder.build(), FloatSamples{{0, 1, NAN, 4}}).run({.bins = 2});
  EXPECT_EQ(profile_csv(profile), "0,0,4,2,1,\n1,0,4,2,1,\n2,0,4,2,1,\n3,-4,0,1,2,\n");
  EXPECT_THAT(profile.warnings, ElementsAre(StartsWith("4 NaN and 0 infinite")));
}

TEST(Profiler, WarnsWhereTensorFlowLiteRefusesWhatItRuns) {
  ModelBuilder builder;
  const int x = builder.input("x", Type::Float32, {2});
  builder.op(Op::PACK, {x, x}, {builder.tensor("y", Type::Float32, {2, 2})},
             "PackOptions {values_count: 3}");
  EXPECT_THAT(ProfileCase(builder.build(), FloatSamples{{1, 2}}).run().warnings,
              ElementsAre(HasSubstr("node 0 (PACK): its option values_count is 3")));
}

TEST(Profiler, CountsTheSamplesThatTieForAnEnd) {
  const Profile profile =
      ProfileCase(relu_model(), FloatSamples{{-1, 2}, {-3, 6}, {1, 6}, {-2, 6}}).run();
  const TensorStatistics& relu = *profile.find(1)->statistics;
  EXPECT_EQ(relu.max_sample, 1U);
  EXPECT_EQ(relu.max_samples, 3U);
  EXPECT_EQ(relu.min_samples, 3U);
  EXPECT_EQ(profile.find(0)->statistics->min_samples, 1U);
}

TEST(Profiler, BytesDoNotDependOnThreadsOrSnapshots) {
  const ProfileCase data(relu_model(), bell_samples(40, 5000));
  for (const bool single_pass : {false, true}) {
    const auto files = [&](int threads, const ProfileListener& listener) {
      const Profile profile = data.run({.threads = threads, .single_pass = single_pass}, listener);
      return profile_csv(profile) + statistics_csv(profile, *data.model, *data.dataset);
    };
    const std::string alone = files(1, {});
    EXPECT_EQ(files(3, {}), alone);
    EXPECT_EQ(files(8, {.on_snapshot = [](const ProfilePtr&) {}}), alone);
  }
}

TEST(Profiler, NanAndInfinityAreLeftOutAndTheFirstIsNamed) {
  FloatSamples samples(3, std::vector<float>(3000, 1));
  samples[0][0] = 0;
  samples[1][70] = -INFINITY;
  samples[2][2999] = NAN;
  samples[2][100] = NAN;
  for (const bool single_pass : {false, true}) {
    const Profile profile = ProfileCase(relu_model(), samples)
                                .run({.bins = 2, .threads = 3, .single_pass = single_pass});
    EXPECT_THAT(profile_csv(profile), StartsWith("0,0,1,1,8996,\n"));
    EXPECT_EQ(profile.tensors[0].statistics->nans, 2U);
    EXPECT_EQ(profile.tensors[0].statistics->infinities, 1U);
    EXPECT_THAT(profile.warnings, ElementsAre(HasSubstr("sample 001.bin, tensor 0 'x'")));
  }
  const Profile empty = ProfileCase(relu_model(), FloatSamples{{INFINITY}}).run();
  EXPECT_EQ(empty.find(0), nullptr);
  EXPECT_THAT(empty.warnings, Contains(HasSubstr("never held a finite value")));
}

TEST(Profiler, SnapshotsCarryHistogramsFromTheFirstPassOn) {
  const ProfileCase data(relu_model(), bell_samples(30, 20'000));
  RunProgress progress;
  std::vector<int> passes;
  const Profile last = data.run(
      {.threads = 4}, {.on_progress = [&](const RunProgress& now) { progress = now; },
                       .on_snapshot =
                           [&](const ProfilePtr& snapshot) {
                             passes.push_back(progress.pass);
                             const TensorProfile& row = snapshot->tensors.at(0);
                             EXPECT_EQ(row.total, snapshot->samples * 20'000);
                             const auto counts = row.counts.values();
                             EXPECT_EQ(std::reduce(counts.begin(), counts.end()), row.total);
                             EXPECT_LT(std::abs(histogram_percentile(counts, row.min, row.max, 50)),
                                       (row.max - row.min) / 20);
                           }});
  EXPECT_THAT(passes, Contains(1));
  EXPECT_EQ(progress.done, 60U);
  EXPECT_EQ(progress.total, 60U);
  EXPECT_EQ(last.samples, 30U);
}

TEST(Profiler, CancelEndsARunThatIsPublishingSnapshots) {
  const ModelPtr model = relu_model();
  const Dataset endless(input_specs(*model, 0),
                        {{{.shape = Shape{6000}}}, RandomData{1'000'000'000}});
  for (const bool single_pass : {false, true}) {
    std::stop_source stop;
    int snapshots = 0;
    const auto stop_at_third = [&](const ProfilePtr&) {
      if (++snapshots == 3) stop.request_stop();
    };
    EXPECT_THROW(run_profile(model, endless, {.threads = 4, .single_pass = single_pass},
                             {.stop = stop.get_token(), .on_snapshot = stop_at_third}),
                 Cancelled);
  }
}

TEST(Profiler, SampleThatVanishesBetweenThePassesIsAnError) {
  const ProfileCase data(relu_model(), bell_samples(4, 10));
  const auto remove_one = [&](const RunProgress& progress) {
    if (progress.done == 4) std::filesystem::remove(data.folder / "002.bin");
  };
  EXPECT_THAT(error_of([&] { data.run({.threads = 2}, {.on_progress = remove_one}); }),
              HasSubstr("002.bin"));
}

// Its output, tensor 4, is the sum of all inputs since the state was reset.
ModelPtr running_sum_model() {
  ModelBuilder builder;
  const int x = builder.input("x", Type::Float32, {1, 1});
  const int one = builder.constant<float>("one", Type::Float32, {1, 1}, {1});
  const int bias = builder.constant<float>("bias", Type::Float32, {1}, {0});
  const int state = builder.tensor("state", Type::Float32, {1, 1}, "is_variable: true");
  const int y = builder.tensor("y", Type::Float32, {1, 1});
  builder.op(Op::RNN, {x, one, one, bias, state}, {y});
  builder.output(y);
  return builder.build();
}

TEST(Profiler, StateIsResetForEachSampleUnlessItIsKept) {
  const ProfileCase data(running_sum_model(), FloatSamples{{1}, {2}, {3}});
  EXPECT_EQ(profile_csv(data.run({.bins = 2})), "0,1,3,1,2,\n4,1,3,1,2,\n");
  EXPECT_EQ(profile_csv(data.run({.bins = 2, .threads = 3, .keep_state = true})),
            "0,1,3,1,2,\n4,1,6,2,1,\n");
  EXPECT_EQ(capture_tensor(data.model, 0, 4, *data.dataset, 2).values().at(0, Reading::Real), 3);
  EXPECT_EQ(capture_tensor(data.model, 0, 4, *data.dataset, 2, true).values().at(0, Reading::Real),
            6);
  EXPECT_THAT(error_of([&] { capture_tensor(data.model, 0, 1, *data.dataset, 0); }),
              HasSubstr("not computed"));
}

ModelPtr quantized_passthrough(Type type) {
  ModelBuilder builder;
  builder.output(builder.input("q", type, {4}, "quantization: {scale: [0.5], zero_point: [-2]}"));
  return builder.build();
}

TEST(Profiler, QuantizedActivationsAreRealValuesWithTheirClipping) {
  const ProfileCase bytes(
      quantized_passthrough(Type::Int8),
      std::vector<std::vector<std::int8_t>>{{-128, -2, -2, 0}, {127, 127, 0, 1}});
  const Profile profile = bytes.run({.bins = 2});
  EXPECT_EQ(profile_csv(profile), "0,-63,64.5,3,5,\n");
  EXPECT_THAT(
      statistics_csv(profile, *bytes.model, *bytes.dataset),
      EndsWith("\n0,q,int8,8,-63,64.5,8.6875,38.22625,-63,-63,-63,0,1,1.5,64.5,64.5,64.5,2,0,0,"
               "000.bin,001.bin,0.5,-2,0.125,0.25,5,256,1,1\n"));

  const Profile wide = ProfileCase(quantized_passthrough(Type::Int16),
                                   std::vector<std::vector<std::int16_t>>{{-32768, -2, -2, 1000}})
                           .run({.bins = 2});
  EXPECT_EQ(profile_csv(wide), "0,-16383,501,1,3,\n");
  EXPECT_THAT(*wide.tensors[0].statistics->steps, FieldsAre(1, 0, 3, 65'536));
}

TEST(Profiler, StatisticsTableKeepsNamesAsText) {
  const ProfileCase data(relu_model(), FloatSamples{{-1, 1}, {NAN, 2}});
  const std::string table = statistics_csv(data.run(), *data.model, *data.dataset);
  EXPECT_THAT(table,
              StartsWith("index,name,type,count,min,max,mean,deviation,p0.01,p0.1,p1,p25,p50,"
                         "p75,p99,p99.9,p99.99,zeros,nan,inf,min_sample,max_sample,int8_scale,"
                         "int8_zero_point,clipped_low,clipped_high,steps_used,steps_available,"
                         "min_samples,max_samples\n"));
  EXPECT_THAT(table, HasSubstr(",0,1,0,000.bin,001.bin,0.0117647059,-43,,,,,1,1\n"));
  EXPECT_THAT(table, HasSubstr("'=relu"));
}

TEST(Profiler, ListsEveryOperatorThatCannotRunAndRefusesOddBins) {
  ModelBuilder builder;
  const int x = builder.input("x", Type::Float32, {1});
  const int y = builder.tensor("y", Type::Float32, {1});
  builder.custom_op("First", {x}, {y});
  builder.custom_op("Second", {y}, {builder.tensor("z", Type::Float32, {1})});
  EXPECT_THAT(error_of([&] { ProfileCase(builder.build(), FloatSamples{{1}}).run(); }),
              AllOf(HasSubstr("First"), HasSubstr("Second")));
  for (const int bins : {0, 65'537}) {
    EXPECT_THAT(error_of([&] { ProfileCase(relu_model(), FloatSamples{{1}}).run({.bins = bins}); }),
                HasSubstr("bins"));
  }
}

TEST(Profiler, WarningsOfTheDatasetAreTheProfilesToo) {
  ModelBuilder builder;
  builder.output(builder.input("x", Type::Float32, {1, 2}, "shape_signature: [-1, 2]"));
  EXPECT_THAT(ProfileCase(builder.build(), FloatSamples{{1, 2, 3, 4}}).run().warnings,
              ElementsAre(StartsWith("000.bin has 16 bytes and is read as a batch of 2")));
}

TEST(Profiler, ModelThatIsOverwrittenStopsTheRunAtOnce) {
  const TempDir folder;
  const std::string bytes = read_file(source_path("resources/sample/shapes_f32.tflite"));
  const auto path = folder.write("m.tflite", bytes);
  // Windows runs a smaller file from a copy, which no write can spoil.
  if (kOnWindows) std::filesystem::resize_file(path, 600 << 20);
  const ModelPtr model = open_model(path);
  const Dataset endless(input_specs(*model, 0), {.random = RandomData{1'000'000}});
  int reports = 0;
  const auto touch = [&](const RunProgress&) {
    ++reports;
    std::filesystem::last_write_time(
        path, std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
  };
  EXPECT_THAT(error_of([&] { run_profile(model, endless, {}, {.on_progress = touch}); }),
              HasSubstr("file changed"));
  EXPECT_EQ(reports, 1);
}

}  // namespace
}  // namespace litelens::test
