#pragma once

#include <filesystem>
#include <utility>
#include <vector>

#include "core/base/atomic_file.h"
#include "core/saved/saved_analysis.h"
#include "core/saved/saved_inputs.h"

namespace litelens {

// What was found out about one model. Each of the three parts may be null.
struct Analysis {
  ModelPtr model;

  ProfilePtr profile;
  DatasetPtr profiled_on;  // Null for an imported profile.

  PredictionsPtr predictions;
  DatasetPtr predicted_on;
  bool keep_state = false;

  ComparisonPtr comparison;    // One of its two models is `model`.
  MeasurementPtr measurement;  // Null if only the files were compared.
  DatasetPtr compared_on;
  bool compared_on_is_for_candidate = false;

  // Models that have changed since some of the results were measured, and what they were then. So
  // saving an opened analysis again does not pass old results off as the new model's.
  std::vector<std::pair<ModelPtr, Fingerprint>> measured_on;

  bool empty() const { return !profile && !predictions && !comparison; }
};

// `file` is to become `path`. It is committed, or else an earlier file stays whole.
void save_analysis(const Analysis& analysis, const std::filesystem::path& path, AtomicFile& file,
                   const Progress& progress = {});

// Where to look for an analysis's models, beyond where it says.
struct ModelHints {
  std::filesystem::path model;  // The user's own choice, as is `other`.
  std::filesystem::path other;
  std::vector<std::filesystem::path> folders;
};

struct OpenedAnalysis {
  Analysis
      analysis;  // Empty without the model, and without its comparison if the other is missing.
  FoundAgain model;
  FoundAgain other;  // Only for a comparison.
};

// Finds the models and samples of what read_analysis(path) gave. Fails if the file's results cannot
// be of the model that it names.
OpenedAnalysis open_analysis(const SavedAnalysis& saved, const std::filesystem::path& path,
                             const ModelHints& hints = {}, const Progress& progress = {});

}  // namespace litelens
