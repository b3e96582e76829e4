#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/dataset/dataset.h"

// Each source of ground truth gives a text for every sample: a class's name or number, or nothing.
namespace litelens {

struct TruthTexts {
  std::vector<std::string> by_sample;
  std::string source;        // "the class folders", or a file's name.
  bool are_numbers = false;  // From an array of numbers, which never stand for labels.
};

// The name of the folder that each sample is in, below the dataset's own.
TruthTexts truth_from_folders(const Dataset& dataset);

// From the label arrays beside the samples. A row of several numbers is one-hot.
TruthTexts truth_from_arrays(const Dataset& dataset, const std::vector<LabelArray>& arrays);

// An .npy file with a row for each sample, or a table of names and labels.
TruthTexts truth_from_file(const Dataset& dataset, const std::filesystem::path& path);

}  // namespace litelens
