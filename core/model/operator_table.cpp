#include "core/model/operator_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/model/operator_facts.h"

namespace litelens {
namespace {

const OperatorFacts& operator_facts(const Operator& op) {
  static constexpr OperatorFacts kUnknown{"", Category::Custom};
  static constexpr OperatorFacts kBasicLstm{"LSTM", Category::Layer,
                                            "input previous_output weights bias previous_state",
                                            "output state concatenated gates"};
  if (op.code == Op::CUSTOM) {
    const auto found = std::ranges::find(custom_facts(), op.name, &OperatorFacts::name);
    return found == custom_facts().end() ? kUnknown : *found;
  }
  if (op.code == Op::LSTM && op.options["kernel_type"].flag()) return kBasicLstm;
  return builtin_name(op.code).empty() ? kUnknown : builtin_facts()[static_cast<int>(op.code)];
}

// Removes and returns the text before the first separator.
std::string_view take_word(std::string_view& words, char separator) {
  const std::string_view word = words.substr(0, words.find(separator));
  words.remove_prefix(std::min(words.size(), word.size() + 1));
  return word;
}

std::string port_name(std::string_view names, std::size_t position, std::size_t count,
                      std::string_view fallback) {
  for (std::size_t i = 0; !names.empty(); ++i) {
    if (const std::string_view name = take_word(names, ' '); i == position)
      return std::string(name);
  }
  return count <= 1 ? std::string(fallback) : fmt::format("{} {}", fallback, position);
}

}  // namespace

std::string_view builtin_name(Op code) {
  const auto index = static_cast<std::size_t>(code);
  return index < builtin_facts().size() ? builtin_facts()[index].name : "";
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

Category category_of(const Operator& op) { return operator_facts(op).category; }

std::string input_name(const Operator& op, std::size_t position) {
  return port_name(operator_facts(op).inputs, position, op.inputs.size(), "input");
}

std::string output_name(const Operator& op, std::size_t position) {
  return port_name(operator_facts(op).outputs, position, op.outputs.size(), "output");
}

}  // namespace litelens
