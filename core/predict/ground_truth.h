#pragma once

#include "core/dataset/dataset.h"
#include "core/predict/accuracy.h"
#include "core/predict/labels.h"

namespace litelens {

struct GroundTruth {
  std::vector<std::int32_t> classes;  // By sample. Empty without any.
  std::string source;                 // "the class folders", or a file's name.

  // For a model without labels: the classes' names, if there are as many as the model has classes.
  // They are taken in sorted order, as Keras and torchvision number them.
  Labels labels;

  std::vector<std::string> warnings;

  std::int32_t of(std::size_t sample) const {
    return sample < classes.size() ? classes[sample] : kNoClass;
  }
};

// From `file`, which must then fit the model. Without one, from the label arrays beside the samples
// or else from their folders; a warning says so if those look like classes but do not fit.
GroundTruth find_ground_truth(const Dataset& dataset, const Labels& labels, std::size_t classes,
                              const std::filesystem::path& file = {});

}  // namespace litelens
