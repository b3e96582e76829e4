#include <gmock/gmock.h>

#include "core/formats/open_model.h"
#include "tests/core/dataset/sample_builder.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"
#include "tests/support/patterns.h"
#include "tests/support/programs.h"

namespace litelens::test {
namespace {

using namespace testing;

constexpr const char* kDifferenceProfile = "0,1,5,1,1,\n1,0,1,1,1,\n2,1,4,1,1,\n";

class ProfilerProgram : public Test {
 protected:
  // The first graph computes a − b; the second, with the signature "picture", takes an image.
  ProfilerProgram() {
    ModelBuilder builder;
    const int a = builder.input("a", Type::Float32, {1});
    const int b = builder.input("b", Type::Float32, {1});
    const int difference = builder.tensor("difference", Type::Float32, {1});
    builder.op(Op::SUB, {a, b}, {difference});
    builder.output(difference);
    builder.begin_subgraph("second");
    builder.output(builder.input("image", Type::Float32, {1, 2, 2, 1}));
    builder.model_fields(R"(signature_defs: [{signature_key: "picture", subgraph_index: 1}])");
    model_ = folder_.write("my net.tflite", builder.bytes());
    folder_.write("a, é/0.bin", raw_of<float>({1}));
    folder_.write("a, é/1.bin", raw_of<float>({5}));
    folder_.write("b/0.bin", raw_of<float>({0}));
    folder_.write("b/1.bin", raw_of<float>({1}));
    folder_.write("pixels.npy", npy_of("|u1", "(2, 2)", raw_of<std::uint8_t>({0, 0, 0, 255})));
  }

  ProgramResult profile(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"--input", model_, "--histogram-num-bins=2"});
    return run_program("tflite-profiler", arguments);
  }

  std::string path(const std::string& name) const { return folder_ / name; }
  std::string both() const { return path("a, é") + "," + path("b"); }

  TempDir folder_;
  std::string model_;
};

TEST_F(ProfilerProgram, WritesBesideTheModelAndPrintsTheBinding) {
  const ProgramResult result = profile({"--dataset", both(), "--dataset-source", "dir"});
  EXPECT_EQ(result.exit_code, 0) << result.err;
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, HasSubstr("input 'b' (tensor 1), 1 float32 <- " + path("b")));
  EXPECT_EQ(read_file(path("my net_profile.csv")), kDifferenceProfile);
}

TEST_F(ProfilerProgram, SubcommandIsTheSameAndBindsByName) {
  const ProgramResult result = run_program(
      "litelens-cli",
      {"profile", model_, "--dataset=b," + path("b") + ",0," + path("a, é"), "--output=-",
       "--histogram-num-bins", "2", "--single-pass", "--threads", "2", "--stats", path("s.csv")});
  EXPECT_EQ(result.out, kDifferenceProfile) << result.err;
  EXPECT_THAT(read_file(path("s.csv")), HasSubstr("\n2,difference,float32,2,1,4,2.5,1.5,"));
}

TEST_F(ProfilerProgram, ChoosesAGraphAndAsksHowToScalePixels) {
  const std::vector<std::string> arguments = {"--graph-name",     "picture", "--dataset",
                                              path("pixels.npy"), "-o",      "-"};
  const auto with = [&](std::vector<std::string> more) {
    more.insert(more.end(), arguments.begin(), arguments.end());
    return profile(more);
  };
  EXPECT_THAT(with({}), FieldsAre(2, "", HasSubstr("--normalize 0..1")));
  EXPECT_EQ(with({"--normalize", "-1..1"}).out, "0,-1,1,3,1,\n");
  EXPECT_EQ(with({"--mean", "5", "--std", "10"}).out, "0,-0.5,25,3,1,\n");
  EXPECT_THAT(profile({"--graph-name", "third", "--use-random-data"}).err,
              HasSubstr("main, second, picture"));
}

TEST_F(ProfilerProgram, RandomDataTakesItsCountRangeAndShape) {
  const ProgramResult result =
      profile({"--graph-name=second", "--use-random-data", "true", "--random-data-samples", "3",
               "--random-data-min", "-2", "--random-data-max=-2", "--input-shape", "image=1,5,2,1",
               "-o", "-"});
  EXPECT_EQ(result.out, "0,-2,-2,30,0,\n") << result.err;
}

TEST_F(ProfilerProgram, DumpsTheInstrumentedModelOnlyWhenAsked) {
  const std::string usual = path("my net_instrumented.tflite");
  EXPECT_EQ(profile({"--dump-instrumented-model", "false", "--dataset", both()}).exit_code, 0);
  EXPECT_FALSE(std::filesystem::exists(usual));
  EXPECT_EQ(profile({"--dump-instrumented-model", "--dataset", both()}).exit_code, 0);
  EXPECT_THAT(open_model(usual)->subgraphs[0].outputs, ElementsAre(2, 0, 1));
  EXPECT_EQ(profile({"--dump-instrumented-model=true", "--dump-instrumented-model-name", path("i")})
                .exit_code,
            0);
  EXPECT_EQ(read_file(path("i")), read_file(usual));
}

TEST_F(ProfilerProgram, RefusalsExitWithTwoAndLoseNothing) {
  const std::string earlier = folder_.write("my net_profile.csv", "earlier");
  const std::string model = read_file(model_);
  folder_.write("short/0.bin", "x");
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{}, "no dataset"},
      {{"--dataset", path("short") + "," + path("b")}, "this file has 1 byte, which fits uint8"},
      {{"--dataset", both(), "--output", model_}, "overwrite"},
      {{"--dataset", both(), "--stats", path("b/1.bin")}, "overwrite a sample"},
      {{"--dataset", both(), "--stats", earlier}, "two outputs"},
      {{"--dataset", both(), "--stats", path("none/s.csv")}, "cannot be written"},
