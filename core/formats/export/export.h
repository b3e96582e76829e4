#pragma once

#include <filesystem>

#include "core/base/progress.h"
#include "core/model/tensor_values.h"

// The extension of `output` picks the format. Every export streams in constant memory, is atomic,
// and refuses to overwrite the model.
namespace litelens {

// One constant, as .npy or .csv (or alone in an .npz or .h5).
void export_tensor(const Model& model, int subgraph, int tensor,
                   const std::filesystem::path& output, Reading reading,
                   const Progress& progress = {});

// Any values, such as an activation of `model`, as .npy or .csv.
void export_values(const Model& model, const TensorValues& values,
                   const std::filesystem::path& output, Reading reading,
                   const Progress& progress = {});

struct ExportSummary {
  std::size_t constants = 0;
  std::vector<std::string> skipped;  // Why, for each constant whose values are unreadable.
};

// A whole subgraph, as .npz or .h5.
ExportSummary export_subgraph(const Model& model, int subgraph, const std::filesystem::path& output,
                              Reading reading, const Progress& progress = {});

}  // namespace litelens
