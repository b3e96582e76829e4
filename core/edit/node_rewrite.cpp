#include "core/edit/node_rewrite.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/model/operator_versions.h"
#include "core/model/tensor_values.h"

namespace litelens {

bool NodeRewrite::is_plain(std::size_t inputs) const {
  const auto fits = [&](int index) {
    if (index == kNone) return false;
    const Tensor& tensor = draft.tensor(index);
    // Old converters record no shapes, which reads as a scalar.
    const bool has_known_shape = !tensor.shape.empty() || tensor.is_constant() || tensor.has_rank;
    return has_known_shape && !tensor.is_dynamic() && !tensor.sparsity && !tensor.is_variable &&
           (!tensor.is_quantized() || has_one_scale(tensor));
  };
  return op.inputs.size() == inputs && op.outputs.size() == 1 && fits(op.outputs[0]) &&
         std::ranges::all_of(op.inputs, fits);
}

std::optional<Shape> NodeRewrite::integers(std::size_t position) const {
  const Tensor& tensor = draft.tensor(op.inputs.at(position));
  if (tensor.data.empty() || tensor.is_activation || !is_integer(tensor.type)) return std::nullopt;
  const TensorValues stored(draft.graph(), op.inputs[position]);
  Shape values(stored.size());
  for (std::int64_t i = 0; i < stored.size(); ++i) {
    values[i] = static_cast<std::int64_t>(
        std::clamp<double>(stored.at(i, Reading::Stored), INT32_MIN, INT32_MAX));
  }
  return values;
}

int NodeRewrite::add_integers(std::span<const std::int64_t> values, Shape shape) {
  return draft.add_integers(result().name + "_parameter", values, std::move(shape));
}

int NodeRewrite::add_float(float value) {
  return draft.add_constant(result().name + "_constant", Type::Float32, {1}, std::vector{value});
}

int NodeRewrite::reshaped(int tensor, const Shape& shape) {
  if (draft.tensor(tensor).shape == shape) return tensor;
  require(element_count(shape) == element_count(draft.tensor(tensor).shape),
          "the shapes around a {} do not fit each other. Run `check` on the model", op.name);
  if (!draft.tensor(tensor).is_constant() || draft.tensor(tensor).is_activation) {
    return add_step(Op::RESHAPE, {tensor, add_integers(shape)}, tensor, shape);
  }
  const int copy = draft.add_copy(tensor, "_reshaped");
  draft.change_tensor(copy).shape = shape;
  draft.change_tensor(copy).shape_signature.reset();
  return copy;
}

int NodeRewrite::add_step(Op code, std::vector<int> inputs, int like, const Shape& shape,
                          Value::Map options) {
  const int made = draft.add_like(like, fmt::format("_{}", draft.graph().tensors.size()), shape);
  draft.insert_before(
      index_, versioned(make_operator(code, std::move(inputs), {made}, std::move(options))));
  return made;
}

void NodeRewrite::replace_with(Op code, std::vector<int> inputs, const Shape& shape,
                               Value::Map options) {
  const int made = result_in(shape);
  draft.replace(index_,
                versioned(make_operator(code, std::move(inputs), {made}, std::move(options))));
}

void NodeRewrite::keep_with(std::vector<int> inputs, const Shape& shape) {
  const int made = result_in(shape);
  Operator& kept = draft.change_operator(index_);
  kept.inputs = std::move(inputs);
  kept.outputs = {made};
}

Operator NodeRewrite::versioned(Operator made) const {
  made.version = least_version(draft.graph(), made);
  return made;
}

int NodeRewrite::result_in(const Shape& shape) {
  const int old = op.outputs.at(0);
  const Shape old_shape = draft.tensor(old).shape;
  if (old_shape == shape) return old;
  const int made = draft.add_like(old, "_reshaped", shape);
  draft.insert_after(index_, make_operator(Op::RESHAPE, {made, add_integers(old_shape)}, {old}));
  return made;
}

Shape lifted(Shape shape, std::size_t rank) {
  if (shape.size() < rank) shape.insert(shape.begin(), rank - shape.size(), 1);
  return shape;
}

}  // namespace litelens
