#pragma once

#include <filesystem>
#include <vector>

#include "core/base/progress.h"
#include "core/model/model.h"

namespace litelens {

inline constexpr std::string_view kInstrumentedSuffix = "_instrumented.tflite";

// Writes the model with these tensors added to the subgraph's outputs and to its signatures.
// Everything else is kept byte for byte, fields newer than this release included.
void write_instrumented_model(const Model& model, int subgraph, const std::vector<int>& tensors,
                              const std::filesystem::path& output, const Progress& progress = {});

}  // namespace litelens
