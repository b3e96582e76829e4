#include <cmath>

#include "core/base/text.h"
#include "core/kernels/demands/demands.h"
#include "core/model/operator_table.h"

namespace litelens::kernels {
namespace {

void demand_version(const Operator& op) {
  const OperatorFacts facts = facts_of(op);
  if (op.is_custom()) {
    return require(facts.takes.forms.empty() || op.version == 1,
                   "its version is {}, but the kernel has only version 1", op.version);
  }
  require(!facts.releases.empty(), "TensorFlow Lite 2.19 has no kernel for this operator");
  require(!first_runtime_release(op).empty() ||
              (op.version > 1 && op.version <= facts.takes.newest_version),
          "no release has a kernel for its version, {}", op.version);
}

void demand_options(const Operator& op) {
  require(!op.options->is_null(), "it has no options, which the kernel needs");
}

void demand_count(const Operator& op, std::string_view option, std::size_t count,
                  std::string_view noun) {
  const std::int64_t stated = op.options[option].integer();
  if (std::cmp_equal(stated, count)) return;
  fail("its option {} is {}, but it has {}", option, stated, counted(count, noun));
}

void demand_index_type(const Operator& op, std::string_view option) {
  const std::string_view type = op.options[option].text();
  require(type == "INT32" || type == "INT64", "its option {} must be INT32 or INT64", option);
}

void demand_range(const Operator& op, std::string_view option, double least, double most) {
  const double value = op.options[option].real();
  require(value >= least && value <= most, "its option {} is {}, which the kernel does not take",
          option, value);
}

void demand_variables(const Subgraph& graph, const Operator& op,
                      std::initializer_list<std::size_t> positions) {
  for (const std::size_t position : positions) {
    if (graph.tensors[op.input(position)].is_variable) continue;
    fail("its {} is not marked as a variable, so it cannot keep state", input_name(op, position));
  }
}

void demand_of_lstm(const Subgraph& graph, const Operator& op) {
  demand_options(op);
  demand_range(op, "kernel_type", 0, 1);
  for (const char* clip : {"cell_clip", "proj_clip"}) demand_range(op, clip, 0, INFINITY);
  if (op.code == Op::BIDIRECTIONAL_SEQUENCE_LSTM) {
    require(op.inputs.size() == 48, "it has {} inputs, but the kernel takes 48", op.inputs.size());
    return demand_variables(graph, op, {35, 36, 37, 38});
  }
  if (op.options["kernel_type"].flag()) return;
  require(op.inputs.size() == 20 || op.inputs.size() == 24,
          "it has {} inputs, but the kernel takes 20 or 24", op.inputs.size());
  demand_variables(graph, op, {18, 19});
}

void demand_both_results(const Operator& op) {
  const std::size_t results = op.options["merge_outputs"].flag() ? 1 : 2;
  require(op.outputs.size() == results, "it has {} outputs, but merge_outputs makes it {}",
          op.outputs.size(), results);
}

void demand_of_layer(const Subgraph& graph, const Operator& op, const LayerPorts& ports) {
  const std::int64_t bias_type = op.options["quantized_bias_type"].integer();
  const Type input = graph.tensors[op.inputs[ports.input]].type;
  const bool is_stated = bias_type != 0;
  demand_range(op, "quantized_bias_type", 0, static_cast<int>(Type::BFloat16));
  if (input != Type::Int16 || op.code == Op::BATCH_MATMUL) return;
  demand_options(op);
  if (is_stated) demand_index_type(op, "quantized_bias_type");
  if (ports.bias == kNone) return;
  const Type bias = graph.tensors[op.inputs[ports.bias]].type;
  require(!is_stated || bias_type == static_cast<int>(bias),
          "its bias is {}, unlike its option quantized_bias_type", type_name(bias));
  require(is_stated || bias == Type::Int64 || op.code == Op::FULLY_CONNECTED,
          "its int32 bias is read as int64, since quantized_bias_type is not set");
}

void demand_of_fully_connected(const Subgraph& graph, const Operator& op) {
  const bool is_hybrid = graph.tensors[op.inputs[0]].type == Type::Float32 &&
                         graph.tensors[op.inputs[1]].type != Type::Float32;
  if (!is_hybrid) demand_range(op, "fused_activation_function", 0, 3);
  const bool may_be_shuffled = graph.tensors[op.inputs[0]].type == Type::UInt8;
  demand_range(op, "weights_format", 0, may_be_shuffled ? 1 : 0);
  require(op.outputs.size() == (op.options["weights_format"].flag() ? 2 : 1),
          "it needs a second output exactly if its weights are shuffled");
}

void demand_of_options(const Subgraph& graph, const Operator& op) {
  switch (op.code) {
    case Op::PACK:
      return demand_count(op, "values_count", op.inputs.size(), "input");
    case Op::UNPACK:
      return demand_count(op, "num", op.outputs.size(), "output");
    case Op::SPLIT:
    case Op::SPLIT_V:
      return demand_count(op, "num_splits", op.outputs.size(), "output");
    case Op::SHAPE:
      return demand_index_type(op, "out_type");
    case Op::ARG_MAX:
    case Op::ARG_MIN:
      return demand_index_type(op, "output_type");
    case Op::UNIQUE:
      return demand_options(op);
    case Op::REVERSE_SEQUENCE:
      demand_range(op, "seq_dim", 0, INFINITY);
      return demand_range(op, "batch_dim", 0, INFINITY);
    case Op::RESIZE_BILINEAR:
      return require(
          !op.options["align_corners"].flag() || !op.options["half_pixel_centers"].flag(),
          "it has both align_corners and half_pixel_centers");
    case Op::FULLY_CONNECTED:
      return demand_of_fully_connected(graph, op);
    case Op::SVDF:
      require(graph.tensors[op.inputs[0]].type != Type::Int8 || fused_activation_of(op) == "RELU",
              "with int8 its fused activation must be RELU");
      [[fallthrough]];
    case Op::RNN:
    case Op::UNIDIRECTIONAL_SEQUENCE_RNN:
      return demand_variables(graph, op, {4});
    case Op::BIDIRECTIONAL_SEQUENCE_RNN:
      require(op.inputs.size() == 12, "it has {} inputs, but the kernel takes 12",
              op.inputs.size());
      demand_both_results(op);
      return demand_variables(graph, op, {4, 8});
    case Op::BIDIRECTIONAL_SEQUENCE_LSTM:
      demand_both_results(op);
      [[fallthrough]];
    case Op::LSTM:
    case Op::UNIDIRECTIONAL_SEQUENCE_LSTM:
      return demand_of_lstm(graph, op);
    default:
      return;
  }
}

}  // namespace

void demand_of_file(const Subgraph& graph, const Operator& op) {
  demand_version(op);
  if (facts_of(op).takes.forms.empty()) return;
  if (!op.is_custom()) demand_range(op, "padding", 0, 1);
  demand_of_options(graph, op);
  if (const auto ports = layer_ports(graph, op)) demand_of_layer(graph, op, *ports);
  demand_of_scales(graph, op);
}

}  // namespace litelens::kernels
