#include "core/predict/predictor.h"

#include <gmock/gmock.h>

#include <cmath>

#include "core/predict/answer_text.h"
#include "tests/core/dataset/sample_builder.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

using namespace testing;

class Predicting : public Test {
 protected:
  // One operator, whose result is the only output.
  void use_model(Op code, const Shape& shape, const std::string& options = "") {
    ModelBuilder builder;
    const int result = builder.tensor("y", Type::Float32, shape);
    builder.op(code, {builder.input("x", Type::Float32, shape)}, {result}, options);
    builder.output(result);
    model_ = builder.build();
  }

  void use_classifier(std::int64_t classes) {
    use_model(Op::SOFTMAX, {1, classes}, "SoftmaxOptions {beta: 1}");
  }

  void add(const std::string& name, const std::vector<float>& values) {
    folder_.write("data/" + name, raw_of(values));
  }

  Predictions predict(const PredictOptions& options = {}) {
    const Dataset dataset = dataset_at(input_specs(*model_, 0)[0], {folder_ / "data"});
    Predictor predictor(model_, dataset, options);
    predictor.run(model_, {.threads = 2}, {});
    return predictor.predictions();
  }

  static std::string first_text(const Predictions& all) {
    const std::size_t main = all.reader->main_output();
    return answer_text(all.answers[0]->outputs[main], all.reader->labels(main), 5);
  }

  TempDir folder_;
  ModelPtr model_;
};

TEST_F(Predicting, RanksTheClassesWithTheirLabels) {
  use_classifier(3);
  add("a.bin", {0, std::log(6.F), std::log(3.F)});
  EXPECT_EQ(first_text(predict()), "class 1 0.600, class 2 0.300, class 0 0.100");
  EXPECT_EQ(
      first_text(predict({.answers = {.labels = folder_.write("l.txt", "a\nb\nc"), .top = 2}})),
      "b 0.600, c 0.300");
  EXPECT_THAT(error_of([&] { predict({.answers = {.labels = folder_.write("l.txt", "a\nb")}}); }),
              HasSubstr("has 2 labels, but the model's first output has 3 classes"));
}

TEST_F(Predicting, ImageNetLabelsWithoutTheBackgroundAreShiftedWithAWarning) {
  use_classifier(1001);
  std::vector<float> logits(1001);
  logits[8] = 50;
  add("a.bin", logits);
  std::string labels;
  for (int i = 0; i < 1000; ++i) labels += fmt::format("thing{}\n", i);
  const Predictions all = predict({.answers = {.labels = folder_.write("l.txt", labels)}});
  EXPECT_THAT(first_text(all), StartsWith("thing7 1.000"));
  EXPECT_THAT(all.warnings, ElementsAre(HasSubstr("background")));
}

TEST_F(Predicting, ClassFoldersGiveAccuracyAndConfusion) {
  use_classifier(6);
  add("ant/1.bin", {9, 5, 4, 3, 2, 1});
  add("ant/2.bin", {5, 9, 4, 3, 2, 1});
  add("fox/3.bin", {9, 5, 4, 3, 2, 1});
  add("other/4.bin", {9, 5, 4, 3, 2, 1});
  const Predictions all =
      predict({.answers = {.labels = folder_.write("l.txt", "Ant\nb\nc\nd\ne\nfox")}});
  EXPECT_EQ(accuracy_text(all.accuracy, 6), "Top-1 accuracy 33.3% (1 of 3), top-5 66.7%");
  EXPECT_THAT(all.accuracy.confusion,
              ElementsAre(Pair(Pair(0, 0), 1), Pair(Pair(0, 1), 1), Pair(Pair(5, 0), 1)));
  EXPECT_THAT(all.warnings, ElementsAre(HasSubstr("'other' fits none")));

  const Predictions unlabelled = predict();
  EXPECT_EQ(unlabelled.accuracy.samples, 0U);
  EXPECT_THAT(unlabelled.warnings, ElementsAre(HasSubstr("there is no accuracy")));
}

TEST_F(Predicting, OneProbabilityIsTwoClassesInTheOrderOfTheirFolders) {
  use_model(Op::LOGISTIC, {1, 1});
  add("cats/1.bin", {-std::log(3.F)});
  add("dogs/2.bin", {2});
  const Predictions all = predict();
  EXPECT_EQ(first_text(all), "cats 0.750, dogs 0.250");
  EXPECT_EQ(all.accuracy.right_in_top1, 2U);
}

