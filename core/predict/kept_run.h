#pragma once

#include "core/predict/predictor.h"
#include "core/profile/profiler.h"

// Runs whose every answer is kept, for the window and for a saved analysis.
namespace litelens {

// What the user chose in place of the packed labels, and of the ground truth among the samples.
struct AnswerFiles {
  std::filesystem::path labels;
  std::filesystem::path ground_truth;
};

PredictOptions kept_answers(int subgraph, const AnswerFiles& files);

struct ProfileAndPredictions {
  ProfilePtr profile;
  PredictionsPtr predictions;  // If null, one of the profile's warnings says why.
};

// One run gives both. The callback is as Predictor::on_snapshot.
ProfileAndPredictions profile_and_predict(const CompiledModel& model, const Dataset& dataset,
                                          const ProfileOptions& options, const AnswerFiles& files,
                                          ProfileListener listener,
                                          std::function<void(PredictionsPtr)> on_answers = {});

}  // namespace litelens
