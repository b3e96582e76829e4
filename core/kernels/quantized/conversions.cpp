#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/real_values.h"
#include "core/kernels/quantized/step_map.h"
#include "core/kernels/quantized/steps.h"
#include "core/kernels/quantized/weights.h"

namespace litelens::quantized {
namespace {

StepFunction requantizing(const Node& node) {
  const KernelAffine in = input_affine(node.input(0));
  const KernelAffine out = output_affine(node.output());
  const Multiplier by = to_multiplier(double{in.scale} / out.scale);
  return [=](std::int32_t stored) {
    const auto steps = saturate<std::int32_t>(std::int64_t{stored} - in.zero_point);
    return std::int64_t{out.zero_point} + rescale(steps, by);
  };
}

std::unique_ptr<Kernel> make_quantize(Node& node) {
  if (node.input(0).type() != Type::Float32) return mapping_steps(requantizing)(node);
  return stateless([](Node& current) { quantize(current.input(0), current.output()); })(node);
}

// Brings each input to the output's scale, in floats as the runtime does, and then joins them.
class RescalingConcatenation : public Kernel {
 public:
  explicit RescalingConcatenation(Node& node) {
    const KernelAffine out = output_affine(node.output());
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      require_same_type(node.input(i), node.output());
      const KernelAffine in = input_affine(node.input(i));
      const float scale = in.scale * (1 / out.scale);
      const float offset = static_cast<float>(-in.zero_point) * scale;
      maps_.emplace_back([=](std::int32_t stored) -> std::int64_t {
        if (in == out) return stored;
        return std::int64_t{out.zero_point} +
               round_to_int(static_cast<float>(stored) * scale + offset);
      });
    }
  }

  void run(Node& node) override {
    Node joining = node;
    std::vector<Array> inputs(maps_.size(),
                              Array(node.output().type(), nullptr, &node.output().quantization()));
    for (std::size_t i = 0; i < maps_.size(); ++i) {
      maps_[i].apply(node.input(i), inputs[i]);
      joining.inputs[i] = &inputs[i];
    }
    make_plain(joining)->run(joining);
  }

 private:
  std::vector<StepMap> maps_;
};

std::string unless_scales_differ(const Subgraph& graph, const Operator& op) {
  const auto differs = [&](int input) {
    if (input == kNone || op.outputs.empty()) return false;
    const Quantization& in = graph.tensors[input].quantization;
    const Quantization& out = graph.tensors[op.outputs[0]].quantization;
    return in.scales.size() == 1 && out.scales.size() == 1 &&
           (in.scales != out.scales || in.zero_points != out.zero_points);
  };
  return std::ranges::any_of(op.inputs, differs) ? "" : "its inputs need no rescaling";
}

// Rows of a quantized table, as floats.
void look_up_embeddings(Node& node) {
  const Array& table = node.input(1);
  require_rank(node.input(0), 1, "the list of rows");
  require(table.rank() >= 2 && table.size() > 0, "the table is no matrix, or empty");
  const std::int64_t length = table.size() / table.dim(0);
  Shape shape = table.shape();
  shape[0] = node.input(0).size();
  node.output().announce(shape);
  const bool has_blocks = has_scale_tensor(table);
  const std::vector<float>& scales = table.quantization().scales;
  require(has_blocks || scales.size() == 1 ||
              (std::ssize(scales) == table.dim(0) && table.quantization().axis == 0),
          "the table needs one scale, or one for each row");
  const std::vector<std::int64_t> rows = node.input(0).integers();
  for (const std::int64_t row : rows) kernels::require_index(row, table.dim(0));
  float* out = node.output().allocate<float>(shape).data();
  const Weights steps = has_blocks ? Weights{} : hybrid_weights(table);
  for (const std::int64_t row : rows) {
    if (has_blocks) {
      read_real(node, 1, row * length, std::span(out, length));
    } else {
      const float scale = scales[scales.size() == 1 ? 0 : row];
      for (std::int64_t i = 0; i < length; ++i) {
        out[i] = static_cast<float>(steps[row * length + i]) * scale;
      }
    }
    out += length;
  }
}

std::unique_ptr<Kernel> make_embedding_lookup(Node& node) {
  if (node.output().type() != Type::Float32) return make_plain(node);
  return stateless(look_up_embeddings)(node);
}

}  // namespace

void add_conversions(Registry& registry) {
  registry.add(Op::QUANTIZE,
               {make_quantize, Domain::Quantized,
                input_types({Type::Float32, Type::Int8, Type::UInt8, Type::Int16, Type::Int32})});
  registry.add(Op::CONCATENATION,
               {stateful<RescalingConcatenation>(), Domain::Quantized, unless_scales_differ});
  registry.add(Op::EMBEDDING_LOOKUP, {make_embedding_lookup, Domain::Quantized});
}

}  // namespace litelens::quantized
