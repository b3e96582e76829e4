#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "tests/support/model_builder.h"

namespace litelens::test {

// Float tensors of 1×4. A name's first letter tells a test which tensor it is; with `mangled`, the
// rest differs from the other model's.
class SmallNet {
 public:
  explicit SmallNet(bool mangled = false, const Shape& input_shape = {1, 4})
      : suffix_(mangled ? "/other" : "") {
    input = builder_.input("x" + suffix_, Type::Float32, input_shape);
  }

  int op(Op code, const std::vector<int>& inputs, const std::string& name,
         const std::string& options = "") {
    const int output = builder_.tensor(name + suffix_, Type::Float32, {1, 4});
    builder_.op(code, inputs, {output}, options);
    return output;
  }

  int dense(int from, const std::string& name, int seed, const std::string& activation = "NONE") {
    std::vector<float> weights(16);
    for (int i = 0; i < 16; ++i) weights[i] = std::sin(static_cast<float>(seed * 7 + i * i * seed));
    return op(Op::FULLY_CONNECTED, {from, builder_.constant("w", Type::Float32, {4, 4}, weights)},
              name, "FullyConnectedOptions {fused_activation_function: " + activation + "}");
  }

  int through_int8(int from) {
    const int stored =
        builder_.tensor("q", Type::Int8, {1, 4}, "quantization: {scale: [0.1], zero_point: [0]}");
    builder_.op(Op::QUANTIZE, {from}, {stored});
    return op(Op::DEQUANTIZE, {stored}, "d");
  }

  ModelPtr ending_in(int output) {
    builder_.output(output);
    return builder_.build();
  }

  int input;

 private:
  ModelBuilder builder_;
  std::string suffix_;
};

inline ModelPtr plain_net(Op middle = Op::RELU) {
  SmallNet net;
  return net.ending_in(net.dense(net.op(middle, {net.dense(net.input, "a", 1)}, "b"), "c", 2));
}

}  // namespace litelens::test
