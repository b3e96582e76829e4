#include "core/model/saturation.h"

#include "core/model/operator_table.h"

namespace litelens {
namespace {

// Where the exponential function falls to half a step.
double half_step_exponent(Type type) {
  return std::log(2 * (integer_range(type).max - integer_range(type).min));
}

}  // namespace

ValueRange unsaturated_inputs(const Operator& op, Type type) {
  const double edge = half_step_exponent(type) + 0.1;
  switch (op.code) {
    case Op::RELU:
      return {0, kAllValues.max};
    case Op::RELU6:
    case Op::RELU_N1_TO_1:
      return result_bounds(op).value_or(kAllValues);
    case Op::HARD_SWISH:
      return {-3, kAllValues.max};
    case Op::GELU:
    case Op::ELU:
      return {-edge, kAllValues.max};
    case Op::LOGISTIC:
      return {-edge, edge};
    case Op::TANH:
      return {-edge / 2, edge / 2};
    default:
      return kAllValues;
  }
}

double softmax_depth(const Operator& softmax, std::size_t classes, Type type) {
  const double beta = softmax.options["beta"].real();
  return beta > 0 ? (half_step_exponent(type) + std::log(classes)) / beta : kAllValues.max;
}

}  // namespace litelens
