#include "app/commands/commands.h"
#include "app/commands/common/json.h"
#include "core/kernels/registry.h"

namespace litelens {
namespace {

struct RunnableOperator {
  std::string name;
  bool custom = false;
  bool plain = false;
  bool quantized = false;
};

std::vector<RunnableOperator> runnable_operators() {
  std::vector<RunnableOperator> operators;
  for (const auto& [key, entries] : Registry::instance().entries()) {
    RunnableOperator op{.custom = key.starts_with(Registry::kCustomPrefix)};
    op.name = key.substr(op.custom ? Registry::kCustomPrefix.size() : 0);
    for (const KernelEntry& entry : entries) {
      op.plain = op.plain || entry.domain != Domain::Quantized;
      op.quantized = op.quantized || entry.domain != Domain::Plain;
    }
    operators.push_back(std::move(op));
  }
  return operators;
}

void print_operator_lines(const std::vector<RunnableOperator>& operators) {
  for (const RunnableOperator& op : operators) {
    print_result(fmt::format("{:<36} {:<8} {}{}{}\n", op.name, op.custom ? "custom" : "builtin",
                             op.plain ? "plain" : "", op.plain && op.quantized ? ", " : "",
                             op.quantized ? "quantized" : ""));
  }
}

void print_operator_json(const std::vector<RunnableOperator>& operators) {
  const auto row = [](const RunnableOperator& op) {
    return json_object({{"name", op.name},
                        {"custom", op.custom},
                        {"plain", op.plain},
                        {"quantized", op.quantized}});
  };
  print_json(json_object({{"operators", json_array(operators, row)}}));
}

}  // namespace

Command operators_command() {
  const auto json = std::make_shared<bool>(false);
  return {
      .name = "operators",
      .summary = "List the operators that can be run.",
      .arguments = {{"--json", json.get(), "Print JSON"}},
      .run =
          [json](const std::stop_token&) {
            (*json ? print_operator_json : print_operator_lines)(runnable_operators());
            return kExitSuccess;
          },
      .footer =
          "plain: on tensors without a scale, such as floats. quantized: on integers with one."};
}

}  // namespace litelens
