#include "core/analysis/help/help_index.h"

#include <algorithm>
#include <string>

#include "core/analysis/help/operator_help.h"
#include "core/analysis/help/texts/texts.h"
#include "core/analysis/targets/words.h"
#include "core/base/text.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

Operator not_builtin(std::string_view name, bool of_tensorflow) {
  return {.code = Op::CUSTOM, .is_tensorflow = of_tensorflow, .name = std::string(name)};
}

}  // namespace

std::vector<Operator> operators_with_help() {
  std::vector<Operator> all;
  for (int number = 0; number < kBuiltinOpCount; ++number) {
    const auto code = static_cast<Op>(number);
    all.push_back({.code = code, .name = std::string(builtin_name(code))});
  }
  std::ranges::sort(all, {}, &Operator::name);
  for (const bool of_tensorflow : {false, true}) {
    const auto first = std::ssize(all);
    for (const auto& row : of_tensorflow ? help_texts::tensorflow() : help_texts::custom()) {
      for (const std::string_view name : words_of(row.operators)) {
        all.push_back(not_builtin(name, of_tensorflow));
      }
    }
    std::ranges::sort(all.begin() + first, all.end(), {}, &Operator::name);
  }
  return all;
}

std::optional<Operator> operator_named(std::string_view name, bool of_tensorflow) {
  const std::string wanted = ascii_lower(name);
  for (const Operator& op : operators_with_help()) {
    if (of_tensorflow && !op.is_tensorflow) continue;
    if (ascii_lower(op.name) == wanted || ascii_lower(display_name(op)) == wanted) return op;
  }
  for (const bool as_tensorflow : {of_tensorflow, true}) {
    Operator op = not_builtin(name, as_tensorflow);
    if (op.is_flex() || operator_help(op).is_known) return op;
  }
  return std::nullopt;
}

}  // namespace litelens
