#include "core/predict/kept_run.h"

#include <optional>

#include "core/base/error.h"

namespace litelens {

// The answers of a model with hundreds of outputs are cut short.
PredictOptions kept_answers(int subgraph, const AnswerFiles& files) {
  return {.subgraph = subgraph,
          .answers = {.labels = files.labels, .boxes = 20, .outputs = 4},
          .ground_truth = files.ground_truth,
          .rank = true};
}

ProfileAndPredictions profile_and_predict(const CompiledModel& model, const Dataset& dataset,
                                          const ProfileOptions& options, const AnswerFiles& files,
                                          ProfileListener listener,
                                          std::function<void(PredictionsPtr)> on_answers) {
  std::optional<Predictor> predictor;
  std::string trouble;
  try {
    listener.also =
        &predictor.emplace(model.model(), dataset, kept_answers(options.subgraph, files));
    predictor->on_snapshot = std::move(on_answers);
  } catch (const Error& error) {
    trouble = fmt::format("there are no predictions; {}", error.what());
  }
  Profile profile = run_profile(model, dataset, options, listener);
  if (!predictor) profile.warnings.push_back(trouble);
  return {std::make_shared<const Profile>(std::move(profile)),
          predictor ? std::make_shared<const Predictions>(predictor->predictions()) : nullptr};
}

}  // namespace litelens
