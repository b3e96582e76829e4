#pragma once

#include <optional>
#include <vector>

#include "core/model/tensor.h"

namespace litelens {

// Which of a tensor's scales belongs to which of its values.
class ScaleLayout {
 public:
  // Nothing if the quantization's axes or block size do not fit the shape, which must be valid.
  static std::optional<ScaleLayout> of(const Shape& shape, const Quantization& quantization);

  std::int64_t scale_count() const { return scale_count_; }
  std::int64_t scale_index(std::int64_t value) const;

  // How many values from this one on share its scale.
  std::int64_t run_length(std::int64_t value) const;

 private:
  struct Axis {
    std::int64_t stride;  // Between neighbours on this axis, in values.
    std::int64_t size;
    std::int64_t block;
    std::int64_t blocks;
  };

  std::vector<Axis> axes_;  // Slowest first, as the scales are stored.
  std::int64_t scale_count_ = 1;
};

}  // namespace litelens
