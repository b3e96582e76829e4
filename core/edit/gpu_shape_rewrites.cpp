#include <algorithm>
#include <array>
#include <numeric>

#include "core/base/error.h"
#include "core/edit/gpu_rewrites.h"
#include "core/model/operator_table.h"
#include "core/runtime/single_operator.h"

// The delegate thinks in four axes. These give an operator its operands in the ranks that it
// expects.
namespace litelens {
namespace {

constexpr std::size_t kGpuRank = 4;

bool has_gpu_rank(const Tensor& tensor) {
  return !tensor.shape.empty() && tensor.shape.size() <= kGpuRank;
}

bool to_constant_reshape(NodeRewrite& node) {
  if (!has_trait(node.op, Trait::Reshapes) || node.op.input(0) == kNone ||
      node.op.outputs.size() != 1) {
    return false;
  }
  const Tensor result = node.result();
  const Shape& shape = result.display_shape();
  if (shape.empty() || std::ranges::count(shape, -1) > 1) return false;
  node.replace_with(Op::RESHAPE, {node.op.inputs[0], node.add_integers(shape)}, result.shape);
  return true;
}

bool with_operands_of_rank(NodeRewrite& node, std::size_t rank) {
  const bool is_select = node.op.code == Op::SELECT_V2;
  const bool broadcasts = has_trait(node.op, Trait::Broadcasts) && node.op.code != Op::PRELU;
  if (!(is_select || broadcasts) || !node.is_plain(is_select ? 3 : 2) ||
      !has_gpu_rank(node.result())) {
    return false;
  }
  const Shape shape = lifted(node.result().shape, rank);
  std::vector<int> inputs = node.op.inputs;
  for (int& input : inputs) {
    const Tensor operand = node.draft.tensor(input);
    const bool is_number = operand.is_constant() && element_count(operand.shape) == 1;
    input = node.reshaped(input, is_number ? Shape{1} : lifted(operand.shape, shape.size()));
  }
  if (inputs == node.op.inputs && shape == node.result().shape) return false;
  node.keep_with(std::move(inputs), shape);
  return true;
}

bool with_equal_ranks(NodeRewrite& node) { return with_operands_of_rank(node, 0); }
bool with_four_axes(NodeRewrite& node) { return with_operands_of_rank(node, kGpuRank); }

bool join_in_four_axes(NodeRewrite& node) {
  const bool stacks = node.op.code == Op::PACK;
  if ((!stacks && node.op.code != Op::CONCATENATION) || !node.is_plain(node.op.inputs.size()) ||
      !has_gpu_rank(node.result()) || !fused_activation_of(node.op).empty()) {
    return false;
  }
  const Shape result = node.result().shape;
  const std::int64_t rank = std::ssize(result);
  const std::int64_t axis = (node.op.options["axis"].integer() % rank + rank) % rank;
  std::vector<int> inputs = node.op.inputs;
  for (int& input : inputs) {
    Shape shape = stacks ? result : node.draft.tensor(input).shape;
    if (stacks) shape[axis] = 1;
    input = node.reshaped(input, lifted(shape));
  }
  node.replace_with(Op::CONCATENATION, std::move(inputs), lifted(result),
                    {{"axis", {axis + std::ssize(lifted(result)) - rank}}});
  return true;
}

bool pad_in_four_axes(NodeRewrite& node) {
  const Op code = node.op.code;
  if ((code != Op::PAD && code != Op::PADV2 && code != Op::MIRROR_PAD) ||
      !node.is_plain(code == Op::PADV2 ? 3 : 2) || node.input(0).shape.size() >= kGpuRank) {
    return false;
  }
  auto paddings = node.integers(1);
  if (!paddings || paddings->size() != 2 * node.input(0).shape.size()) return false;
  paddings->insert(paddings->begin(), 2 * kGpuRank - paddings->size(), 0);
  std::vector<int> inputs = node.op.inputs;
  inputs[0] = node.reshaped(inputs[0], lifted(node.input(0).shape));
  inputs[1] = node.add_integers(*paddings, {kGpuRank, 2});
  node.keep_with(std::move(inputs), lifted(node.result().shape));
  return true;
}

// Where each value of the result comes from, as the slice's own kernel finds it.
std::vector<std::int64_t> sliced_places(const NodeRewrite& node) {
  Subgraph alone{.operators = {node.op}};
  for (int& input : alone.operators[0].inputs) {
    alone.tensors.push_back(node.draft.tensor(input));
    input = static_cast<int>(alone.tensors.size()) - 1;
  }
  alone.operators[0].outputs = {static_cast<int>(alone.tensors.size())};
  alone.tensors[0] = alone.tensors.emplace_back(Tensor{.type = Type::Int32});
  Array places(Type::Int32);
  const auto numbers = places.allocate<std::int32_t>(node.input(0).shape);
  std::iota(numbers.begin(), numbers.end(), 0);
  try {
    return SingleOperator(node.source, alone, 0)
        .run([&](std::size_t position) { return position == 0 ? places : Array(); })[0]
        .integers();
  } catch (const Error&) {
    return {};  // `check` says what is wrong with it.
  }
}

bool slice_in_four_axes(NodeRewrite& node) {
  constexpr std::int64_t kMostValues = 1 << 24;
  const std::size_t inputs = node.op.code == Op::SLICE ? 3 : 4;
  if ((node.op.code != Op::SLICE && node.op.code != Op::STRIDED_SLICE) || !node.is_plain(inputs) ||
      !has_gpu_rank(node.input(0)) || node.result().shape.empty() ||
      element_count(node.input(0).shape) > kMostValues) {
    return false;
  }
  for (std::size_t position = 1; position < inputs; ++position) {
    if (!node.integers(position)) return false;
  }
  const std::vector<std::int64_t> places = sliced_places(node);
  if (places.empty() || !std::ranges::is_sorted(places)) return false;

  const Shape whole = lifted(node.input(0).shape);
  Shape begin(kGpuRank);
  Shape end(kGpuRank);
  Shape strides(kGpuRank, 1);
  Shape shape(kGpuRank);
  std::int64_t inner = 1;
  std::size_t taken = 1;
  for (std::size_t axis = kGpuRank; axis-- > 0; inner *= whole[axis], taken *= shape[axis]) {
    const auto along = [&](std::int64_t place) { return place / inner % whole[axis]; };
    begin[axis] = along(places.front());
    end[axis] = along(places.back()) + 1;
    if (end[axis] > begin[axis] + 1) strides[axis] = along(places[taken]) - begin[axis];
    shape[axis] = (end[axis] - begin[axis] - 1) / strides[axis] + 1;
  }
  node.replace_with(Op::STRIDED_SLICE,
                    {node.reshaped(node.op.inputs[0], whole), node.add_integers(begin),
                     node.add_integers(end), node.add_integers(strides)},
                    shape, {{"begin_mask", {std::int64_t{0}}}});
  return true;
}

bool broadcast_by_tile(NodeRewrite& node) {
  if (node.op.code != Op::BROADCAST_TO || !node.is_plain(2) || !has_gpu_rank(node.result()))
    return false;
  const Shape result = lifted(node.result().shape);
  const Shape input = lifted(node.input(0).shape);
  if (input.size() != kGpuRank || element_count(input) == 0) return false;
  Shape multiples(kGpuRank);
  std::ranges::transform(result, input, multiples.begin(), std::divides());
  node.replace_with(
      Op::TILE, {node.reshaped(node.op.inputs[0], input), node.add_integers(multiples)}, result);
  return true;
}

bool gather_by_vector(NodeRewrite& node) {
  if (node.op.code != Op::GATHER || !node.is_plain(2) || !node.input(0).is_activation ||
      !has_gpu_rank(node.input(0)) || node.result().shape.empty() ||
      node.op.options["batch_dims"].flag()) {
    return false;
  }
  const auto listed = node.integers(1);
  if (!listed && node.input(1).type != Type::Int32) return false;
  Shape shape = node.input(0).shape;
  const std::int64_t rank = std::ssize(shape);
  const std::int64_t axis = (node.op.options["axis"].integer() % rank + rank) % rank;
  shape[axis] = element_count(node.input(1).shape).value_or(0);
  const int indices =
      listed ? node.add_integers(*listed) : node.reshaped(node.op.inputs[1], {shape[axis]});
  node.replace_with(Op::GATHER, {node.op.inputs[0], indices}, shape, {{"axis", {axis}}});
  return true;
}

bool dense_on_rows(NodeRewrite& node) {
  if (node.op.code != Op::FULLY_CONNECTED || node.op.inputs.size() < 2 ||
      node.op.outputs.size() != 1 || node.op.inputs[0] == kNone || node.op.inputs[1] == kNone ||
      node.op.options["keep_num_dims"].flag()) {
    return false;
  }
  const Tensor result = node.result();
  const Shape weights = node.input(1).shape;
  if (result.shape.size() != 2 || weights.size() != 2 || result.is_dynamic()) return false;
  std::vector<int> inputs = node.op.inputs;
  inputs[0] = node.reshaped(inputs[0], {result.shape[0], weights[1]});
  if (inputs == node.op.inputs) return false;
  node.keep_with(std::move(inputs), result.shape);
  return true;
}

constexpr std::string_view kLifted = "got operands of four axes";

constexpr std::array kShapeRewrites{
    GpuRewrite{"became RESHAPE to a constant shape", to_constant_reshape},
    GpuRewrite{"got operands of equal rank", with_equal_ranks},
    GpuRewrite{kLifted, with_four_axes},
    GpuRewrite{kLifted, join_in_four_axes},
    GpuRewrite{kLifted, pad_in_four_axes},
    GpuRewrite{"became a plain slice of four axes", slice_in_four_axes},
    GpuRewrite{"became TILE", broadcast_by_tile},
    GpuRewrite{"got a vector of int32 indices", gather_by_vector},
    GpuRewrite{"got an input of plain rows", dense_on_rows}};

}  // namespace

std::span<const GpuRewrite> shape_rewrites() { return kShapeRewrites; }

}  // namespace litelens
