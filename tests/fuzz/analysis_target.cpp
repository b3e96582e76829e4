#include "core/analysis/health/health.h"
#include "core/compare/comparison_csv.h"
#include "core/compare/comparison_tables.h"
#include "core/formats/open_model.h"
#include "core/predict/answer_text.h"
#include "core/predict/kept_run.h"
#include "core/predict/predictions_csv.h"
#include "core/profile/profile_csv.h"
#include "core/profile/statistics_csv.h"
#include "core/saved/analysis.h"
#include "core/saved/analysis_file.h"
#include "core/saved/encoding.h"
#include "tests/fuzz/targets.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

std::string joined_outputs_model(Type type, const std::string& quantization) {
  ModelBuilder builder;
  const int in = builder.input("in", type, {1, 2}, quantization);
  const int half = builder.tensor("half", type, {1, 2}, quantization);
  const int out = builder.tensor("out", type, {1, 4}, quantization);
  builder.op(Op::RELU, {in}, {half});
  builder.op(Op::CONCATENATION, {in, half}, {out}, "ConcatenationOptions {axis: 1}");
  builder.output(out);
  return builder.bytes();
}

// Every analysis is opened on these, wherever it says that its models are.
struct FuzzedTwins {
  TempDir folder;
  std::filesystem::path floating = folder.write("f", joined_outputs_model(Type::Float32, ""));
  std::filesystem::path quantized = folder.write(
      "q", joined_outputs_model(Type::Int8, "quantization: {scale: [0.1], zero_point: [0]}"));
};

const FuzzedTwins& fuzzed_twins() {
  static const FuzzedTwins twins;
  return twins;
}

void show_everything(const Analysis& analysis) {
  if (analysis.profile) check_profile(*analysis.model, *analysis.profile);
  if (analysis.profile && analysis.profiled_on) {
    statistics_csv(*analysis.profile, *analysis.model, *analysis.profiled_on);
  }
  if (const PredictionsPtr& all = analysis.predictions) {
    const std::size_t main = all->reader->main_output();
    for (const auto& answer : all->answers) {
      predictions_csv_lines(*all, *analysis.predicted_on, *answer, SIZE_MAX);
      answer_text(answer->outputs[main], all->reader->labels(main), 3);
    }
  }
  if (!analysis.measurement) return;
  comparison_csv(*analysis.comparison, analysis.measurement.get());
  culprit_text(*analysis.comparison, *analysis.measurement);
  output_texts(*analysis.comparison, *analysis.measurement);
  analysis.measurement->answers.summary();
}

}  // namespace

void feed_analysis(Bytes input) {
  // No changed file gets past its checksum, so any other input is taken for the content.
  SavedAnalysis saved = as_text(input).starts_with("LITELENS")
                            ? read_analysis_bytes(input, "fuzzed")
                            : decode_analysis(input);
  if (saved.profile) profile_csv(*saved.profile);
  for (SavedDataset& dataset : saved.datasets) {
    for (SavedPath& path : dataset.paths) path = {};  // No folder of this machine is walked.
  }
  const FuzzedTwins& twins = fuzzed_twins();
  show_everything(open_analysis(saved, "fuzzed", {twins.quantized, twins.floating}).analysis);
}

std::vector<std::string> analysis_seeds() {
  const FuzzedTwins& twins = fuzzed_twins();
  const ModelPtr model = open_model(twins.quantized);
  const auto comparison =
      std::make_shared<const Comparison>(compare_models(open_model(twins.floating), model));
  const auto path = twins.folder / "seed";
  std::vector<std::string> seeds;
  for (const DatasetRequest& request :
       {DatasetRequest{.random = RandomData{2}},
        DatasetRequest{.sources = {{twins.folder.write("s.csv", "a,b,label\n1,2,1\n2,1,0\n")}}}}) {
    const auto dataset = std::make_shared<const Dataset>(input_specs(*model, 0), request);
    const auto [profile, predictions] = profile_and_predict(model, *dataset, {.bins = 4}, {}, {});
    const auto measurement =
        std::make_shared<const Measurement>(measure_error(*comparison, *dataset,
                                                          {.dataset_is_for_candidate = true,
                                                           .histograms = !request.random,
                                                           .answers = AnswerOptions()}));
    AtomicFile file(path);
    save_analysis({model, profile, dataset, predictions, dataset, false, comparison, measurement,
                   dataset, true},
                  path, file);
    encode_analysis(read_analysis(path),
                    [&](Bytes content) { seeds.emplace_back(as_text(content)); });
  }
  seeds.push_back(read_file(path));
  return seeds;
}

}  // namespace litelens::test
