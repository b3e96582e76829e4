#include "app/commands/analysis/analysis_summary.h"
#include "app/commands/commands.h"
#include "core/base/text.h"
#include "core/compare/comparison_csv.h"
#include "core/predict/predictions_csv.h"
#include "core/profile/profile_csv.h"
#include "core/profile/statistics_csv.h"
#include "core/saved/analysis_file.h"

namespace litelens {
namespace {

struct ShowAnalysisFlags {
  std::string path;
  std::string model;
  std::string other;
  std::string csv;
  bool json = false;
};

void print_saved_table(const ShowAnalysisFlags& flags, const SavedAnalysis& saved,
                       const OpenedAnalysis& opened) {
  const std::string& part = flags.csv;
  const bool is_there = part == "profile"       ? saved.profile != nullptr
                        : part == "statistics"  ? saved.profile_dataset != kNone
                        : part == "predictions" ? saved.predictions.has_value()
                                                : saved.comparison.has_value();
  require(is_there, "{} holds no {}; without --csv, it lists what it holds", printable(flags.path),
          part);
  if (part == "profile") {
    for (const TensorProfile& row : saved.profile->tensors) print_result(profile_csv({&row, 1}));
    return;
  }
  const Analysis& analysis = opened.analysis;
  require(analysis.model != nullptr, "--csv {} needs the model; name it with --model FILE", part);
  if (part == "statistics") {
    print_result(statistics_csv(*analysis.profile, *analysis.model, *analysis.profiled_on));
  } else if (part == "predictions") {
    print_result(kPredictionsHeader);
    for (const auto& answer : analysis.predictions->answers) {
      print_result(
          predictions_csv_lines(*analysis.predictions, *analysis.predicted_on, *answer, SIZE_MAX));
    }
  } else {
    require(analysis.comparison != nullptr,
            "--csv comparison needs the other model; name it with --compare FILE");
    print_result(comparison_csv(*analysis.comparison, analysis.measurement.get()));
  }
}

int run_show_analysis(const ShowAnalysisFlags& flags, const std::stop_token& stop) {
  require(!flags.json || flags.csv.empty(), "give either --json or --csv, not both");
  const SavedAnalysis saved = read_analysis(flags.path, {stop});
  const OpenedAnalysis opened =
      open_analysis(saved, flags.path, {flags.model, flags.other}, {stop});
  for (const FoundAgain* found : {&opened.model, &opened.other}) {
    if (!found->trouble.empty()) print_note("warning: " + found->trouble);
  }
  if (!flags.csv.empty()) {
    print_saved_table(flags, saved, opened);
  } else if (flags.json) {
    print_analysis_json(saved, opened);
  } else {
    print_analysis_text(saved, opened);
  }
  return kExitSuccess;
}

}  // namespace

Command show_analysis_command() {
  const auto flags = std::make_shared<ShowAnalysisFlags>();
  return {
      .name = "show-analysis",
      .summary = "List what a saved analysis holds, or print a part of it as CSV",
      .arguments = {{"FILE", &flags->path, "The analysis", "", true},
                    {"--csv",
                     &flags->csv,
                     "Print this part",
                     "PART",
                     false,
                     {"profile", "statistics", "predictions", "comparison"}},
                    {"--json", &flags->json, "Print the list as JSON"},
                    {"--model", &flags->model, "The model, if it has moved", "FILE"},
                    {"--compare", &flags->other, "The model that it was compared with", "FILE"}},
      .run = [flags](const std::stop_token& stop) { return run_show_analysis(*flags, stop); },
  };
}

}  // namespace litelens
