#include "tests/core/targets/judged.h"

#include <gmock/gmock.h>

#include <set>

#include "core/analysis/targets/words.h"
#include "core/model/operator_table.h"
#include "tests/core/targets/sketch.h"

namespace litelens::test {

Judged::Judged(const Target& target, const std::string& text) {
  std::vector<std::string> lines;
  for (std::string_view line : words_of(text, ';')) {
    line.remove_prefix(line.find_first_not_of(' '));
    if (line[0] == '!') index = lines.size();
    lines.emplace_back(line.substr(line[0] == '!' ? 1 : 0));
  }
  model = sketch(lines);
  preparation = prepare_subgraphs(*model)[0];
  const NodeVerdict node = target.judge(*model, {}, {})->subgraphs[0].nodes[index];
  if (node.warning) warning = *node.warning;
}

void expect_both_sides(const Target& target, const RuleCase& example) {
  const auto clean = Judged(target, example.passes).warning;
  EXPECT_FALSE(clean) << example.passes << "\n" << clean.value_or(TargetWarning()).reason;
  const TargetWarning warning = Judged(target, example.fails).warning.value_or(TargetWarning());
  EXPECT_EQ(warning.rule, std::string(target.id) + "-" + example.rule) << example.fails << "\n"
                                                                       << warning.reason;
  EXPECT_THAT(warning.reason, testing::HasSubstr(example.reason));
  EXPECT_FALSE(warning.fix.empty());
}

const Rule* first_failed_row(const RuleTable& rules, const Judged& judged) {
  const Operator& op = judged.op();
  std::string key = op.is_custom() ? "custom:" + op.name : op.name;
  if (op.is_flex()) key = "Flex";
  for (const Rule& rule : rules.rules()) {
    const bool applies = rule.operators == "*" || has_word(rule.operators, key);
    if (applies && !rule.condition(judged.operands()).empty()) return &rule;
  }
  return nullptr;
}

void expect_known_operator_names(const RuleTable& rules) {
  std::set<std::string_view> known{"*", "Flex"};
  for (int code = 0; code < kBuiltinOpCount; ++code)
    known.insert(builtin_name(static_cast<Op>(code)));
  for (const Rule& rule : rules.rules()) {
    for (const std::string_view name : words_of(rule.operators)) {
      EXPECT_TRUE(known.contains(name) || name.starts_with("custom:")) << name;
    }
  }
}

}  // namespace litelens::test
