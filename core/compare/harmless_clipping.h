#pragma once

#include <span>

#include "core/model/saturation.h"

namespace litelens {

// The quantizer leaves values out of a range where they make no difference to its readers. Counted
// as error, they would rank a sound layer first.
class HarmlessClipping {
 public:
  HarmlessClipping() = default;
  HarmlessClipping(const Subgraph& graph, int tensor);

  // Moves such values of the reference to the end of the tensor's range.
  void forgive(std::span<float> reference) const;

 private:
  ValueRange range_ = kAllValues;

  // Before a SOFTMAX, values below `floor_` are harmless in a row that peaks at `least_peak_` or
  // more.
  std::size_t row_ = 0;
  double floor_ = 0;
  double least_peak_ = 0;
};

}  // namespace litelens
