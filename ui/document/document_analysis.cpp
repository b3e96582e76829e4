#include "ui/document/document_analysis.h"

#include "ui/document/compare_runner.h"
#include "ui/document/profile_runner.h"

namespace litelens::ui {

Analysis analysis_of(const Document& document) {
  const DocumentProfile& profiling = document.profiling();
  const bool is_complete =
      profiling.state == ProfileState::Finished || profiling.state == ProfileState::Imported;
  const DocumentPredictions& predicting = document.predicting();
  const ComparePlan& compared = document.comparer().plan();
  return {.model = document.model_ptr(),
          .profile = is_complete ? profiling.profile : nullptr,
          .profiled_on = profiling.dataset,
          .predictions = predicting.predictions,
          .predicted_on = predicting.samples.dataset,
          .keep_state = predicting.samples.keep_state,
          .comparison = compared.comparison,
          .measurement = document.comparer().measurement(),
          .compared_on = compared.dataset,
          .compared_on_is_for_candidate = compared.dataset_is_for_candidate};
}

void show_analysis(Document& document, const Analysis& analysis) {
  if (analysis.comparison) {
    document.comparer().show(
        {analysis.comparison, analysis.compared_on, analysis.compared_on_is_for_candidate},
        analysis.measurement);
  }
  if (const ProfilePtr& profile = analysis.profile) {
    const auto state = analysis.profiled_on ? ProfileState::Finished : ProfileState::Imported;
    document.set_samples({analysis.profiled_on, profile->subgraph});
    document.set_profiling({state, profile, analysis.profiled_on});
    document.profiler().choose_tensor_to_watch(profile->subgraph);
  }
  if (const PredictionsPtr& predictions = analysis.predictions) {
    const DocumentDataset samples{analysis.predicted_on, predictions->subgraph,
                                  analysis.keep_state};
    document.set_samples(samples);
    document.set_predicting({predictions, samples});
  }
}

}  // namespace litelens::ui
