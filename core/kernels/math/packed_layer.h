#pragma once

#include <cstddef>
#include <vector>

namespace litelens::simd {

// A fully connected layer for processors with 32 vector registers of 16 floats. Debian's XNNPACK
// fills only seven of them with sums, and leaves the clamp and the check to a second pass.
class PackedLayer {
 public:
  static bool suits_this_cpu();

  // `weights` are outputs×inputs, or the reverse if `inputs_first`. `bias` may be null.
  PackedLayer(std::size_t inputs, std::size_t outputs, const float* weights, bool inputs_first,
              const float* bias);

  // False, with the output left in any state, if a sum was NaN or infinite.
  bool run(std::size_t rows, const float* input, float min, float max, float* output) const;

 private:
  struct alignas(64) Line {
    float values[16];
  };

  std::size_t inputs_;
  std::size_t outputs_;
  std::vector<Line> panels_;  // For each run of up to 64 outputs: its bias, then a row per input.
};

}  // namespace litelens::simd
