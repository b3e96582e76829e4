// Holds a node to the scale rule in its row of the operator table.
#include <cmath>

#include "core/kernels/demands/demands.h"
#include "core/model/operator_table.h"
#include "core/runtime/loading/node_rules.h"

namespace litelens {
namespace {

using kernels::affine_text;

// Values that are misread by less than this share of the range are off, but no nonsense.
constexpr double kHarmlessShare = 0.02;

// SOFTMAX and TANH allow this much; the others need the scale exactly, which converters write.
constexpr double kFixedScaleTolerance = 0.001;

bool has_sound_scale(const Tensor& tensor) {
  return has_one_scale(tensor) && type_bits(tensor.type) <= 16 &&
         affine_of(tensor.quantization).has_usable_scale();
}

std::optional<Complaint> unlike_fixed_scale(const Subgraph& graph, const Operator& op,
                                            const OperatorFacts& facts) {
  const Tensor& result = graph.tensors[op.outputs[0]];
  if (!has_sound_scale(result) || op.input(0) == kNone) return std::nullopt;
  const Type input = graph.tensors[op.inputs[0]].type;
  const Affine actual = affine_of(result.quantization);
  Affine needed = facts.int8_result;
  if (result.type == Type::UInt8) needed.zero_point += 128;
  if (result.type == Type::Int16) {
    needed = input == Type::Int16 ? Affine{0x1p-15, 0} : Affine{0x1p-16, -32768};
  }
  // With 8 bits these look their results up in a table, which is made for the scales in the file.
  if (input != Type::Int16 && op.code == Op::TANH) return std::nullopt;
  if (input != Type::Int16 && op.code == Op::LOGISTIC) needed.zero_point = actual.zero_point;
  if (input == Type::UInt8 && op.code == Op::SOFTMAX) needed.scale = actual.scale;

  const bool is_near = op.code == Op::SOFTMAX || op.code == Op::TANH;
  if (std::abs(actual.scale / needed.scale - 1) <= (is_near ? kFixedScaleTolerance : 0) &&
      actual.zero_point == needed.zero_point) {
    return std::nullopt;
  }
  return Complaint{Obstacle::Cause::FixedScale,
                   fmt::format("its {} result has {}, but the kernel needs {}",
                               type_name(result.type), affine_text(actual), affine_text(needed))};
}

// How far a stored value of one is off at worst when it is read as the other, in ranges of that.
double misreading(const Tensor& written, const Tensor& read) {
  const ValueRange meant = affine_of(written.quantization).range(written.type);
  const ValueRange taken = affine_of(read.quantization).range(read.type);
  return std::max(std::abs(meant.min - taken.min), std::abs(meant.max - taken.max)) /
         (taken.max - taken.min);
}

std::optional<Complaint> unlike_ends(const Subgraph& graph, const Operator& op,
                                     const OperatorFacts& facts) {
  const Tensor& first_result = graph.tensors[op.outputs[0]];
  if (facts.scale_rule == ScaleRule::SameButUInt8 && first_result.type == Type::UInt8) {
    return std::nullopt;
  }
  const Tensor* worst_input = nullptr;
  const Tensor* worst_result = nullptr;
  std::size_t worst_position = 0;
  double worst = 0;
  const auto compare = [&](std::size_t position, const Tensor& result) {
    if (op.input(position) == kNone) return;
    const Tensor& input = graph.tensors[op.inputs[position]];
    if (!has_sound_scale(input) || !has_sound_scale(result) || input.type != result.type) return;
    if (const double share = misreading(input, result); share > worst) {
      std::tie(worst, worst_input, worst_result, worst_position) =
          std::tuple(share, &input, &result, position);
    }
  };
  for (std::size_t position = 0; position < op.inputs.size(); ++position) {
    if (facts.data.contains(static_cast<int>(position))) compare(position, first_result);
  }
  for (const int output : op.outputs) compare(facts.data.first(), graph.tensors[output]);
  if (worst_input == nullptr) return std::nullopt;
  const IntegerRange steps = integer_range(worst_result->type);
  const double steps_off = worst * (steps.max - steps.min);
  if (steps_off < 1) return std::nullopt;
  return Complaint{
      worst < kHarmlessShare ? Obstacle::Cause::NearScale : Obstacle::Cause::SharedScale,
      fmt::format("its {} has {}, but its result {}, so values are off by up to {:.0f} steps",
                  input_name(op, worst_position), affine_text(affine_of(worst_input->quantization)),
                  affine_text(affine_of(worst_result->quantization)), steps_off)};
}

}  // namespace

std::optional<Complaint> complaint_about_scales(const Subgraph& graph, const Operator& op) {
  const OperatorFacts facts = facts_of(op);
  if (op.outputs.empty()) return std::nullopt;
  if (facts.scale_rule == ScaleRule::Fixed) return unlike_fixed_scale(graph, op, facts);
  if (facts.scale_rule == ScaleRule::Same || facts.scale_rule == ScaleRule::SameButUInt8) {
    return unlike_ends(graph, op, facts);
  }
  return std::nullopt;
}

}  // namespace litelens
