#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/progress.h"
#include "core/model/tensor_values.h"

namespace litelens {

struct StatisticsRequest {
  Reading reading = Reading::Real;
  int bins = 256;                // 0 for no histogram, which saves a second pass.
  int channel_axis = kNone;      // kNone for no per-channel ranges.
  const Model* model = nullptr;  // If given, scanned weights are dropped from resident memory.
};

struct ValueStatistics {
  std::int64_t count = 0;
  std::int64_t nans = 0;
  std::int64_t infinities = 0;
  std::int64_t zeros = 0;

  // Over the finite values; NaN if there is none.
  double min = 0;
  double max = 0;
  double mean = 0;
  double deviation = 0;

  // For integer types: stored values at either end of the type's range. Symmetric quantization
  // leaves out the lowest value, so there -127 is int8's lower end.
  std::optional<std::int64_t> at_limits;

  // Equal bins over histogram_range, whose max falls in the last. Integers on one scale get the
  // same number of steps in every bin, so there may be fewer bins than were asked for.
  std::vector<std::uint64_t> histogram;
  ValueRange histogram_range;

  int channel_axis = kNone;
  std::vector<ValueRange> channels;  // Both ends are NaN where there is no finite value.

  double share(std::int64_t part) const {
    return count == 0 ? 0 : static_cast<double>(part) / static_cast<double>(count);
  }
};

ValueStatistics value_statistics(const TensorValues& values, const StatisticsRequest& request = {},
                                 const Progress& progress = {});

// The quantized axis, or else the axis of output channels for the operator that reads the tensor.
// kNone where channels mean nothing, as for a scalar.
int channel_axis_of(const Subgraph& graph, int tensor);

}  // namespace litelens
