#include <algorithm>

#include "core/base/file_name.h"
#include "core/base/text.h"
#include "core/saved/analysis.h"
#include "core/saved/analysis_file.h"

namespace litelens {
namespace {

SavedPredictions without_reader(const Predictions& predictions) {
  const AnswerReader& reader = *predictions.reader;
  SavedPredictions saved{.predictions = predictions, .main_output = reader.main_output()};
  saved.predictions.reader = nullptr;
  for (std::size_t output = 0; output < reader.graph().outputs.size(); ++output) {
    saved.labels.push_back(reader.labels(output));
  }
  return saved;
}

SavedAnalysis detach_analysis(const Analysis& analysis, const std::filesystem::path& folder,
                              const Progress& progress) {
  const auto remember = [&](const ModelPtr& model) {
    SavedModel saved = remember_model(*model, folder, progress);
    for (const auto& [changed, measured] : analysis.measured_on) {
      if (changed == model) saved.fingerprint = measured;
    }
    return saved;
  };
  SavedAnalysis saved{.model = remember(analysis.model)};
  std::vector<DatasetPtr> datasets;
  const auto index_of = [&](const DatasetPtr& dataset) {
    if (!dataset) return kNone;
    const auto index = std::ranges::find(datasets, dataset) - datasets.begin();
    if (index == std::ssize(datasets)) {
      datasets.push_back(dataset);
      saved.datasets.push_back(remember_dataset(*dataset, folder, progress));
    }
    return static_cast<int>(index);
  };
  saved.profile = analysis.profile;
  if (analysis.profile) saved.profile_dataset = index_of(analysis.profiled_on);
  if (analysis.predictions) {
    saved.predictions = without_reader(*analysis.predictions);
    saved.predictions->dataset = index_of(analysis.predicted_on);
    saved.predictions->keep_state = analysis.keep_state;
  }
  if (const ComparisonPtr& comparison = analysis.comparison) {
    const bool other_is_reference = comparison->candidate == analysis.model;
    saved.comparison = {
        remember(other_is_reference ? comparison->reference : comparison->candidate),
        other_is_reference,
        comparison->main().reference_subgraph,
        comparison->main().candidate_subgraph,
        analysis.measurement,
        analysis.measurement ? index_of(analysis.compared_on) : kNone,
        analysis.compared_on_is_for_candidate};
  }
  return saved;
}

}  // namespace

void save_analysis(const Analysis& analysis, const std::filesystem::path& path, AtomicFile& file,
                   const Progress& progress) {
  try {
    write_analysis(detach_analysis(analysis, absolute_path(path).parent_path(), progress), file,
                   progress);
  } catch (const Error& error) {
    fail("{} was not saved: {}", printable(path.string()), error.what());
  }
}

}  // namespace litelens
