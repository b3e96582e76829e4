#include "core/quantize/weight_schemes.h"

#include <algorithm>

#include "core/edit/end_types.h"
#include "core/model/operator_versions.h"
#include "core/quantize/layer.h"

namespace litelens {
namespace {

// With fewer, the scales or the DEQUANTIZE take as much room as is saved.
constexpr std::size_t kFewestInt8Weights = 1024;
constexpr std::size_t kFewestFloat16Weights = 128;
constexpr float kLargestFloat16 = 65504;

std::size_t float_constant_size(const Subgraph& graph, int index) {
  if (index == kNone) return 0;
  const Tensor& tensor = graph.tensors[index];
  const bool is_plain = tensor.type == Type::Float32 && !tensor.sparsity && !tensor.is_activation &&
                        !tensor.is_variable;
  return is_plain ? tensor.data.size() / sizeof(float) : 0;
}

// The positions of float constants that it computes with.
std::vector<std::size_t> weight_ports(const Subgraph& graph, const Operator& op) {
  const OperatorFacts facts = facts_of(op);
  std::vector<std::size_t> ports;
  for (int port = 0; port < std::ssize(op.inputs); ++port) {
    const bool is_operand =
        facts.data.contains(port) || facts.weights.contains(port) || facts.bias.contains(port);
    if (is_operand && float_constant_size(graph, op.inputs[port]) > 0) ports.push_back(port);
  }
  return ports;
}

std::size_t largest_weights(const Subgraph& graph, const Operator& op) {
  std::size_t largest = 0;
  for (const std::size_t port : weight_ports(graph, op)) {
    largest = std::max(largest, float_constant_size(graph, op.inputs[port]));
  }
  return largest;
}

template <typename Convert>
FloatCauses convert_weights(GraphDraft& draft, const std::set<int>& keep_float, std::size_t fewest,
                            const Progress& progress, const Convert& convert) {
  FloatCauses causes(draft.operator_count());
  for (int index = 0; index < draft.operator_count(); ++index) {
    progress.step(index, causes.size());
    const std::size_t largest = largest_weights(draft.graph(), draft.op(index));
    if (largest == 0) continue;
    if (keep_float.contains(draft.origin(index))) {
      causes[index] = FloatCause::Asked;
    } else if (largest >= fewest) {
      causes[index] = convert(index);
    } else if (category_of(draft.op(index)) == Category::Layer) {
      causes[index] = FloatCause::FewWeights;
    }
  }
  return causes;
}

void store_with_one_scale(GraphDraft& draft, int op, std::size_t position) {
  const int table = draft.op(op).inputs[position];
  const IntegerWeights rounded = round_weights({float_values(draft.graph(), table)}, 1, {});
  const int stored = draft.add_like(table, "");
  draft.set_values(stored, Type::Int8, rounded.matrix);
  draft.change_tensor(stored).quantization = one_scale(rounded.scales[0], 0);
  draft.change_operator(op).inputs[position] = stored;
}

// The rows are picked first, so that the whole table is never unpacked.
void gather_in_int8(GraphDraft& draft, int op) {
  store_with_one_scale(draft, op, 0);
  const int result = draft.op(op).outputs[0];
  const int picked = draft.add_like(result, "_int8");
  draft.change_tensor(picked).type = Type::Int8;
  draft.change_tensor(picked).quantization = draft.tensor(draft.op(op).inputs[0]).quantization;
  draft.change_operator(op).outputs[0] = picked;
  draft.insert_after(op, make_conversion(draft.graph(), picked, result));
}

std::optional<FloatCause> give_int8_weights(GraphDraft& draft, int index) {
  const Operator op = draft.op(index);
  const auto layer = float_layer(draft.graph(), op);
  const auto is_table = [&](std::size_t position) {
    return float_constant_size(draft.graph(), op.input(position)) > 0 && op.outputs.size() == 1;
  };
  if (layer && op.code != Op::TRANSPOSE_CONV) {
    store_weights(draft, index, *layer,
                  round_weights(read_weights(draft.graph(), op, *layer), layer->outputs, {}));
  } else if ((op.code == Op::BATCH_MATMUL || op.code == Op::EMBEDDING_LOOKUP) && is_table(1)) {
    store_with_one_scale(draft, index, 1);
  } else if (op.code == Op::GATHER && is_table(0)) {
    gather_in_int8(draft, index);
  } else {
    return FloatCause::NoKernel;
  }
  if (has_trait(op, Trait::MatrixProduct)) {
    draft.set_option(index, "asymmetric_quantize_inputs", {true});
  }
  draft.change_operator(index).version =
      std::max(op.version, least_version(draft.graph(), draft.op(index)));
  return std::nullopt;
}

}  // namespace

FloatCauses quantize_dynamic_range(GraphDraft& draft, const std::set<int>& keep_float,
                                   const Progress& progress) {
  return convert_weights(draft, keep_float, kFewestInt8Weights, progress,
                         [&](int index) { return give_int8_weights(draft, index); });
}

FloatCauses halve_weights(GraphDraft& draft, const std::set<int>& keep_float,
                          const Progress& progress) {
  std::map<int, int> unpacked_of;
  const auto halve = [&](int index) -> std::optional<FloatCause> {
    if (draft.op(index).is_custom() || category_of(draft.op(index)) == Category::Control) {
      return FloatCause::NoKernel;
    }
    const std::vector<std::size_t> ports = weight_ports(draft.graph(), draft.op(index));
    // All of them or none: XNNPACK fails on float16 weights with a float32 bias.
    for (const std::size_t port : ports) {
      const auto is_large = [](float real) { return std::abs(real) > kLargestFloat16; };
      if (std::ranges::any_of(float_values(draft.graph(), draft.op(index).inputs[port]),
                              is_large)) {
        return FloatCause::LargeWeights;
      }
    }
    for (const std::size_t port : ports) {
      const int constant = draft.op(index).inputs[port];
      if (!unpacked_of.contains(constant)) {
        const std::vector<float> values = float_values(draft.graph(), constant);
        std::vector<std::uint16_t> halves(values.size());
        std::ranges::transform(values, halves.begin(), float_to_float16);
        const int stored = draft.add_like(constant, "");
        draft.set_values(stored, Type::Float16, halves);
        unpacked_of[constant] = draft.add_like(constant, "_dequantized");
        draft.insert_before(index, make_conversion(draft.graph(), stored, unpacked_of[constant]));
      }
      draft.change_operator(index).inputs[port] = unpacked_of[constant];
    }
    return std::nullopt;
  };
  return convert_weights(draft, keep_float, kFewestFloat16Weights, progress, halve);
}

}  // namespace litelens
