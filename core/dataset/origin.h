#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/model/shape.h"

// Where samples come from, and what lies beside them: what ground truth is found by.
namespace litelens {

struct SampleOrigin {
  std::filesystem::path file;  // Empty for random data.
  std::string name;            // The file within the dataset's folder: "cats/001.jpg".
  std::string array;           // Its array within an .npz file.
  std::size_t row = 0;         // Within a stack, a table, or the windows of a sound.
  std::size_t rows = 1;
  std::size_t position = 0;  // Among all samples, those skipped as unreadable included.
};

// One of the two is filled.
struct LabelValues {
  std::vector<double> numbers;  // Row-major.
  std::vector<std::string> texts;
};

// An array, or a table's column, that lies beside the samples and is not one.
struct LabelArray {
  std::filesystem::path file;
  std::string name;  // "y_train.npy", "mnist.npz:y_test" or "iris.csv:species"
  Shape shape;       // The first axis counts samples; a second may be one-hot.

  // The SampleOrigin::position of the sample that its first row describes. Nothing unless it has
  // as many rows as one stack, or as the whole dataset.
  std::optional<std::size_t> first;

  // Fails, naming the file, on an array of Python objects or strings.
  std::function<LabelValues()> read;
};

}  // namespace litelens
