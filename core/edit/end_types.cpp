#include "core/edit/end_types.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/edit/cut.h"
#include "core/model/operator_table.h"
#include "core/model/operator_versions.h"

namespace litelens {
namespace {

bool is_conversion_step(const Operator& op) {
  return (op.code == Op::QUANTIZE || op.code == Op::DEQUANTIZE) && op.inputs.size() == 1 &&
         op.outputs.size() == 1 && op.inputs[0] != kNone;
}

bool has_8_bits(const Tensor& tensor) {
  return has_one_scale(tensor) && (tensor.type == Type::Int8 || tensor.type == Type::UInt8);
}

class EndRetyper {
 public:
  EndRetyper(GraphDraft& draft, Type type) : draft_(draft), graph_(draft.graph()), type_(type) {}

  bool retype_input(int end) {
    if (!needs_change(end)) return false;
    const std::vector<int> readers = graph_.tensors[end].consumers;
    require(!is_output(end), "{} is both an input and an output, so it has no conversion to change",
            name_of(end));
    if (readers.empty()) {
      // Any scale will do.
      draft_.change_tensor(end).type = type_;
      draft_.change_tensor(end).quantization =
          type_ == Type::Float32 ? Quantization() : one_scale(1, 0);
      return true;
    }
    const bool converts = readers.size() == 1 && is_conversion_step(draft_.op(readers[0])) &&
                          !is_output(draft_.op(readers[0]).outputs[0]) &&
                          has_one_scale(draft_.tensor(draft_.op(readers[0]).outputs[0]));
    int inner = kNone;
    if (converts) {
      inner = draft_.op(readers[0]).outputs[0];
      draft_.remove(readers[0]);
    } else {
      inner = draft_.add_like(end, "_inner");
      redirect(readers, end, inner);
    }
    if (take_type(end, inner, converts)) {
      redirect(graph_.tensors[inner].consumers, inner, end);
    } else {
      draft_.insert_before(0, make_conversion(graph_, end, inner));
    }
    return true;
  }

  bool retype_output(int end) {
    const int writer = graph_.tensors[end].producer;
    if (!needs_change(end)) return false;
    require(writer != kNone, "no operator writes {}, so it has no conversion to change",
            name_of(end));
    const std::vector<int> readers = graph_.tensors[end].consumers;
    const bool converts = is_conversion_step(draft_.op(writer)) &&
                          has_one_scale(draft_.tensor(draft_.op(writer).inputs[0]));
    const int source = converts ? draft_.op(writer).inputs[0] : kNone;

    // What was the output becomes an inner tensor, and goes if it was converted only for the user.
    const int former = draft_.add_like(end, "_inner");
    redirect(readers, end, former);
    std::ranges::replace(draft_.change_operator(writer).outputs, end, former);
    const int inner = converts ? source : former;
    const int maker = converts ? graph_.tensors[source].producer : writer;
    if (take_type(end, inner, converts) && maker != kNone && !is_output(inner)) {
      std::ranges::replace(draft_.change_operator(maker).outputs, inner, end);
      redirect(graph_.tensors[inner].consumers, inner, end);
    } else {
      draft_.insert_after(writer, make_conversion(graph_, inner, end));
    }
    return true;
  }

 private:
  std::string name_of(int tensor) const { return tensor_text(graph_, tensor); }

  bool is_output(int tensor) const { return std::ranges::count(graph_.outputs, tensor) > 0; }

  bool needs_change(int end) const {
    const Tensor& tensor = graph_.tensors[end];
    return tensor.type != type_ && (tensor.type == Type::Float32 || has_one_scale(tensor));
  }

  void redirect(const std::vector<int>& readers, int from, int to) {
    for (const int reader : readers) {
      std::ranges::replace(draft_.change_operator(reader).inputs, from, to);
    }
  }

  // Returns whether the end now is just like the inner tensor.
  bool take_type(int end, int inner, bool was_converted) {
    const Tensor like = graph_.tensors[inner];
    Tensor& tensor = draft_.change_tensor(end);
    if (type_ == Type::Float32) {
      tensor.type = type_;
      tensor.quantization = {};
      return false;
    }
    require(has_8_bits(like),
            "{} cannot be {}, since the model {}. Quantize its float model to int8 with --io {}",
            name_of(end), type_name(type_),
            has_one_scale(like) || was_converted ? "computes there in wider integers"
                                                 : "computes there in float, and has no scale",
            type_name(type_));
    tensor.type = type_;
    tensor.quantization = scale_in_type(like, type_);
    return type_ == like.type;
  }

  GraphDraft& draft_;
  const Subgraph& graph_;
  Type type_;
};

}  // namespace

Type parse_end_type(std::string_view name) {
  if (name == "float") return Type::Float32;
  if (name == "int8") return Type::Int8;
  require(name == "uint8", "The inputs and outputs can be float, int8 or uint8, but not '{}'.",
          printable(name));
  return Type::UInt8;
}

int set_end_types(GraphDraft& draft, Type type) {
  EndRetyper retyper(draft, type);
  int changed = 0;
  // One at a time, since two ends can share a neighbour.
  for (const int input : std::vector(draft.graph().inputs)) {
    changed += retyper.retype_input(input) ? 1 : 0;
    draft.settle();
  }
  for (const int output : std::vector(draft.graph().outputs)) {
    changed += retyper.retype_output(output) ? 1 : 0;
    draft.settle();
  }
  return changed;
}

Quantization scale_in_type(const Tensor& tensor, Type type) {
  const Affine scale = affine_of(tensor.quantization);
  return one_scale(scale.scale,
                   scale.zero_point + integer_range(type).min - integer_range(tensor.type).min);
}

Operator make_conversion(const Subgraph& graph, int from, int to) {
  Operator op = make_operator(
      graph.tensors[to].type == Type::Float32 ? Op::DEQUANTIZE : Op::QUANTIZE, {from}, {to});
  op.version = least_version(graph, op);
  return op;
}

}  // namespace litelens
