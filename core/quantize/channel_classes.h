#pragma once

#include <map>
#include <vector>

#include "core/base/progress.h"
#include "core/quantize/calibration.h"
#include "core/quantize/integer_choice.h"

namespace litelens {

// The channels of a graph's activations, along their last axis, in classes that can only be
// multiplied by one factor together: those that an ADD joins, or that a pool or a slice hands on.
struct ChannelClasses {
  // By tensor and channel.
  std::map<int, std::vector<std::size_t>> class_of;

  // By class: layers write and read all of it, and their weights can take up the factor.
  std::vector<bool> is_free;
};

ChannelClasses find_channel_classes(const Model& source, const Subgraph& graph,
                                    const FloatCauses& causes, const Calibration& calibration,
                                    const Progress& progress);

}  // namespace litelens
