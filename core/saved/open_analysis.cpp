#include <algorithm>
#include <map>
#include <tuple>

#include "core/base/file_name.h"
#include "core/model/affine.h"
#include "core/saved/analysis.h"
#include "core/saved/analysis_file.h"

namespace litelens {
namespace {

const Subgraph& saved_subgraph(const Model& model, int subgraph) {
  require(subgraph >= 0 && subgraph < std::ssize(model.subgraphs), "the model has no subgraph {}",
          subgraph);
  return model.subgraphs[subgraph];
}

const Tensor& saved_tensor(const Subgraph& graph, int tensor) {
  require(tensor >= 0 && tensor < std::ssize(graph.tensors), "the model has no tensor {}", tensor);
  return graph.tensors[tensor];
}

void require_profile_fits(const Profile& profile, const Model& model) {
  const Subgraph& graph = saved_subgraph(model, profile.subgraph);
  for (const auto* rows : {&profile.tensors, &profile.without_values}) {
    for (const TensorProfile& row : *rows) saved_tensor(graph, row.tensor);
  }
  require(
      profile.operator_seconds.empty() || profile.operator_seconds.size() == graph.operators.size(),
      "its times are not of the model's operators");
}

void require_rows_fit(const SavedComparison& saved, const Model& reference,
                      const Model& candidate) {
  const auto tensor_at = [](const Model& model, int subgraph, const Place& place) -> const Tensor& {
    const Tensor& tensor = saved_tensor(model.subgraphs[subgraph], place.tensor);
    require(place.subgraph == subgraph && place.op == tensor.producer,
            "tensor {} does not come from node {}", place.tensor, place.op);
    return tensor;
  };
  for (const ActivationError& row : saved.measurement->rows) {
    tensor_at(reference, saved.reference_subgraph, row.reference);
    const Tensor& tensor = tensor_at(candidate, saved.candidate_subgraph, row.candidate);
    require(!(row.step > 0) || has_one_scale(tensor), "tensor {} has no scale",
            row.candidate.tensor);
  }
}

PredictionsPtr with_reader(const SavedPredictions& saved, const ModelPtr& model) {
  auto all = std::make_shared<Predictions>(saved.predictions);
  const Subgraph& graph = saved_subgraph(*model, all->subgraph);
  for (const Stretch& stretch : all->stretches) saved_tensor(graph, stretch.tensor);
  all->reader = std::make_shared<const AnswerReader>(
      AnswerReader::with_labels(model, all->subgraph, saved.labels, saved.main_output));
  return all;
}

// Ties the saved results to the models that were found.
class AnalysisOpener {
 public:
  AnalysisOpener(const SavedAnalysis& saved, std::filesystem::path folder, OpenedAnalysis& opened,
                 const Progress& progress)
      : saved_(saved), folder_(std::move(folder)), opened_(opened), progress_(progress) {}

  void attach() {
    Analysis& analysis = opened_.analysis;
    const ModelPtr& model = analysis.model = opened_.model.model;
    note_change(opened_.model, saved_.model);
    if (saved_.profile) {
      require_profile_fits(*saved_.profile, *model);
      analysis.profile = saved_.profile;
      analysis.profiled_on = dataset(saved_.profile_dataset, *model, saved_.profile->subgraph);
    }
    if (const auto& predictions = saved_.predictions) {
      analysis.predictions = with_reader(*predictions, model);
      analysis.predicted_on = dataset(predictions->dataset, *model, analysis.predictions->subgraph);
      analysis.keep_state = predictions->keep_state;
    }
    if (opened_.other.model) attach_comparison(*saved_.comparison);
  }

 private:
  void note_change(const FoundAgain& found, const SavedModel& saved) {
    if (found.match != ModelMatch::Changed) return;
    opened_.analysis.measured_on.emplace_back(found.model, saved.fingerprint);
  }

  // Parts that shared their samples do so again.
  DatasetPtr dataset(int index, const Model& model, int subgraph) {
    if (index == kNone) return nullptr;
    DatasetPtr& known = datasets_[{index, &model, subgraph}];
    if (!known) {
      known = std::make_shared<const Dataset>(
          find_dataset_again(saved_.datasets[index], model, subgraph, folder_, progress_));
    }
    return known;
  }

  void attach_comparison(const SavedComparison& saved) {
    Analysis& analysis = opened_.analysis;
    const ModelPtr& reference = saved.other_is_reference ? opened_.other.model : analysis.model;
    const ModelPtr& candidate = saved.other_is_reference ? analysis.model : opened_.other.model;
    saved_subgraph(*reference, saved.reference_subgraph);
    saved_subgraph(*candidate, saved.candidate_subgraph);
    note_change(opened_.other, saved.other);
    Comparison comparison = compare_models(reference, candidate, saved.reference_subgraph,
                                           saved.candidate_subgraph, progress_);
    if (!analysis.measured_on.empty()) {
      comparison.warnings.insert(comparison.warnings.begin(),
                                 "A model has changed since this was saved. Weights and changes "
                                 "are those of the files as they are now.");
    }
    analysis.comparison = std::make_shared<const Comparison>(std::move(comparison));
    if (!saved.measurement) return;
    require_rows_fit(saved, *reference, *candidate);
    analysis.measurement = saved.measurement;
    analysis.compared_on_is_for_candidate = saved.dataset_is_for_candidate;
    analysis.compared_on = saved.dataset_is_for_candidate
                               ? dataset(saved.dataset, *candidate, saved.candidate_subgraph)
                               : dataset(saved.dataset, *reference, saved.reference_subgraph);
  }

  const SavedAnalysis& saved_;
  std::filesystem::path folder_;
  OpenedAnalysis& opened_;
  const Progress& progress_;
  std::map<std::tuple<int, const Model*, int>, DatasetPtr> datasets_;
};

}  // namespace

OpenedAnalysis open_analysis(const SavedAnalysis& saved, const std::filesystem::path& path,
                             const ModelHints& hints, const Progress& progress) {
  const std::filesystem::path folder = absolute_path(path).parent_path();
  OpenedAnalysis opened{
      .model = find_model_again(saved.model, folder, hints.folders, hints.model, progress)};
  if (saved.comparison) {
    std::vector<std::filesystem::path> folders = hints.folders;
    if (opened.model.model) folders.push_back(opened.model.model->source.path.parent_path());
    opened.other =
        find_model_again(saved.comparison->other, folder, folders, hints.other, progress);
  }
  if (!opened.model.model) return opened;
  try {
    AnalysisOpener(saved, folder, opened, progress).attach();
  } catch (const Error& error) {
    fail_as_damaged(path, error.what());
  }
  return opened;
}

}  // namespace litelens
