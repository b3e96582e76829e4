#include "tests/core/rewrite/net.h"

#include <cmath>
#include <cstdlib>

#include "core/base/atomic_file.h"

namespace litelens::test {

Net::Ref Net::input(const Shape& shape, const std::string& extra) {
  return {builder.input(next_name(), Type::Float32, shape, extra), shape};
}

Net::Ref Net::constant(const Shape& shape, const std::vector<float>& values) {
  return {builder.constant(next_name(), Type::Float32, shape, values), shape};
}

std::vector<float> Net::uniform(std::int64_t count, float size) {
  std::vector<float> values(count);
  for (float& value : values) value = size * (static_cast<float>(pick(2001)) / 1000 - 1);
  return values;
}

Net::Ref Net::noise(const Shape& shape, float size) {
  return constant(shape, uniform(element_count(shape).value_or(0), size));
}

Net::Ref Net::integers(const std::vector<std::int32_t>& values, Shape shape) {
  if (shape.empty()) shape = {std::ssize(values)};
  return {builder.constant(next_name(), Type::Int32, shape, values), shape};
}

Net::Ref Net::op(Op code, const std::vector<Ref>& inputs, const Shape& result,
                 const std::string& options, int version, Type type) {
  std::vector<int> indices;
  indices.reserve(inputs.size());
  for (const Ref& input : inputs) indices.push_back(input.index);
  const int output = builder.tensor(next_name(), type, result);
  builder.op(code, indices, {output}, options, version);
  return {output, result};
}

Net::Ref Net::conv(const Ref& input, std::int64_t channels, std::int64_t size,
                   const std::string& activation, float octaves) {
  const std::int64_t row = size * size * input.shape[3];
  std::vector<float> weights = uniform(channels * row, 2 / std::sqrt(static_cast<float>(row)));
  std::vector<float> bias = uniform(channels, 0.2F);
  for (std::int64_t channel = 0; channel < channels; ++channel) {
    const float factor =
        std::exp2(-octaves * static_cast<float>(channel) / static_cast<float>(channels));
    bias[channel] *= factor;
    for (float& weight : std::span(weights).subspan(channel * row, row)) weight *= factor;
  }
  return op(
      Op::CONV_2D,
      {input, constant({channels, size, size, input.shape[3]}, weights),
       constant({channels}, bias)},
      {input.shape[0], input.shape[1], input.shape[2], channels},
      "Conv2DOptions {stride_w: 1, stride_h: 1, fused_activation_function: " + activation + "}");
}

Net::Ref Net::depthwise(const Ref& input, std::int64_t multiplier) {
  Shape result = input.shape;
  result[3] *= multiplier;
  return op(Op::DEPTHWISE_CONV_2D,
            {input, noise({1, 3, 3, result[3]}, 0.6F), noise({result[3]}, 0.2F)}, result,
            fmt::format("DepthwiseConv2DOptions {{stride_w: 1, stride_h: 1, depth_multiplier: {}}}",
                        multiplier));
}

Net::Ref Net::dense(const Ref& input, std::int64_t outputs) {
  const std::int64_t row = element_count(input.shape).value_or(0) / input.shape[0];
  return op(Op::FULLY_CONNECTED,
            {input, noise({outputs, row}, 2 / std::sqrt(static_cast<float>(row))),
             noise({outputs}, 0.2F)},
            {input.shape[0], outputs}, "FullyConnectedOptions {}");
}

ModelPtr Net::finish(const std::vector<Ref>& outputs) {
  for (const Ref& output : outputs) builder.output(output.index);
  return builder.build();
}

Dataset random_data(const Model& model, std::int64_t samples, double min, double max) {
  return {input_specs(model, 0), {.random = RandomData{samples, min, max}}};
}

QuantizeResult quantized(const ModelPtr& model, const QuantizeOptions& options,
                         std::int64_t samples) {
  const Dataset dataset = random_data(*model, samples);
  return quantize_model(model, &dataset, options, TempDir() / "quantized.tflite");
}

EditResult edited(const ModelPtr& model, const EditRequest& request) {
  return edit_model(model, request, TempDir() / "edited.tflite");
}

void keep_for_oracle(const std::string& name, const Model& model) {
  if (const char* folder = std::getenv("LITELENS_KEEP_MODELS")) {
    write_file(std::filesystem::path(folder) / (name + ".tflite"), bytes_of_model(model));
  }
}

double worst_db(const QuantizeResult& result) {
  double worst = INFINITY;
  for (const OutputAgreement& output : result.agreement.value_or(Agreement()).outputs) {
    worst = std::min(worst, output.whole.sqnr_db());
  }
  return result.agreement ? worst : std::nan("");
}

std::vector<std::string> operator_names(const Model& model) {
  std::vector<std::string> names;
  names.reserve(model.subgraphs[0].operators.size());
  for (const Operator& op : model.subgraphs[0].operators) names.push_back(op.name);
  return names;
}

std::string bytes_of_model(const Model& model) {
  return std::string(as_text(model.source.bytes.view));
}

}  // namespace litelens::test
