#include "core/analysis/targets/delegate/judgement.h"

#include <fmt/format.h>

#include "core/base/text.h"

namespace litelens {
namespace {

constexpr std::string_view kFixDimensions =
    "Convert with every input dimension fixed, the batch too, so that the shape arithmetic becomes "
    "constants.";
constexpr std::string_view kFixDynamicSize =
    "Convert with every input dimension fixed, and give this result a fixed size or compute it in "
    "the app.";

GpuJudgement judge_operator(const Delegate& delegate, const Operands& node,
                            const PreparedOperator& prepared) {
  const Operator& op = node.op();
  GpuJudgement judgement;
  if (unpacks_float16_weights(node.graph(), op)) {
    judgement.support = GpuSupport::Float16Weights;
    return judgement;
  }
  std::optional<TargetWarning> warning = delegate.rules.first_warning(node);
  if (warning && warning->effect == Effect::Node) judgement.support = GpuSupport::Refused;
  if (warning && delegate.advice_to_stay != nullptr) {
    if (const std::string_view advice = delegate.advice_to_stay(node); !advice.empty()) {
      judgement.once_mended = GpuSupport::Refused;
      if (warning->effect == Effect::Node) warning->fix = advice;
    }
  }
  if (!prepared.dynamic.empty()) {
    judgement.is_dynamic = true;
    if (warning && warning->rule == delegate.unsupported_rule) {
      judgement.once_mended = GpuSupport::Refused;
    }
    const std::string earlier = warning ? warning->reason + " It also" : printable(op.name);
    warning = TargetWarning{delegate.dynamic_rule, Effect::Whole,
                            fmt::format("{} {}.", earlier, *prepared.dynamic),
                            std::string(kFixDynamicSize)};
  }
  judgement.is_shape_arithmetic =
      warning && warning->effect != Effect::Wrong && prepared.is_shape_arithmetic;
  if (judgement.is_shape_arithmetic) {
    warning->fix = kFixDimensions;
    judgement.once_mended = GpuSupport::Supported;
  }
  if (warning) judgement.warning = std::move(*warning);
  return judgement;
}

}  // namespace

std::vector<GpuJudgement> judge_operators(const JudgedGraph& judged, const Delegate& delegate,
                                          const Progress& progress) {
  const auto& operators = judged.graph->operators;
  std::vector<GpuJudgement> judgements;
  judgements.reserve(operators.size());
  for (std::size_t op = 0; op < operators.size(); ++op) {
    progress.check();
    judgements.push_back(
        judge_operator(delegate, {judged, operators[op]}, judged.prepared->operators[op]));
  }
  return judgements;
}

}  // namespace litelens
