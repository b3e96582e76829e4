#include "core/analysis/help/operator_help.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "core/analysis/help/help_parts.h"
#include "core/analysis/targets/words.h"
#include "core/base/text.h"
#include "core/formats/tflite/option_schema.h"
#include "core/kernels/flex/aliases.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

// A damaged file can give one node any number.
constexpr int kMostExplainedOptions = 64;

std::string_view summary_in(std::span<const help_texts::Summary> rows, std::string_view name) {
  for (const auto& [operators, text] : rows) {
    const std::string_view stem = operators.substr(0, operators.size() - 1);
    if (operators.ends_with('*') ? name.starts_with(stem) : has_word(operators, name)) return text;
  }
  return {};
}

std::string_view builtin_summary(std::string_view name) {
  using namespace help_texts;
  for (const auto rows : {layers(), arithmetic(), movement(), control(), stablehlo()}) {
    if (const std::string_view text = summary_in(rows, name); !text.empty()) return text;
  }
  return {};
}

// ResizeBilinear is RESIZE_BILINEAR, and Sigmoid is LOGISTIC.
std::optional<Op> builtin_meaning_the_same(std::string_view tensorflow_name) {
  if (const auto alias = builtin_alias_of(tensorflow_name)) return alias;
  const std::string wanted = ascii_lower(tensorflow_name);
  for (int number = 0; number < kBuiltinOpCount; ++number) {
    std::string name = ascii_lower(builtin_name(static_cast<Op>(number)));
    std::erase(name, '_');
    if (name == wanted) return static_cast<Op>(number);
  }
  return std::nullopt;
}

std::vector<OptionHelp> builtin_options_help(const Operator& op) {
  std::vector<OptionHelp> options;
  for (OptionField& field : option_fields(op.code)) {
    std::string meaning(meaning_of_term(help_texts::options(), op.name, field.name));
    options.push_back({std::move(field.name), std::move(meaning), std::move(field.choices)});
  }
  return options;
}

// No schema lists them: they are those that the texts name, or else those that the node has.
std::vector<OptionHelp> custom_options_help(const Operator& op) {
  std::vector<OptionHelp> options;
  for (const auto& [operators, names, text] : help_texts::options()) {
    if (!has_word(operators, op.name)) continue;
    for (const std::string_view name : words_of(names)) {
      options.push_back({std::string(name), std::string(text), {}});
    }
  }
  if (!options.empty()) return options;
  for (const Field& field : op.options->fields() | std::views::take(kMostExplainedOptions)) {
    const std::string_view meaning = meaning_of_term(help_texts::options(), op.name, field.name);
    if (!meaning.empty()) options.push_back({field.name, std::string(meaning), {}});
  }
  return options;
}

void explain_builtin(const Operator& op, OperatorHelp& help) {
  help.summary = builtin_summary(builtin_name(op.code));
  help.inputs = ports_help(op, false);
  help.outputs = ports_help(op, true);
  help.options = builtin_options_help(op);
}

void explain_custom(const Operator& op, OperatorHelp& help) {
  help.summary =
      op.name == "CUSTOM" ? builtin_summary(op.name) : summary_in(help_texts::custom(), op.name);
  if (help.summary.empty()) return;
  help.inputs = ports_help(op, false);
  help.outputs = ports_help(op, true);
  help.options = custom_options_help(op);
}

void explain_tensorflow(const Operator& op, OperatorHelp& help) {
  const std::string name = op.name.substr(op.is_flex() ? std::string_view("Flex").size() : 0);
  Operator model{.code = Op::CUSTOM, .is_tensorflow = true, .name = name};
  help.summary = summary_in(help_texts::tensorflow(), name);
  if (const auto code = builtin_meaning_the_same(name); code && help.summary.empty()) {
    help.same_as = builtin_name(*code);
    help.summary = builtin_summary(help.same_as);
    model = {.code = *code, .name = std::string(help.same_as)};
    help.inputs = ports_help(model, false);
    help.outputs = ports_help(model, true);
    // TensorFlow's kernels take more types than the builtin's, and none of its extra inputs.
    std::erase_if(help.inputs,
                  [](const PortHelp& port) { return port.is_optional && port.name == "value"; });
    for (auto* ports : {&help.inputs, &help.outputs}) {
      for (PortHelp& port : *ports) port = {port.name, port.meaning, "", false};
    }
  }
  const std::vector<OptionHelp> of_builtin = builtin_options_help(model);
  for (const Field& field : op.options->fields() | std::views::take(kMostExplainedOptions)) {
    std::string_view meaning = meaning_of_term(help_texts::attributes(), name, field.name);
    const auto same = std::ranges::find(of_builtin, field.name, &OptionHelp::name);
    if (same != of_builtin.end()) meaning = same->meaning;
    if (!meaning.empty()) help.options.push_back({field.name, std::string(meaning), {}});
  }
}

std::string_view summary_of_unknown(OperatorOrigin origin) {
  constexpr auto kByOrigin = std::to_array<std::string_view>(
      {"A builtin operator that is newer than this LiteLens. It needs a runtime that is as new as "
       "the converter.",
       "A custom operator. The file holds only its name and options, so ask the model's authors "
       "what it computes, and for its kernel.",
       "An operator of full TensorFlow that the converter kept, for want of a builtin. It is "
       "documented in tf.raw_ops, under its name without “Flex”.",
       "An operator that LiteLens has no words for. If it is TensorFlow's own, it is documented in "
       "tf.raw_ops."});
  return kByOrigin.at(static_cast<std::size_t>(origin));
}

}  // namespace

std::string_view meaning_of_term(std::span<const help_texts::Term> terms, std::string_view op,
                                 std::string_view name) {
  const auto found = std::ranges::find_if(terms, [&](const help_texts::Term& term) {
    return has_word(term.names, name) && (term.operators == "*" || has_word(term.operators, op));
  });
  return found == terms.end() ? std::string_view() : found->text;
}

std::string_view origin_name(OperatorOrigin origin) {
  constexpr std::array kNames = {"builtin", "custom", "flex", "tensorflow"};
  return kNames.at(static_cast<std::size_t>(origin));
}

OperatorHelp operator_help(const Operator& op) {
  OperatorHelp help{.name = printable(op.name)};
  if (op.is_tensorflow || op.is_flex()) {
    help.origin = op.is_flex() ? OperatorOrigin::Flex : OperatorOrigin::TensorFlow;
    explain_tensorflow(op, help);
  } else if (op.is_custom()) {
    help.origin = OperatorOrigin::Custom;
    explain_custom(op, help);
  } else if (!builtin_name(op.code).empty()) {
    explain_builtin(op, help);
  }
  help.is_known = !help.summary.empty();
  if (!help.is_known) help.summary = summary_of_unknown(help.origin);
  if (op.is_tensorflow || (!help.is_known && help.origin == OperatorOrigin::Builtin)) return help;
  help.quantization = quantization_help(op);
  help.targets = targets_help(op);
  return help;
}

}  // namespace litelens
