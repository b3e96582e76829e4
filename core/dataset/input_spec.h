#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/affine.h"
#include "core/model/model.h"

namespace litelens {

// value = (pixel − mean) / deviation, for pixels of 0..255. One entry, or one per channel in the
// order that the model takes them.
struct PixelNormalization {
  std::vector<float> mean;
  std::vector<float> deviation;
};

// What one graph input takes.
struct InputSpec {
  std::string name;
  Type type = Type::Float32;
  Shape shape;         // -1 for an unknown dimension.
  Shape stored_shape;  // The file's placeholder for `shape`; may be left empty.
  int tensor = 0;
  std::string signature_name;
  float scale = 0;  // 0 unless the input is quantized.
  std::int64_t zero_point = 0;

  // From TFLite Metadata.
  std::optional<PixelNormalization> normalization;
  int sample_rate = 0;
  int audio_channels = 0;

  bool is_quantized() const { return scale > 0; }

  // It leaves values as they are unless the input is quantized.
  Affine affine() const {
    return is_quantized() ? Affine{scale, static_cast<double>(zero_point)} : Affine{};
  }
};

// In the order of the graph's inputs.
std::vector<InputSpec> input_specs(const Model& model, int subgraph);

// The subgraph with this name or signature key. 0 for an empty name or a model with one graph.
int find_graph(const Model& model, std::string_view name);

// "input 'image' (tensor 0)", printable.
std::string input_label(const InputSpec& input);

// "1×240×240×3 float32 = 172,800 values × 4 bytes = 691,200 bytes"
std::string sample_size_text(const InputSpec& input);

}  // namespace litelens
