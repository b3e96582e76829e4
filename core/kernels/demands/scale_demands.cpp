#include <algorithm>
#include <cmath>

#include "core/kernels/demands/demands.h"
#include "core/model/operator_table.h"

namespace litelens::kernels {
namespace {

double scale_of(const Tensor& tensor) {
  return tensor.quantization->scales.empty() ? 0 : tensor.quantization->scales[0];
}

bool has_zero_point(const Tensor& tensor) {
  return std::ranges::any_of(tensor.quantization->zero_points,
                             [](auto point) { return point != 0; });
}

std::string scale_text_of(const Tensor& tensor) {
  return has_one_scale(tensor) ? affine_text(affine_of(tensor.quantization)) : "no scale";
}

class ScaleDemands {
 public:
  ScaleDemands(const Subgraph& graph, const Operator& op)
      : graph_(graph), op_(op), facts_(facts_of(op)), result_(graph.tensors[op.outputs[0]]) {}

  void run() const {
    const bool rescales =
        facts_.scale_rule == ScaleRule::Free || facts_.scale_rule == ScaleRule::Fixed;
    if ((rescales && op_.code != Op::QUANTIZE) || op_.code == Op::DEQUANTIZE ||
        op_.code == Op::CONCATENATION || op_.code == Op::REDUCE_PROD) {
      symmetric_int16();
    }
    if (const auto ports = layer_ports(graph_, op_)) return of_layer(*ports);
    if (facts_.traits.contains(Trait::Compares)) return of_comparison();
    switch (op_.code) {
      case Op::CONCATENATION:
        if (result_.type == Type::Int8) equal_ends();
        return;
      case Op::EXPAND_DIMS:
      case Op::FILL:
      case Op::PACK:
      case Op::UNPACK:
      case Op::REDUCE_MAX:
      case Op::REDUCE_MIN:
      case Op::SPACE_TO_BATCH_ND:
      case Op::BATCH_TO_SPACE_ND:
        return equal_ends();
      case Op::ADD:
      case Op::SUB:
      case Op::SQUARED_DIFFERENCE:
        return of_sum();
      case Op::REDUCE_PROD:
        return require(result_.type != Type::UInt8 || !result_.is_quantized(),
                       "the kernel takes no quantized uint8");
      case Op::EMBEDDING_LOOKUP:
        return require(result_.type != Type::Float32 || !has_zero_point(input(1)),
                       "its table must have the zero point 0");
      case Op::HARD_SWISH:
        return ratio_below(scale_of(input(0)), 128, "the kernel refuses");
      default:
        return;
    }
  }

 private:
  const Tensor& input(std::size_t position) const { return graph_.tensors[op_.inputs[position]]; }

  template <typename Visit>
  void visit_data(Visit visit) const {
    for (int position = 0; position < std::ssize(op_.inputs); ++position) {
      if (op_.inputs[position] == kNone || !facts_.data.contains(position)) continue;
      visit(input(position), position);
    }
  }

  void symmetric_int16() const {
    const auto is_off = [](const Tensor& tensor) {
      return tensor.type == Type::Int16 && has_zero_point(tensor);
    };
    if (type_bits(result_.type) == 16 && op_.input(facts_.data.first()) != kNone &&
        input(facts_.data.first()).type != Type::Int16) {
      return;
    }
    visit_data([&](const Tensor& tensor, int position) {
      if (is_off(tensor))
        fail("its int16 {} must have the zero point 0", input_name(op_, position));
    });
    require(!is_off(result_), "its int16 result must have the zero point 0");
  }

  void equal_ends() const {
    if (!is_integer(result_.type) || type_bits(result_.type) > 16) return;
    const auto compare = [&](const Tensor& a, const Tensor& b, int position) {
      const auto& [ours, theirs] = std::tie(*a.quantization, *b.quantization);
      if (ours.scales.size() > 1 || theirs.scales.size() > 1) return;
      if (ours.scales == theirs.scales && ours.zero_points == theirs.zero_points) return;
      fail("its {} has {}, but the kernel needs exactly what its result has: {}",
           input_name(op_, position), scale_text_of(a), scale_text_of(b));
    };
    visit_data([&](const Tensor& tensor, int position) { compare(tensor, result_, position); });
    for (const int output : op_.outputs)
      compare(input(facts_.data.first()), graph_.tensors[output], facts_.data.first());
  }

  void ratio_below(double scale, double limit, std::string_view consequence) const {
    if (!has_one_scale(result_)) return;
    const double ratio = scale / scale_of(result_);
    require(ratio < limit, "it rescales by {:.4g}, and from {:.4g} on {}", ratio, limit,
            consequence);
  }

  // The operands are widened by some bits, and the multiplier that undoes this must be below 1.
  void of_sum() const {
    if (type_bits(result_.type) > 16) return;
    const double common = 2 * std::max(scale_of(input(0)), scale_of(input(1)));
    if (op_.code == Op::SQUARED_DIFFERENCE) {
      return ratio_below(common * common, 0x1p14, "the kernel aborts");
    }
    const double limit = result_.type == Type::Int16 ? 0x1p15 : 0x1p20;
    if (op_.code == Op::SUB && common > limit * scale_of(result_)) return;
    ratio_below(common, limit, "the kernel aborts");
  }

  void of_comparison() const {
    if (type_bits(input(0).type) != 8) return;
    visit_data([&](const Tensor& tensor, int /*position*/) {
      require(scale_of(tensor) != 1,
              "an operand has a scale of exactly 1, on which the kernel aborts");
    });
  }

  void of_layer(const LayerPorts& ports) const {
    const Tensor& in = input(ports.input);
    const Tensor& weights = input(ports.weights);
    const auto& scales = weights.quantization->scales;
    if (!is_integer(weights.type) || scales.empty()) return;
    const bool is_hybrid = in.type == Type::Float32;
    const bool heeds_zero_point = !is_hybrid && weights.type != Type::Int16 && scales.size() == 1 &&
                                  (weights.type == Type::UInt8 || op_.code == Op::BATCH_MATMUL ||
                                   op_.code == Op::FULLY_CONNECTED);
    require(heeds_zero_point || weights.type == Type::UInt8 || !has_zero_point(weights),
            "its {} weights must have the zero point 0", type_name(weights.type));
    require(scales.size() == 1 || (op_.code != Op::BATCH_MATMUL && in.type != Type::UInt8),
            "its weights have a scale for each channel, but the kernel reads only one");
    require(!is_hybrid || op_.code != Op::DEPTHWISE_CONV_2D || scales.size() > 1 ||
                weights.shape.back() == 1,
            "with float activations its weights need a scale for each channel");
    if (is_hybrid) return;
    if (ports.bias != kNone && op_.code != Op::FULLY_CONNECTED && op_.code != Op::TRANSPOSE_CONV) {
      const Tensor& bias = input(ports.bias);
      require(!has_one_scale(bias) || !has_zero_point(bias), "its bias must have the zero point 0");
    }
  }

  const Subgraph& graph_;
  const Operator& op_;
  OperatorFacts facts_;
  const Tensor& result_;
};

}  // namespace

std::string affine_text(Affine affine) {
  return fmt::format("scale {} and zero point {}", static_cast<float>(affine.scale),
                     affine.zero_point);
}

void demand_of_scales(const Subgraph& graph, const Operator& op) {
  if (!op.outputs.empty()) ScaleDemands(graph, op).run();
}

}  // namespace litelens::kernels
