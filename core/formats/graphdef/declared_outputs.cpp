#include <algorithm>

#include "core/base/limits.h"
#include "core/formats/graphdef/data_types.h"
#include "core/formats/graphdef/graph_context.h"
#include "core/model/operators/tensorflow_rows.h"
#include "core/model/take_word.h"

namespace litelens::graphdef {
namespace {

// In a function, an attribute can stand for one of the function's own, which gives no type.
Type type_in_attribute(const Value& attribute) {
  const bool is_type = std::holds_alternative<Value::Enum>(attribute.data);
  return is_type ? data_type(attribute.integer()).type : Type::Unknown;
}

// `rule` is a word of OperatorFacts::result_types.
std::vector<Type> types_by_rule(std::string_view rule, const Value& attributes) {
  std::string_view usual = take_word(rule, '*');
  const std::string_view source = take_word(usual, '=');
  const Value& attribute = attributes[source];
  if (std::holds_alternative<Value::List>(attribute.data)) {
    std::vector<Type> types;
    for (const Value& item : attribute.items()) types.push_back(type_in_attribute(item));
    return types;
  }
  const DataType* named = data_type_named(usual.empty() ? source : usual);
  const Type type =
      named != nullptr && attribute.is_null() ? named->type : type_in_attribute(attribute);
  const std::int64_t count = rule.empty() ? 1 : attributes[rule].integer(1);
  std::vector<Type> types(std::clamp<std::int64_t>(count, 0, limits::kNodeOutputs), type);
  return types;
}

}  // namespace

std::optional<std::vector<OutputGroup>> declared_outputs(GraphContext& context,
                                                         const Operator& op) {
  std::vector<OutputGroup> groups;
  const auto add = [&](std::string_view name, std::vector<Type> types) {
    context.budget.spend(sizeof(OutputGroup) + types.size());
    groups.push_back({name, std::move(types)});
  };
  if (const auto called = context.function_named.find(op.name);
      called != context.function_named.end()) {
    for (const Function::Argument& output : context.functions[called->second].outputs) {
      add(output.name, {output.type});
    }
    return groups;
  }
  const OperatorFacts* row = operator_rows::tensorflow_row(op.name);
  if (row == nullptr) return std::nullopt;
  for (std::string_view names = row->outputs, rules = row->result_types; !rules.empty();) {
    add(take_word(names, ' '), types_by_rule(take_word(rules, ' '), op.options));
  }
  return groups;
}

}  // namespace litelens::graphdef
