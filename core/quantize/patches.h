#pragma once

#include <span>
#include <vector>

#include "core/kernels/array.h"
#include "core/quantize/layer.h"

namespace litelens {

// Some of the places at which a layer is applied, and what it reads at each.
struct Patches {
  struct Tap {
    std::uint32_t sample = 0;
    std::int64_t offset = kNone;  // Of its channel 0 in the sample's input; kNone in the padding.
  };

  std::size_t count = 0;
  std::size_t channels = 0;  // Of the input.
  std::vector<Tap> taps;     // Patch after patch.
};

// At most `wanted`, spread evenly over the samples and their places.
Patches pick_patches(const Operator& op, const Layer& layer, std::span<const Array> inputs,
                     std::span<const Array> outputs, std::size_t wanted);

// Writes the columns [first, first + columns) of each patch in turn, as one group of outputs reads
// them.
void gather_patches(const Patches& patches, const Layer& layer, std::span<const Array> inputs,
                    std::size_t group, std::size_t first, std::size_t columns, float* out);

}  // namespace litelens
