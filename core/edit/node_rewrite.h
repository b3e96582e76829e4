#pragma once

#include <optional>
#include <span>

#include "core/formats/writer/draft.h"

namespace litelens {

// The tools with which one operator is replaced by others that compute the same.
class NodeRewrite {
 public:
  NodeRewrite(const Model& source, GraphDraft& draft, int index)
      : source(source), draft(draft), op(draft.op(index)), index_(index) {}

  // Copies, since adding tensors moves them.
  Tensor input(std::size_t position) const { return draft.tensor(op.inputs.at(position)); }
  Tensor result() const { return draft.tensor(op.outputs.at(0)); }

  // It has this many inputs, none left out, and one result; and all have fixed shapes and at most
  // one scale.
  bool is_plain(std::size_t inputs) const;

  // Nothing unless the input is a constant of plain integers.
  std::optional<Shape> integers(std::size_t position) const;

  int add_integers(std::span<const std::int64_t> values, Shape shape = {});
  int add_float(float value);

  // A constant is stored in that shape, and any other tensor goes through a RESHAPE.
  int reshaped(int tensor, const Shape& shape);

  // Adds an operator ahead of the replacement, and returns its result: a tensor like `like`.
  int add_step(Op code, std::vector<int> inputs, int like, const Shape& shape,
               Value::Map options = {});

  // Takes the operator's place. Its result has `shape`, and is reshaped to the old one's.
  void replace_with(Op code, std::vector<int> inputs, const Shape& shape, Value::Map options = {});

  // Likewise, with the operator itself.
  void keep_with(std::vector<int> inputs, const Shape& shape);

  const Model& source;
  GraphDraft& draft;
  const Operator op;

 private:
  Operator versioned(Operator made) const;
  int result_in(const Shape& shape);

  int index_;
};

// With 1s in front, up to that rank.
Shape lifted(Shape shape, std::size_t rank = 4);

}  // namespace litelens
