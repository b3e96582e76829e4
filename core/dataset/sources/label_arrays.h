#pragma once

#include <vector>

#include "core/dataset/sources/file_reader.h"

// Tells labels from arrays that merely do not fit, and pairs them with their samples.
namespace litelens {

struct SampleStack {
  std::string file;
  std::string array;
  std::size_t first = 0;
  std::size_t count = 0;
};

// By its name, or else by having one number, or one row of integers, for each of so many samples.
bool holds_labels(const std::string& file, const SpareArray& spare,
                  const std::set<std::size_t>& counts);

LabelArray label_array(const std::filesystem::path& root, const std::string& file,
                       const SpareArray& spare, const std::vector<SampleStack>& stacks,
                       std::size_t samples);

// For a dataset that is one file, such as x_test.npy: the .npy files in its folder that are named
// as the labels of the same part of the data.
std::vector<SampleFile> label_files_beside(const std::filesystem::path& file);

}  // namespace litelens
