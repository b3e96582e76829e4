#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/core/dataset/sample_builder.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"
#include "tests/support/patterns.h"
#include "tests/support/programs.h"

namespace litelens::test {
namespace {

using namespace testing;

class RunCommand : public Test {
 protected:
  // Three of the sample's pictures, whose names say what they show. One is filed wrongly.
  RunCommand() {
    const auto copy = [&](const std::string& name, const std::string& folder) {
      folder_.write("shapes/" + folder + "/" + name,
                    read_file(source_path("resources/sample/data/" + name)));
    };
    copy("000_circle.bin", "circle");
    copy("001_square.bin", "square");
    copy("002_triangle.bin", "square");
  }

  static ProgramResult cli(const std::vector<std::string>& arguments) {
    return run_program("litelens-cli", arguments);
  }

  ProgramResult run_shapes(std::vector<std::string> flags) const {
    flags.insert(flags.begin(),
                 {"run", model_, "--dataset", folder_ / "shapes", "--labels", labels_});
    return cli(flags);
  }

  // Its output `sum` is its two inputs added, and `negated` lies on the way to its other output.
  std::string adder() const {
    ModelBuilder builder;
    const int x = builder.input("x", Type::Float32, {1, 2});
    const int state = builder.input("state", Type::Float32, {1, 2});
    const int negated = builder.tensor("negated", Type::Float32, {1, 2});
    const int size = builder.tensor("size", Type::Float32, {1, 2});
    const int sum = builder.tensor("sum", Type::Float32, {1, 2});
    builder.op(Op::NEG, {x}, {negated});
    builder.op(Op::ABS, {negated}, {size});
    builder.op(Op::ADD, {x, state}, {sum});
    builder.output(size);
    builder.output(sum);
    folder_.write("frames/a.bin", raw_of<float>({1, -2}));
    folder_.write("frames/b.bin", raw_of<float>({10, 20}));
    return folder_.write("adder.tflite", builder.bytes());
  }

  TempDir folder_;
  std::string model_ = source_path("resources/sample/shapes_f32.tflite");
  std::string labels_ = folder_.write("labels.txt", "circle\nsquare\n=triangle\x1b\ncross\n");
};

TEST_F(RunCommand, PrintsALineForEachSampleAndThenTheAccuracy) {
  const ProgramResult result = run_shapes({"--top", "1"});
  EXPECT_EQ(result.exit_code, 0) << result.err;
  EXPECT_THAT(result.out,
              IsLike("circle/000_circle.bin: circle [01]\\....\n"
                     "square/001_square.bin: square [01]\\....\n"
                     "square/002_triangle.bin: =triangle.x1b [01]\\....  .wrong: it is square.\n"
                     "Top-1 accuracy 66.7% .2 of 3., by the class folders\n"));
}

TEST_F(RunCommand, GivesTheSameAsJsonAndAsATable) {
  const auto json = nlohmann::json::parse(run_shapes({"--json", "--top", "2"}).out);
  const auto& output = json["samples"][1]["outputs"][0];
  EXPECT_EQ(json["samples"][1]["name"], "square/001_square.bin");
  EXPECT_EQ(output["index"], 0);
  EXPECT_EQ(output["top"].size(), 2U);
  EXPECT_EQ(output["top"][0]["index"], 1);
  EXPECT_EQ(output["top"][0]["label"], "square");
  EXPECT_GT(output["top"][0]["score"], 0.9);
  EXPECT_EQ(json["accuracy"]["top1"], 2.0 / 3);
  EXPECT_THAT(run_shapes({"--csv", "--top", "1"}).out,
              AllOf(StartsWith("sample,output,output_name,kind,rank,index,label,score,truth,"),
                    HasSubstr(",classes,1,2,'=triangle\\x1b,")));
}

TEST_F(RunCommand, FeedsStateBackAndStacksOutputsAndActivations) {
  const std::string stacked = folder_ / "out.npz";
  const ProgramResult result = cli({"run", adder(), "--dataset", folder_ / "frames", "--feed-state",
                                    "sum=state", "--tensor", "negated", "--output", stacked});
  EXPECT_EQ(result.out,
            "a.bin: size = 1, 2; sum = 1, -2; negated = -1, 2\n"
            "b.bin: size = 10, 20; sum = 11, 18; negated = -10, -20\n");
  const auto array = [](const std::string& name, const std::vector<float>& values) {
    return AllOf(HasSubstr(name + ".npy"), HasSubstr("\n" + raw_of(values)));
  };
  EXPECT_THAT(read_file(stacked),
              AllOf(HasSubstr("'shape': (2, 1, 2)"), array("output_0", {1, 2, 10, 20}),
                    array("output_1", {1, -2, 11, 18}), array("tensor_2", {-1, 2, -10, -20})));
}

TEST_F(RunCommand, BothPassesOfAProfileStartFromEmptyState) {
  const ProgramResult result =
      cli({"profile", adder(), "--dataset", folder_ / "frames", "--feed-state", "auto",
           "--histogram-num-bins", "2", "-o", "-"});
  EXPECT_THAT(result.out, EndsWith("\n4,-2,18,2,2,\n")) << result.err;
}

TEST_F(RunCommand, KeepStateSaysSoWhenThereIsNone) {
  EXPECT_THAT(cli({"run", adder(), "--use-random-data", "--keep-state"}).err,
              AllOf(HasSubstr("no variables"), HasSubstr("sum=state; see --feed-state")));
}

TEST_F(RunCommand, OutputsOfUnequalShapesLeaveNoFile) {
  ModelBuilder builder;
  builder.output(builder.input("x", Type::Float32, {1}, "shape_signature: [-1]"));
  folder_.write("runs/a.bin", raw_of<float>({1}));
  folder_.write("runs/b.bin", raw_of<float>({1, 2}));
  const TempDir target;
  const ProgramResult result = cli({"run", folder_.write("m.tflite", builder.bytes()), "--dataset",
                                    folder_ / "runs", "--output", target / "out.npz"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, HasSubstr("cannot be stacked"));
  EXPECT_TRUE(std::filesystem::is_empty(target.path()));
}

TEST_F(RunCommand, CompareListsTheDisagreementsFirst) {
  const auto classifier = [&](const std::string& name, float bias) {
    ModelBuilder builder;
    const int logits = builder.tensor("logits", Type::Float32, {1, 2});
    const int scores = builder.tensor("scores", Type::Float32, {1, 2});
    builder.op(Op::ADD,
               {builder.input("x", Type::Float32, {1, 2}),
                builder.constant<float>("bias", Type::Float32, {2}, {0, bias})},
               {logits});
    builder.op(Op::SOFTMAX, {logits}, {scores}, "SoftmaxOptions {beta: 1}");
    builder.output(scores);
    return folder_.write(name, builder.bytes()).string();
  };
  folder_.write("pairs/a.bin", raw_of<float>({9, 0}));
  folder_.write("pairs/b.bin", raw_of<float>({1, 0}));
  const ProgramResult result = cli({"compare", classifier("a.tflite", 0), classifier("b.tflite", 2),
                                    "--dataset", folder_ / "pairs", "--answers"});
  EXPECT_THAT(result.out, HasPartLike("disagree on 1 of 2 samples\n.*\n"
                                      "b.bin +class 0 0.731, class 1 0.269 +class 1 0.731, "
                                      "class 0 0.269 +differs\na.bin"));
}

}  // namespace
}  // namespace litelens::test