#ifndef _WIN32
      {{"--dataset", both(), "--output", "/dev/full"}, "No space left"},
#endif
      {{"--dataset", both(), "--histogram-num-bins", "0"}, "--histogram-num-bins"},
      {{"--dataset", both(), "--threads", "-1"}, "--threads"},
      {{"--dataset", both(), "--use-random-data"}, "not both"}};
  for (const auto& [arguments, message] : cases) {
    EXPECT_THAT(profile(arguments), FieldsAre(2, "", HasSubstr(message)));
  }
  EXPECT_EQ(read_file(earlier), "earlier");
  EXPECT_EQ(read_file(model_), model);
  EXPECT_EQ(read_file(path("b/1.bin")), raw_of<float>({1}));
}

TEST_F(ProfilerProgram, ClosedStreamsNeverLeadIntoAFile) {
  const std::vector<std::string> call{model_,     "--histogram-num-bins=2", "--dataset", both(),
                                      "--output", path("profile.csv"),      "--stats"};
  const auto run = [&](const std::string& statistics, const std::vector<int>& closed) {
    std::vector<std::string> arguments = call;
    arguments.push_back(statistics);
    return run_program("tflite-profiler", arguments, closed);
  };
  const std::string statistics = run("-", {}).out;
  for (const std::vector<int>& closed : {std::vector{0, 1, 2}, {1, 2}, {0, 2}, {2}}) {
    EXPECT_EQ(run(path("statistics.csv"), closed).exit_code, 0);
    EXPECT_EQ(read_file(path("profile.csv")), kDifferenceProfile);
    EXPECT_EQ(read_file(path("statistics.csv")), statistics);
  }
  const ProgramResult to_closed_stdout = run("-", {0, 1});
  EXPECT_EQ(to_closed_stdout.exit_code, 2);
  EXPECT_THAT(to_closed_stdout.err, HasSubstr("That stream is closed"));
  EXPECT_EQ(run_program("litelens-cli", {"info", model_}, {1}).exit_code, 2);
}

TEST_F(ProfilerProgram, SerializedFoldersGiveTheSameProfile) {
  const ProgramResult result = run_program(
      "litelens-cli", {"serialize", model_, "--dataset", both(), "--output", path("raw")});
  EXPECT_EQ(result.out, path("raw/0_a") + "\n" + path("raw/1_b") + "\n") << result.err;
  EXPECT_EQ(profile({"-o", "-", "--dataset", path("raw/0_a"), "--dataset", path("raw/1_b")}).out,
            kDifferenceProfile);
}

TEST_F(ProfilerProgram, SaysWhichGraphItTakesAndWhichFlagsItIgnores) {
  const auto graph = HasSubstr("Using subgraph 0; --graph-name picks another: picture");
  const auto flags = HasSubstr("ignored without --use-random-data");
  EXPECT_THAT(profile({"--dataset", both(), "--random-data-min=3"}),
              FieldsAre(0, "", AllOf(graph, flags)));
  EXPECT_THAT(profile({"--dataset", both(), "--graph-name=main"}),
              FieldsAre(0, "", Not(AnyOf(graph, flags))));
}

TEST_F(ProfilerProgram, AFlagThatFindsNoUseIsAWarning) {
  const std::vector<std::string> flags[] = {{"--normalize", "0..1"},     {"--bgr"},
                                            {"--channels-first"},        {"--resize", "crop"},
                                            {"--resize-filter", "area"}, {"--sample-rate", "8000"}};
  for (const std::vector<std::string>& flag : flags) {
    std::vector<std::string> arguments{"--dataset", both(), "-o", "-"};
    arguments.insert(arguments.end(), flag.begin(), flag.end());
    EXPECT_THAT(
        profile(arguments),
        FieldsAre(0, kDifferenceProfile, HasSubstr("warning: " + flag[0] + " was not applied")));
  }
  EXPECT_THAT(
      profile({"--graph-name=picture", "--dataset", path("pixels.npy"), "--normalize=0..1"}),
      FieldsAre(0, "", Not(HasSubstr("warning"))));
}

TEST_F(ProfilerProgram, SkipsBadSamplesOnlyWhenAsked) {
  folder_.write("a, é/2.bin", "x");
  folder_.write("b/2.bin", raw_of<float>({9}));
  EXPECT_THAT(profile({"--dataset", both()}),
              FieldsAre(2, "", AllOf(HasSubstr("2.bin"), HasSubstr("--skip-bad"))));
  EXPECT_THAT(profile({"--dataset", both(), "--skip-bad", "-o", "-"}),
              FieldsAre(0, kDifferenceProfile, HasSubstr("2.bin")));
}

TEST(OperatorsCommand, ListsWhatTheRegistryHolds) {
  EXPECT_THAT(run_program("litelens-cli", {"operators"}).out,
              AllOf(HasPartLike("\nCONV_2D +builtin +plain"),
                    HasPartLike("\nMaxUnpooling2D +custom"), Not(HasSubstr("STABLEHLO_SORT"))));
  EXPECT_THAT(run_program("litelens-cli", {"operators", "--json"}).out,
              HasSubstr("\"name\": \"CONV_2D\""));
}

}  // namespace
}  // namespace litelens::test
