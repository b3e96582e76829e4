#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace litelens {

// The right side of a matrix product, where the model keeps it.
struct WeightMatrix {
  const float* values = nullptr;
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  bool inputs_first = false;  // inputs×outputs rather than outputs×inputs.
  const float* bias = nullptr;
};

// The same in the order in which multiply() reads it on this CPU: in panels a few vectors wide.
class PackedWeights {
 public:
  struct Panel {
    std::size_t first_output = 0;
    std::size_t outputs = 0;
    std::size_t width = 0;          // `outputs` in whole vectors. The rest of a row is zero.
    const float* values = nullptr;  // A row for the bias, then one for each input.
  };

  PackedWeights() = default;
  explicit PackedWeights(const WeightMatrix& weights) { pack(weights); }

  // Keeps its memory where that is large enough.
  void pack(const WeightMatrix& weights);

  std::size_t inputs() const { return inputs_; }
  std::size_t outputs() const { return outputs_; }
  std::size_t bytes() const { return bytes_; }
  const std::vector<Panel>& panels() const { return panels_; }

 private:
  std::size_t inputs_ = 0;
  std::size_t outputs_ = 0;
  std::size_t bytes_ = 0;
  std::size_t capacity_ = 0;
  std::shared_ptr<std::byte> memory_;
  std::vector<Panel> panels_;
};

}  // namespace litelens