TEST_F(Predicting, GroundTruthComesFromATableOrAnArray) {
  use_classifier(2);
  add("x/a.bin", {1, 0});
  add("x/b.bin", {1, 0});
  add("y/b.bin", {0, 1});
  const auto truth = [&](const std::string& name, const std::string& content) {
    return predict({.answers = {.labels = folder_.write("l.txt", "no\nyes")},
                    .ground_truth = folder_.write(name, content)})
        .truth->classes;
  };
  EXPECT_THAT(truth("t.csv", "a,no\nx/b.bin,yes\nC:\\data\\y\\b.bin,1\n"), ElementsAre(0, 1, 1));
  EXPECT_THAT(truth("t.csv", "id;label;file\r\n7;Yes;a.bin\r\n8;no;y/b.bin\r\n"),
              ElementsAre(1, kNoClass, 0));
  EXPECT_THAT(truth("t.npy", npy_of("<i4", "(3,)", raw_of<int>({1, 0, 1}))), ElementsAre(1, 0, 1));
  EXPECT_THAT(truth("t.npy", npy_of("<f4", "(3, 2)", raw_of<float>({0, 1, 1, 0, 1, 0}))),
              ElementsAre(1, 0, 0));
  EXPECT_THAT(error_of([&] { truth("t.csv", "b.bin,no\n"); }), HasSubstr("several folders"));
  EXPECT_THAT(error_of([&] { truth("t.csv", "a,no\na,yes\n"); }), HasSubstr("line 2"));
  EXPECT_THAT(error_of([&] { truth("t.csv", "z.bin,no\n"); }), HasSubstr("none of the dataset's"));
  EXPECT_THAT(error_of([&] { truth("t.npy", npy_of("<i4", "(1,)", raw_of<int>({1}))); }),
              HasSubstr("1 row for 3 samples"));
}

TEST_F(Predicting, ALabelArrayBesideAStackIsItsGroundTruth) {
  use_classifier(2);
  folder_.write("data/x_test.npy", npy_of("<f4", "(3, 2)", raw_of<float>({1, 0, 1, 0, 0, 1})));
  folder_.write("data/y_test.npy", npy_of("<i4", "(3,)", raw_of<int>({0, 1, 1})));
  const Predictions all = predict();
  EXPECT_EQ(all.truth->source, "y_test.npy");
  EXPECT_EQ(accuracy_text(all.accuracy, 2), "Top-1 accuracy 66.7% (2 of 3)");
}

TEST_F(Predicting, TheSampleBehindAHugeRangeRanksFirst) {
  use_model(Op::NEG, {1, 2});
  for (int i = 0; i < 60; ++i) add(fmt::format("{:02}.bin", i), {-1, 1});
  add("17.bin", {-1, 199});
  add("40.bin", {-3, 1});
  EXPECT_THAT(predict({.rank = true}).stretches,
              ElementsAre(FieldsAre(17, 100, _), FieldsAre(40, 2, _)));
  add("55.bin", {NAN, 1});
  EXPECT_THAT(predict({.rank = true}).stretches[0], FieldsAre(55, INFINITY, _));
}

TEST_F(Predicting, ASegmenterGivesEachClassItsShareOfThePixels) {
  use_model(Op::SOFTMAX, {1, 8, 8, 2}, "SoftmaxOptions {beta: 1}");
  std::vector<float> logits(128);
  for (int pixel = 48; pixel < 64; ++pixel) logits[2 * pixel + 1] = 1;
  add("a.bin", logits);
  const Predictions all = predict();
  EXPECT_EQ(first_text(all), "class 0 75.0%, class 1 25.0%");
  const Dataset dataset = dataset_at(input_specs(*model_, 0)[0], {folder_ / "data"});
  const auto mask = predict_mask(model_, all, dataset, 0, false);
  ASSERT_TRUE(mask);
  EXPECT_EQ(mask->classes[47], 0);
  EXPECT_EQ(mask->classes[48], 1);
}

TEST_F(Predicting, APictureOrAReconstructionIsOnlyValues) {
  use_model(Op::NEG, {1, 8, 8, 3});
  add("a.bin", std::vector<float>(192, 2));
  EXPECT_EQ(first_text(predict()), "-2, -2, -2, -2, -2, ... (192 values)");
  use_model(Op::NEG, {1, 192});
  EXPECT_EQ(predict().answers[0]->outputs[0].kind, OutputKind::Values);
}

TEST(Detections, AreReadInTheFormThatTheMetadataGives) {
  const std::vector<std::vector<float>> outputs{
      {50, 20, 20, 10, 10, 10, 4, 4, 0, 0, 0, 0}, {3, 7, 9}, {0.25F, 0.5F, 0.9F}, {2}};
  using Box = PortMetadata::Box;
  const auto boxes = read_boxes({0, 1, 2, 3, {.form = Box::Form::CentreAndSize, .in_pixels = true}},
                                outputs, {100, 40}, 10);
  ASSERT_EQ(boxes.size(), 2U) << "the third is past the count";
  EXPECT_THAT(boxes[0].found, FieldsAre(7, 0.5F));
  EXPECT_THAT(boxes[1], FieldsAre(FloatEq(0.4F), FloatEq(0.375F), FloatEq(0.6F), FloatEq(0.625F),
                                  FieldsAre(3, 0.25F)));
  EXPECT_THAT(read_boxes({0, 1, 2, 3, {.order = {1, 0, 3, 2}}}, outputs, {}, 10)[1],
              FieldsAre(20, 50, 10, 20, _));
}

}  // namespace
}  // namespace litelens::test
