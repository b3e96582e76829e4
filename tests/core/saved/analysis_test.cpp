#include "core/saved/analysis.h"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "core/compare/comparison_csv.h"
#include "core/formats/open_model.h"
#include "core/predict/kept_run.h"
#include "core/predict/predictions_csv.h"
#include "core/profile/profile_csv.h"
#include "core/profile/statistics_csv.h"
#include "core/saved/analysis_file.h"
#include "core/saved/encoding.h"
#include "tests/core/dataset/sample_builder.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

// Three classes: the input times a weight.
std::string weighted_model(float weight, Op op = Op::MUL) {
  ModelBuilder builder;
  const int in = builder.input("in", Type::Float32, {1, 3});
  const int by = builder.constant<float>("by", Type::Float32, {3}, {weight, weight, weight});
  const int product = builder.tensor("product", Type::Float32, {1, 3});
  const int out = builder.tensor("out", Type::Float32, {1, 3});
  builder.op(op, {in, by}, {product});
  builder.op(Op::SOFTMAX, {product}, {out}, "SoftmaxOptions {beta: 1}");
  builder.output(out);
  return builder.bytes();
}

// All that can be exported from it.
std::string tables_of(const Analysis& analysis) {
  std::string text = profile_csv(*analysis.profile) +
                     statistics_csv(*analysis.profile, *analysis.model, *analysis.profiled_on) +
                     accuracy_text(analysis.predictions->accuracy, 3) +
                     comparison_csv(*analysis.comparison, analysis.measurement.get());
  for (const auto& answer : analysis.predictions->answers) {
    text += predictions_csv_lines(*analysis.predictions, *analysis.predicted_on, *answer, SIZE_MAX);
  }
  for (const ActivationError& row : analysis.measurement->rows) {
    const TwinHistogram& both = row.sums.histogram;
    text +=
        fmt::format("{} {} {} {}\n", both.min(), both.max(), both.reference(), both.candidate());
  }
  return text + analysis.measurement->answers.summary();
}

class SavedAnalysisTest : public testing::Test {
 protected:
  void SetUp() override {
    const ModelPtr model = open_model(folder.write("mine/a.tflite", weighted_model(2)));
    folder.write("mine/data/ant/1.bin", raw_of<float>({3, 1, -0.0F}));
    folder.write("mine/data/bee/2.bin", raw_of<float>({std::nanf(""), 2, kInfinity}));
    folder.write("mine/data/cat/3.bin", raw_of<float>({0, 1, 2}));
    const auto dataset = std::make_shared<const Dataset>(
        input_specs(*model, 0), DatasetRequest{.sources = {{folder / "mine/data"}}});
    const auto [profile, predictions] = profile_and_predict(model, *dataset, {.bins = 8}, {}, {});
    const auto comparison = std::make_shared<const Comparison>(
        compare_models(model, open_model(folder.write("mine/b.tflite", weighted_model(2.5F)))));
    const auto measurement = std::make_shared<const Measurement>(
        measure_error(*comparison, *dataset, {.histograms = true, .answers = AnswerOptions()}));
    made = {model, profile, dataset, predictions, dataset, false, comparison, measurement, dataset};
    expected = tables_of(made);
    save(made, path);
  }

  static void save(const Analysis& analysis, const fs::path& to, const Progress& progress = {}) {
    AtomicFile file(to);
    save_analysis(analysis, to, file, progress);
  }

  static OpenedAnalysis open(const fs::path& from, const ModelHints& hints = {}) {
    return open_analysis(read_analysis(from), from, hints);
  }

  // Only these files reach the colleague.
  fs::path send(const std::vector<std::string>& models) {
    for (const std::string& name : models) {
      folder.write("theirs/" + name, read_file(folder / ("mine/" + name)));
    }
    fs::path sent = folder.write("theirs/sent.litelens", read_file(path));
    made = {};
    remove_all(folder / "mine");
    return sent;
  }

  std::string error_with(const std::string& bytes) const {
    return error_of([&] { read_analysis(folder.write("bad.litelens", bytes)); });
  }

  TempDir folder;
  fs::path path = folder / "mine/saved.litelens";
  Analysis made;
  std::string expected;
};

TEST_F(SavedAnalysisTest, AColleagueSeesTheSameWithoutTheDataset) {
  const OpenedAnalysis opened = open(send({"a.tflite", "b.tflite"}));
  EXPECT_EQ(opened.model.match, ModelMatch::Same);
  EXPECT_EQ(opened.other.match, ModelMatch::Same);
  EXPECT_EQ(tables_of(opened.analysis), expected);
  EXPECT_THAT(expected, AllOf(HasSubstr("bee/2.bin"), HasSubstr(",cat,"), HasSubstr("(2 of 3)")));
  EXPECT_EQ(opened.analysis.predictions->stretches.at(0).factor, kInfinity);
  EXPECT_EQ(opened.analysis.profiled_on, opened.analysis.compared_on);
  EXPECT_THAT(error_of([&] { sample_of(*opened.analysis.profiled_on); }),
              AllOf(HasSubstr("holds no samples"), HasSubstr("data")));
}

