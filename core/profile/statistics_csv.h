#pragma once

#include <string>

#include "core/dataset/dataset.h"
#include "core/profile/profile.h"

namespace litelens {

// A table with a header, one line per tensor that has statistics. The dataset names the samples.
std::string statistics_csv(const Profile& profile, const Model& model, const Dataset& dataset);

}  // namespace litelens
