#pragma once

#include <span>

#include "core/saved/saved_analysis.h"

// How an analysis remembers the models and samples that it does not hold, and finds them again.
// `folder` is the analysis's own.
namespace litelens {

// Reads every byte of the model.
SavedModel remember_model(const Model& model, const std::filesystem::path& folder,
                          const Progress& progress);

// The best comes last.
enum class ModelMatch {
  Missing,
  OtherGraph,  // The saved results would land on the wrong tensors.
  Changed,     // Other bytes, such as retrained weights, in the same graph.
  Same,
};

struct FoundAgain {
  ModelMatch match = ModelMatch::Missing;
  ModelPtr model;       // Null unless the results fit it.
  std::string trouble;  // A sentence, unless it is the same.
};

// The best match among these: where it lay from the analysis, the file of its name beside the
// analysis, its absolute path, and the file of its name in each of `also_in`. If the user has
// `chosen` a file, only that.
FoundAgain find_model_again(const SavedModel& saved, const std::filesystem::path& folder,
                            std::span<const std::filesystem::path> also_in,
                            const std::filesystem::path& chosen, const Progress& progress);

SavedDataset remember_dataset(const Dataset& dataset, const std::filesystem::path& folder,
                              const Progress& progress);

// The samples themselves if they are still there under the same names; or else only their names.
Dataset find_dataset_again(const SavedDataset& saved, const Model& model, int subgraph,
                           const std::filesystem::path& folder, const Progress& progress);

}  // namespace litelens
