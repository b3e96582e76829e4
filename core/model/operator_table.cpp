#include "core/model/operator_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/model/operators/rows.h"
#include "core/model/operators/tensorflow_rows.h"
#include "core/model/take_word.h"

namespace litelens {
namespace {

constexpr OperatorFacts kUnknownOperator;

auto index_builtin_rows() {
  using namespace operator_rows;
  std::array<const OperatorFacts*, kBuiltinOpCount> by_code{};
  by_code.fill(&kUnknownOperator);
  for (const Rows rows : {layer(), movement(), arithmetic(), control(), stablehlo()}) {
    for (const OperatorFacts& row : rows) by_code.at(static_cast<std::size_t>(row.code)) = &row;
  }
  return by_code;
}

const OperatorFacts& builtin_row(Op code) {
  static const auto by_code = index_builtin_rows();
  const auto index = static_cast<std::size_t>(code);
  return index < by_code.size() ? *by_code[index] : kUnknownOperator;
}

const OperatorFacts& table_row(const Operator& op) {
  if (op.is_tensorflow) {
    const OperatorFacts* row = operator_rows::tensorflow_row(op.name);
    return row != nullptr ? *row : kUnknownOperator;
  }
  if (!op.is_custom()) return builtin_row(op.code);
  for (const OperatorFacts& row : operator_rows::custom()) {
    const std::string_view stem = row.name.substr(0, row.name.size() - 1);
    if (row.name.ends_with('*') ? op.name.starts_with(stem) : op.name == row.name) return row;
  }
  return kUnknownOperator;
}

// Empty past the last one.
std::string_view word_at(std::string_view words, std::size_t position) {
  for (; position > 0 && !words.empty(); --position) take_word(words, ' ');
  return take_word(words, ' ');
}

std::string port_name(std::string_view names, std::size_t position, std::size_t count,
                      std::string_view fallback) {
  const std::string_view name = word_at(names, position);
  if (!name.empty()) return std::string(name);
  return count <= 1 ? std::string(fallback) : fmt::format("{} {}", fallback, position);
}

}  // namespace

OperatorFacts facts_of(const Operator& op) {
  OperatorFacts facts = table_row(op);
  if (facts.by_options != nullptr) facts.by_options(op.options, facts);
  return facts;
}

Category category_of(const Operator& op) { return table_row(op).category; }

bool has_trait(const Operator& op, Trait trait) { return table_row(op).traits.contains(trait); }

std::string_view builtin_name(Op code) {
  const auto index = static_cast<std::size_t>(code);
  return index < std::size(kBuiltinOpNames) ? kBuiltinOpNames[index] : "";
}

std::string display_name(const Operator& op) {
  if (op.code == Op::CUSTOM || builtin_name(op.code).empty()) return op.name;
  static constexpr auto kKeptInCapitals = std::to_array<std::string_view>(
      {"2D", "3D", "L2", "LSH", "LSTM", "ND", "RFFT2D", "RNN", "SVDF"});
  static constexpr auto kRespelt =
      std::to_array<std::array<std::string_view, 2>>({{"MATMUL", "MatMul"},
                                                      {"PADV2", "PadV2"},
                                                      {"PRELU", "PRelu"},
                                                      {"STABLEHLO", "StableHLO"},
                                                      {"TOPK", "TopK"}});
  std::string name;
  for (std::string_view words = builtin_name(op.code); !words.empty();) {
    const std::string_view word = take_word(words, '_');
    const auto* respelt = std::ranges::find(kRespelt, word, [](auto pair) { return pair[0]; });
    if (respelt != kRespelt.end()) {
      name += (*respelt)[1];
    } else if (std::ranges::count(kKeptInCapitals, word) != 0) {
      name += word;
    } else {
      name += word.front() + ascii_lower(word.substr(1));
    }
  }
  return name;
}

std::string input_name(const Operator& op, std::size_t position) {
  return port_name(facts_of(op).inputs, position, op.inputs.size(), "input");
}

std::string output_name(const Operator& op, std::size_t position) {
  return port_name(facts_of(op).outputs, position, op.outputs.size(), "output");
}

std::string_view subgraph_role(const Operator& op, std::size_t position) {
  const std::string_view role = word_at(table_row(op).subgraphs, position);
  return role.empty() ? "calls" : role;
}

std::string_view fused_activation_of(const Operator& op) {
  const std::string_view name = op.options["fused_activation_function"].text();
  return name == "NONE" ? std::string_view() : name;
}

std::optional<ValueRange> result_bounds(const Operator& op) {
  // A fused TANH is left out: in an LSTM, a projection may follow it.
  const std::string_view fused = fused_activation_of(op);
  for (const Op clamp : {Op::RELU6, Op::RELU_N1_TO_1}) {
    if (fused == builtin_name(clamp)) return builtin_row(clamp).bounds;
  }
  return table_row(op).bounds;
}

std::string_view first_runtime_release(const Operator& op) {
  if (op.version < 1) return {};
  const std::string_view release = word_at(table_row(op).releases, op.version - 1);
  return release == "-" ? std::string_view() : release;
}

std::optional<LayerPorts> layer_ports(const Subgraph& graph, const Operator& op) {
  const OperatorFacts facts = facts_of(op);
  if (!facts.channel_axis || op.outputs.empty()) return std::nullopt;
  LayerPorts ports{facts.data.first(), facts.weights.first(), facts.bias.first()};
  if (op.input(ports.input) == kNone || op.input(ports.weights) == kNone) return std::nullopt;
  const std::int64_t rank = std::ssize(graph.tensors[op.inputs[ports.weights]].shape);
  const std::int64_t axis = *facts.channel_axis + (*facts.channel_axis < 0 ? rank : 0);
  if (axis < 0 || axis >= rank) return std::nullopt;
  ports.channel_axis = static_cast<int>(axis);
  if (ports.bias != kNone && op.input(ports.bias) == kNone) ports.bias = kNone;
  return ports;
}

}  // namespace litelens
