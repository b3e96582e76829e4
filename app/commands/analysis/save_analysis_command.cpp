#include "app/commands/commands.h"
#include "app/commands/common/graph_arguments.h"
#include "app/commands/common/progress_bar.h"
#include "app/commands/common/run_flags.h"
#include "core/base/text.h"
#include "core/formats/open_model.h"
#include "core/predict/kept_run.h"
#include "core/profile/profile_csv.h"
#include "core/saved/analysis.h"
#include "core/saved/analysis_file.h"

namespace litelens {
namespace {

struct SaveAnalysisFlags {
  GraphArguments graph;
  RunFlags run;
  ModelArguments other;
  ProfileOptions options;
  bool predict_only = false;
  std::string labels;
  std::string ground_truth;
  std::string output;
};

ComparisonPtr pair_with_other(const SaveAnalysisFlags& flags, const ModelPtr& model,
                              const std::stop_token& stop) {
  std::pair<ModelPtr, int> reference{model, flags.options.subgraph};
  std::pair<ModelPtr, int> candidate{flags.other.open(stop), 0};
  candidate.second = flags.graph.model.subgraph
                         ? flags.graph.model.subgraph_of(*candidate.first)
                         : find_graph(*candidate.first, flags.graph.graph_name);
  if (is_coarser(*reference.first, *candidate.first)) std::swap(reference, candidate);
  return std::make_shared<const Comparison>(
      compare_models(reference.first, candidate.first, reference.second, candidate.second, {stop}));
}

void run_for_analysis(const SaveAnalysisFlags& flags, const DatasetPtr& dataset, Analysis& analysis,
                      const std::stop_token& stop) {
  const AnswerFiles files{flags.labels, flags.ground_truth};
  ProgressBar bar;
  const auto show = [&](const RunProgress& now) { bar.show("Running", now.done, now.total); };
  // A file that was named must fit, though a profile would go on without predictions.
  if (flags.predict_only || !flags.labels.empty() || !flags.ground_truth.empty()) {
    Predictor predictor(analysis.model, *dataset, kept_answers(flags.options.subgraph, files));
    if (flags.predict_only) {
      predictor.run(analysis.model, flags.run.options, {stop, show});
      analysis.predictions = std::make_shared<const Predictions>(predictor.predictions());
    }
  }
  if (!flags.predict_only) {
    const auto [profile, predictions] =
        profile_and_predict(analysis.model, *dataset, flags.options, files, {stop, show});
    analysis.profile = profile;
    analysis.predictions = predictions;
  }
  analysis.profiled_on = analysis.predicted_on = dataset;
  analysis.keep_state = flags.options.keep_state;
}

void measure_for_analysis(const SaveAnalysisFlags& flags, const DatasetPtr& dataset,
                          Analysis& analysis, const std::stop_token& stop) {
  ProgressBar bar;
  analysis.compared_on = dataset;
  analysis.compared_on_is_for_candidate = analysis.comparison->candidate == analysis.model;
  analysis.measurement = std::make_shared<const Measurement>(measure_error(
      *analysis.comparison, *dataset,
      {.dataset_is_for_candidate = analysis.compared_on_is_for_candidate,
       .histograms = true,
       .threads = flags.options.threads,
       .stop = stop,
       .on_progress = [&](const RunProgress& now) { bar.show("Comparing", now.done, now.total); },
       .answers = AnswerOptions{.labels = flags.labels, .top = 3}}));
}

void print_new_warnings(const Analysis& analysis, std::vector<std::string> told) {
  const auto tell = [&](const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      if (std::ranges::count(told, warning) != 0) continue;
      print_note("warning: " + told.emplace_back(warning));
    }
  };
  if (analysis.profile) tell(analysis.profile->warnings);
  if (analysis.predictions) tell(analysis.predictions->warnings);
  if (analysis.comparison) {
    tell(comparison_warnings(*analysis.comparison, analysis.measurement.get()));
  }
}

int run_save_analysis(SaveAnalysisFlags& flags, const std::stop_token& stop) {
  const bool compares = !flags.other.path.empty();
  const bool runs = flags.run.dataset.names_a_dataset();
  require(runs || compares, "there is nothing to save; give --dataset, --compare or both");
  require(!compares || flags.run.feed_state.empty(),
          "--compare starts each sample from a fresh state, so it cannot go with --feed-state");
  Analysis analysis{.model = flags.graph.open(stop)};
  const Model& model = *analysis.model;
  flags.options.subgraph = flags.graph.subgraph_of(model);
  flags.options.threads = flags.run.options.threads;
  flags.options.keep_state = flags.run.options.keep_state;
  const std::filesystem::path path = flags.output.empty()
                                         ? path_beside_model(model, kAnalysisExtension)
                                         : std::filesystem::path(flags.output);
  refuse_to_overwrite_model(path, model);
  refuse_to_overwrite(path, flags.labels, "the labels");
  refuse_to_overwrite(path, flags.ground_truth, "the ground truth");
  if (compares) {
    analysis.comparison = pair_with_other(flags, analysis.model, stop);
    refuse_to_overwrite_model(path, *analysis.comparison->reference);
    refuse_to_overwrite_model(path, *analysis.comparison->candidate);
    if (runs) require_measurable(*analysis.comparison);
  }
  DatasetPtr dataset;
  if (runs) {
    dataset = std::make_shared<const Dataset>(
        flags.run.open_dataset_for(model, flags.options.subgraph, stop));
    dataset->refuse_to_overwrite(path);
  }

  // A place that cannot be written fails now, not after the run.
  AtomicFile file(path);
  if (runs) run_for_analysis(flags, dataset, analysis, stop);
  if (runs && compares) measure_for_analysis(flags, dataset, analysis, stop);
  print_new_warnings(analysis, runs ? dataset->warnings() : std::vector<std::string>());
  save_analysis(analysis, path, file, {stop});
  print_note("Wrote the analysis to " + path.string());
  return kExitSuccess;
}

}  // namespace

Command save_analysis_command() {
  const auto flags = std::make_shared<SaveAnalysisFlags>();
  Command command{
      .name = "save-analysis",
      .summary = "Save a profile, predictions and a comparison as one file for the window",
      .run = [flags](const std::stop_token& stop) { return run_save_analysis(*flags, stop); },
      .footer = "Example: save-analysis model.tflite --dataset samples.npy --compare int8.tflite"};
  flags->graph.add_to(command);
  command.arguments.insert(
      command.arguments.end(),
      {{"-o,--output", &flags->output, "The file (default: <model stem>.litelens beside the model)",
        "FILE"},
       {"--compare", &flags->other.path, "Also compare with this model", "FILE"},
       {"--compare-entry", &flags->other.entry, "Which model, if that file holds several", "NAME"},
       {"--predict-only", &flags->predict_only, "Make no profile"},
       {"--histogram-num-bins", &flags->options.bins, "Bins in each histogram (default: 256)", "N"},
       {"--single-pass", &flags->options.single_pass,
        "Profile in one pass: exact ranges and totals, close counts"},
       {"--labels", &flags->labels, "A label on each line (default: those packed with the model)",
        "FILE"},
       {"--ground-truth", &flags->ground_truth,
        "A CSV of names and labels, or an .npy of classes (default: label arrays or class folders)",
        "FILE"}});
  flags->run.add_to(command);
  return command;
}

}  // namespace litelens