TEST_F(SavedAnalysisTest, SamplesThatMovedWithItAreReadAgainUnlessTheyAreOthers) {
  made = {};
  rename(folder / "mine", folder / "moved");
  EXPECT_THAT(stored_values(*open(folder / "moved/saved.litelens").analysis.profiled_on, 2),
              testing::ElementsAre(0, 1, 2));
  folder.write("moved/data/ant/0.bin", raw_of<float>({9, 9, 9}));
  const Analysis analysis = open(folder / "moved/saved.litelens").analysis;
  EXPECT_EQ(tables_of(analysis), expected);
  EXPECT_THAT(error_of([&] { sample_of(*analysis.profiled_on); }), HasSubstr("holds no samples"));
}

TEST_F(SavedAnalysisTest, NumbersAndNamesKeepTheirBits) {
  SavedAnalysis saved = read_analysis(path);
  Profile profile = *saved.profile;
  const std::vector<std::uint64_t> counts{70'000, std::uint64_t{1} << 60};
  profile.tensors[0].min = -0.0;
  profile.tensors[0].counts = Counts(counts);
  profile.tensors[1].counts = Counts(std::span(counts).first(1));
  profile.tensors[0].statistics->mean = std::nan("");
  profile.tensors[0].statistics->deviation = -kInfinity;
  saved.profile = std::make_shared<const Profile>(profile);
  saved.datasets[0].names[1] = std::string("\xff\0z", 3);
  saved.datasets[0].request.sources[0] = {
      .shape = Shape{1, -1},
      .image = {PixelRange::Custom, {{1, 2}, {3}}, true, {}, ImageFit::Pad, ResizeFilter::Area}};
  SavedAnalysis read;
  encode_analysis(saved, [&](Bytes content) { read = decode_analysis(content); });

  const TensorProfile& row = read.profile->tensors[0];
  EXPECT_TRUE(std::signbit(row.min));
  EXPECT_EQ(row.counts.values(), counts);
  EXPECT_EQ(read.profile->tensors[1].counts.total(), 70'000U);
  EXPECT_TRUE(std::isnan(row.statistics->mean));
  EXPECT_EQ(row.statistics->deviation, -kInfinity);
  EXPECT_EQ(read.datasets[0].names, saved.datasets[0].names);
  const InputSource& source = read.datasets[0].request.sources[0];
  EXPECT_EQ(source.shape, (Shape{1, -1}));
  EXPECT_THAT(source.image.custom.mean, testing::ElementsAre(1, 2));
  EXPECT_EQ(std::tuple(source.image.range, source.image.bgr, source.image.fit, source.image.filter),
            std::tuple(PixelRange::Custom, true, ImageFit::Pad, ResizeFilter::Area));
}

TEST_F(SavedAnalysisTest, RetrainedWeightsAreToldEvenAfterItIsSavedAgain) {
  const fs::path sent = send({"b.tflite"});
  folder.write("theirs/a.tflite", weighted_model(3));
  const OpenedAnalysis opened = open(sent);
  EXPECT_THAT(opened.model.trouble, HasSubstr("a.tflite has changed since"));
  EXPECT_THAT(expected, testing::StartsWith(profile_csv(*opened.analysis.profile)));
  EXPECT_THAT(opened.analysis.comparison->warnings.at(0), HasSubstr("as they are now"));
  save(opened.analysis, sent);
  EXPECT_EQ(open(sent).model.match, ModelMatch::Changed);
}

TEST_F(SavedAnalysisTest, ResultsAreNeverPutOnAnotherGraph) {
  const fs::path sent = send({"b.tflite"});
  EXPECT_THAT(open(sent).model.trouble, HasSubstr("a.tflite is missing"));
  folder.write("theirs/a.tflite", weighted_model(2, Op::ADD));
  const OpenedAnalysis opened = open(sent);
  EXPECT_EQ(opened.model.match, ModelMatch::OtherGraph);
  EXPECT_TRUE(opened.analysis.empty());
  const fs::path found = folder.write("elsewhere/renamed.tflite", weighted_model(2));
  EXPECT_EQ(open(sent, {found}).model.match, ModelMatch::Same);
}

TEST_F(SavedAnalysisTest, WithoutTheOtherModelOnlyTheComparisonIsLeftOut) {
  const OpenedAnalysis opened = open(send({"a.tflite"}));
  EXPECT_THAT(opened.other.trouble, HasSubstr("b.tflite is missing"));
  EXPECT_EQ(opened.analysis.comparison, nullptr);
  EXPECT_EQ(opened.analysis.predictions->answers.size(), 3U);
}

TEST_F(SavedAnalysisTest, ACancelledSaveLeavesTheEarlierFile) {
  const std::string before = read_file(path);
  made.profile = nullptr;
  for (int allowed = 0; allowed < 3; ++allowed) {
    std::stop_source stop;
    const auto count = [&, steps = 0](auto, auto) mutable {
      if (steps++ == allowed) stop.request_stop();
    };
    EXPECT_THROW(save(made, path, {stop.get_token(), count}), Cancelled);
    EXPECT_EQ(read_file(path), before);
  }
}

TEST_F(SavedAnalysisTest, NoCutAndNoChangeOfContentGoesUnnoticed) {
  const std::string whole = read_file(path);
  const auto error_in = [&](const std::string& bytes) {
    return error_of([&] { read_analysis_bytes(bytes_of(bytes), "x.litelens"); });
  };
  const auto content_of = [](const std::string& bytes) {
    std::string content;
    encode_analysis(read_analysis_bytes(bytes_of(bytes), "x.litelens"),
                    [&](Bytes encoded) { content = as_text(encoded); }, {});
    return content;
  };
  constexpr std::size_t kAfterGzipHeader = 26;
  for (std::size_t place = kAfterGzipHeader; place < whole.size(); place += 13) {
    EXPECT_THAT(error_in(whole.substr(0, place)), HasSubstr("x.litelens is a damaged analysis"));
    std::string changed = whole;
    changed[place] = static_cast<char>(~changed[place]);
    // Deflate has several ways to say the same, such as two distances back into a run of zeros.
    if (error_in(changed) == "no error") {
      EXPECT_EQ(content_of(changed), content_of(whole));
    } else {
      EXPECT_THAT(error_in(changed), HasSubstr("x.litelens is a damaged analysis"));
    }
  }
  EXPECT_THAT(error_in(whole + "more"), HasSubstr("damaged"));
}

TEST_F(SavedAnalysisTest, LaterFormatsOtherFilesAndHugeClaimsAreRefused) {
  const std::string whole = read_file(path);
  EXPECT_THAT(error_with(std::string(whole).replace(8, 1, "\2")),
              AllOf(HasSubstr("bad.litelens"), HasSubstr("format 2"), HasSubstr("later LiteLens")));
  EXPECT_THAT(error_with(std::string(whole).replace(12, 4, "\xff\xff\xff\x7f")),
              HasSubstr("limit of 1.0 GiB"));
  EXPECT_THAT(error_with("<html>"), HasSubstr("not a LiteLens analysis"));
  EXPECT_THAT(error_with(""), HasSubstr("cut off"));
  EXPECT_THAT(error_of([&] { open_model(path); }), HasSubstr("show-analysis"));
}

TEST_F(SavedAnalysisTest, ARowForATensorThatTheModelLacksIsDamage) {
  SavedAnalysis saved = read_analysis(path);
  Profile profile = *saved.profile;
  profile.tensors.back().tensor = 99;
  saved.profile = std::make_shared<const Profile>(profile);
  EXPECT_THAT(error_of([&] { open_analysis(saved, path); }),
              AllOf(HasSubstr("damaged"), HasSubstr("no tensor 99")));
}

// Never write this file again: every release must open it. Its CSVs are what `profile`, `run` and
// `compare` gave for the same samples.
TEST(AnalysisOfFormat1, OpensWhole) {
  const fs::path fixtures = source_path("tests/fixtures/analysis");
  const fs::path path = fixtures / "format-1.litelens";
  const OpenedAnalysis opened =
      open_analysis(read_analysis(path), path, {.folders = {source_path("resources/sample")}});
  ASSERT_EQ(opened.model.match, ModelMatch::Same);
  ASSERT_EQ(opened.other.match, ModelMatch::Same);
  const Analysis& analysis = opened.analysis;
  EXPECT_EQ(profile_csv(*analysis.profile), read_file(fixtures / "format-1-profile.csv"));
  std::string predictions(kPredictionsHeader);
  for (const auto& answer : analysis.predictions->answers) {
    predictions += predictions_csv_lines(*analysis.predictions, *analysis.predicted_on, *answer, 5);
  }
  EXPECT_EQ(predictions, read_file(fixtures / "format-1-predictions.csv"));
  EXPECT_EQ(analysis.predictions->accuracy.right_in_top1, 4U);
  EXPECT_EQ(analysis.measurement->answers.summary(), "The models agree on all 4 samples");
  const ActivationError& culprit = analysis.measurement->rows[analysis.measurement->ranking[0]];
  EXPECT_EQ(culprit.candidate.op, 5);
  EXPECT_NEAR(culprit.sums.own.sqnr_db(), 30.81, 0.05);
}

// A change here would make every saved model that was retrained look like another graph.
TEST(AnalysisOfFormat1, FingerprintsAreWorkedOutAsTheyWere) {
  const Fingerprint saved =
      read_analysis(source_path("tests/fixtures/analysis/format-1.litelens")).model.fingerprint;
  const ModelPtr model = open_model(source_path("resources/sample/shapes_f32.tflite"));
  EXPECT_EQ(remember_model(*model, ".", {}).fingerprint.graph, saved.graph);
}

}  // namespace
}  // namespace litelens::test
