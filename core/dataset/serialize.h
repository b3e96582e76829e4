#pragma once

#include <filesystem>
#include <vector>

#include "core/dataset/dataset.h"

namespace litelens {

// Writes every sample as a raw little-endian file, named to sort in the dataset's order. `folder`
// must be new or empty, and appears whole or not at all. With several inputs, each gets a
// subfolder. Returns the folder of each input.
// If the dataset skips bad samples, their errors go to `skipped`.
std::vector<std::filesystem::path> serialize_dataset(const Dataset& dataset,
                                                     const std::filesystem::path& folder,
                                                     const Progress& progress = {},
                                                     std::vector<std::string>* skipped = nullptr);

}  // namespace litelens
