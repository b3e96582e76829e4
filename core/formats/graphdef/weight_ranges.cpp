#include <algorithm>
#include <array>
#include <cmath>

#include "core/formats/graphdef/graph_context.h"
#include "core/model/tensor_values.h"

// A quantized constant has no scale of its own. Whatever reads it is also handed its range.
namespace litelens::graphdef {
namespace {

constexpr std::int64_t kMostRanges = 1 << 20;

// They take two operands, then the least and the greatest of each.
constexpr auto kReadersOfTwoRanges = std::to_array<std::string_view>(
    {"QuantizedAdd", "QuantizedBiasAdd", "QuantizedConv2D", "QuantizedDepthwiseConv2D",
     "QuantizedMatMul", "QuantizedMul"});

struct RangeUse {
  int values = 0;  // Positions among the inputs.
  int min = 1;     // The greatest follows it.
  std::string_view mode = "MIN_FIRST";
  bool narrow = false;
  std::int64_t axis = -1;
};

// Past Identity, but not past a Dequantize, which changes the type.
int plain_constant(const Subgraph& graph, int tensor) {
  const int constant = underlying_constant(graph, tensor);
  const bool usable = constant != kNone && graph.tensors[constant].faults.empty() &&
                      graph.tensors[constant].type == graph.tensors[tensor].type;
  return usable ? constant : kNone;
}

std::vector<float> range_ends(const Subgraph& graph, int tensor, CopyBudget& budget) {
  const int constant = plain_constant(graph, tensor);
  if (constant == kNone || graph.tensors[constant].type != Type::Float32) return {};
  const TensorValues values(graph, constant);
  if (values.size() > kMostRanges) return {};
  budget.spend(values.size() * sizeof(Affine));
  std::vector<float> ends(values.size());
  values.copy_stored(0, std::as_writable_bytes(std::span(ends)));
  return ends;
}

// As TensorFlow's Dequantize computes it. Nothing if no scale and zero point can say the same.
std::optional<Affine> affine_for_range(float min, float max, Type type, const RangeUse& use) {
  const auto [lowest, highest] = integer_range(type);
  if (!std::isfinite(max - min) || max < min) return std::nullopt;
  if (use.mode == "SCALED") {
    const double below = lowest == 0 ? 0 : min / (lowest + (use.narrow ? 1 : 0));
    return Affine{std::max(below, max / highest), 0};
  }
  if (min == 0 && max == 0) return Affine{0, 0};
  const auto scale = static_cast<float>((max - min) / (highest - lowest));
  if (scale == 0) return std::nullopt;
  if (use.mode == "MIN_FIRST") return Affine{scale, lowest - std::round(min / scale)};
  if (use.mode == "MIN_COMBINED") return Affine{scale, lowest - double{min} / scale};
  return std::nullopt;
}

Quantization quantization_for(const Tensor& tensor, std::vector<float> min, std::vector<float> max,
                              const RangeUse& use) {
  using Kind = Quantization::Kind;
  Quantization result{.kind = Kind::Unusable, .min = std::move(min), .max = std::move(max)};
  const bool per_axis = use.axis >= 0 && use.axis < std::ssize(tensor.shape);
  const std::int64_t channels = per_axis ? tensor.shape[use.axis] : 1;
  if (std::ssize(result.min) != channels || std::ssize(result.max) != channels) return result;
  if (channels > 1 && tensor.is_abridged) return result;  // Its repeats would not be equal.
  Quantization usable = result;
  usable.kind = channels > 1 ? Kind::PerAxis : Kind::PerTensor;
  usable.axis = usable.declared_axis = channels > 1 ? static_cast<int>(use.axis) : 0;
  for (std::int64_t i = 0; i < channels; ++i) {
    const auto affine = affine_for_range(result.min[i], result.max[i], tensor.type, use);
    if (!affine) return result;
    usable.scales.push_back(static_cast<float>(affine->scale));
    usable.zero_points.push_back(std::llround(affine->zero_point));
    usable.zero_point_fraction = affine->zero_point - std::round(affine->zero_point);
    if (channels > 1 && usable.zero_point_fraction != 0) return result;
  }
  return usable;
}

void apply_range(Subgraph& graph, const Operator& op, const RangeUse& use, CopyBudget& budget) {
  const int constant = plain_constant(graph, op.input(use.values));
  if (constant == kNone) return;
  Tensor& tensor = graph.tensors[constant];
  if (!is_integer(tensor.type) || type_bits(tensor.type) > 16) return;
  std::vector<float> min = range_ends(graph, op.input(use.min), budget);
  std::vector<float> max = range_ends(graph, op.input(use.min + 1), budget);
  if (min.empty() || max.empty()) return;
  Quantization found = quantization_for(tensor, std::move(min), std::move(max), use);

  // Two readers that disagree leave it without real values of its own.
  const Quantization& earlier = tensor.quantization;
  const bool agrees = earlier.scales == found.scales && earlier.zero_points == found.zero_points &&
                      earlier.zero_point_fraction == found.zero_point_fraction &&
                      earlier.axis == found.axis;
  if (tensor.is_quantized() && !agrees) found = {.kind = Quantization::Kind::Unusable};
  tensor.quantization = std::move(found);
}

}  // namespace

void quantize_by_ranges(Subgraph& graph, CopyBudget& budget) {
  for (const Operator& op : graph.operators) {
    if (op.name == "Dequantize") {
      const std::string_view mode = op.options["mode"].text();
      apply_range(graph, op,
                  {.mode = mode.empty() ? "MIN_COMBINED" : mode,
                   .narrow = op.options["narrow_range"].flag(),
                   .axis = op.options["axis"].integer(-1)},
                  budget);
    } else if (std::ranges::count(kReadersOfTwoRanges, op.name) != 0) {
      apply_range(graph, op, {.values = 0, .min = 2}, budget);
      apply_range(graph, op, {.values = 1, .min = 4}, budget);
    }
  }
}

}  // namespace litelens::graphdef
