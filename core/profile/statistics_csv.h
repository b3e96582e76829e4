#pragma once

#include <string>

#include "core/dataset/dataset.h"
#include "core/profile/profile.h"

namespace litelens {

struct Int8Parameters {
  double scale = 0;
  int zero_point = 0;
};

// What asymmetric int8 quantization of this range would use. The range is widened to hold zero.
Int8Parameters int8_parameters(double min, double max);

// A table with a header, one line per tensor that has statistics. The dataset names the samples.
std::string statistics_csv(const Profile& profile, const Model& model, const Dataset& dataset);

}  // namespace litelens
