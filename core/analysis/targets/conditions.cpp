#include "core/analysis/targets/conditions.h"

#include <fmt/format.h>

#include <utility>

#include "core/base/text.h"

namespace litelens::conditions {
namespace {

std::string count_outside(const Operands& node, int count, int least, int most,
                          std::string_view noun) {
  if (count >= least && count <= most) return {};
  std::string allowed = counted(most, noun);
  if (most == kUnlimited) {
    allowed = "at least " + counted(least, noun);
  } else if (least != most) {
    allowed =
        (least == 0 ? "at most " : fmt::format("{} {} ", least, most > least + 1 ? "to" : "or")) +
        allowed;
  }
  return fmt::format("needs {} on {}, but has {}", allowed, node.device(), count);
}

}  // namespace

Condition version_up_to(int limit) {
  return [limit](const Operands& node) -> std::string {
    if (node.op().version <= limit) return {};
    return fmt::format("is supported up to version {}, but this one is version {}", limit,
                       node.op().version);
  };
}

Condition inputs_between(int least, int most) {
  return [=](const Operands& node) {
    return count_outside(node, node.inputs(), least, most, "input");
  };
}

Condition runtime_inputs_between(int least, int most) {
  return [=](const Operands& node) {
    return count_outside(node, node.runtime_inputs(), least, most, "runtime input");
  };
}

Condition constant_inputs_are(int count) {
  return [=](const Operands& node) {
    return count_outside(node, node.constant_inputs(), count, count, "constant input");
  };
}

Condition outputs_are(int count) {
  return [=](const Operands& node) {
    return count_outside(node, node.outputs(), count, count, "output");
  };
}

Condition if_ranks_are_known(Condition condition) {
  return [condition = std::move(condition)](const Operands& node) -> std::string {
    std::string reason = condition(node);
    if (reason.empty()) return {};
    for (const auto& port : node.ports()) {
      if (!node.has_rank(*port.tensor)) return {};
    }
    return reason;
  };
}

Condition ranks_up_to(std::size_t limit) {
  return [limit](const Operands& node) -> std::string {
    for (const auto& port : node.ports()) {
      const Shape& shape = port.tensor->shape;
      if (shape.size() <= limit) continue;
      return fmt::format("has rank {} ({}) on {}, and {} stops at rank {}", shape.size(),
                         shape_text(shape), Operands::port_text(port), node.device(), limit);
    }
    return {};
  };
}

}  // namespace litelens::conditions
