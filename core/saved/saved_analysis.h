#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/compare/measurement.h"
#include "core/predict/predictor.h"
#include "core/profile/profile.h"

// What an analysis file holds, as plain data that needs neither a model nor samples.
namespace litelens {

// Where a file was. The relative path starts at the analysis's folder, and may be empty.
struct SavedPath {
  std::filesystem::path absolute;
  std::filesystem::path relative;
};

// It tells a model from a later version of it. It is no proof against forgery.
struct Fingerprint {
  std::uint64_t size = 0;
  std::uint32_t content = 0;
  std::uint32_t graph = 0;  // Equal where operators and tensors keep their numbers and shapes.
};

struct SavedModel {
  SavedPath path;
  std::string entry;
  Fingerprint fingerprint;

  // The file's name, with the entry's if there is one. Printable.
  std::string name() const;
};

struct SavedDataset {
  DatasetRequest request;                 // Without its paths,
  std::vector<SavedPath> paths;           // which are here.
  std::vector<std::string> descriptions;  // For each input.
  std::vector<std::string> names;         // For each sample, unless they are random.

  std::size_t size() const {
    return request.random ? static_cast<std::size_t>(request.random->samples) : names.size();
  }
};

// Each `dataset` is an index into SavedAnalysis::datasets.
struct SavedPredictions {
  Predictions predictions;     // Without a reader.
  std::vector<Labels> labels;  // For each output.
  std::size_t main_output = 0;
  int dataset = 0;
  bool keep_state = false;
};

struct SavedComparison {
  SavedModel other;
  bool other_is_reference = false;
  int reference_subgraph = 0;
  int candidate_subgraph = 0;
  MeasurementPtr measurement;  // Null if only the files were compared.
  int dataset = kNone;
  bool dataset_is_for_candidate = false;
};

struct SavedAnalysis {
  SavedModel model;
  std::vector<SavedDataset> datasets;
  ProfilePtr profile;
  int profile_dataset = kNone;  // An imported profile has none.
  std::optional<SavedPredictions> predictions;
  std::optional<SavedComparison> comparison;
};

}  // namespace litelens
