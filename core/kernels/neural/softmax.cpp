#include <algorithm>
#include <cmath>

#include "core/kernels/math/vector_math.h"
#include "core/kernels/neural/neural_kernels.h"

namespace litelens {
namespace {

void log_softmax_row(std::span<const float> in, std::span<float> out) {
  const float top = std::ranges::max(in);
  std::ranges::transform(in, out.begin(), [top](float value) { return value - top; });
  simd::unary(simd::Unary::Exp, out, out.data());
  const float log_sum = std::log(simd::sum(out));
  std::ranges::transform(in, out.begin(), [=](float value) { return value - top - log_sum; });
}

void run_float_softmax(Node& node) {
  const auto depth = static_cast<std::size_t>(node.input(0).dim(-1));
  const auto out = node.output().allocate<float>(node.input(0).shape());
  const auto in = node.input(0).values<float>();
  const auto beta = static_cast<float>(node.option("beta").real());
  for (std::size_t at = 0; at < in.size(); at += depth) {
    if (node.op->code == Op::LOG_SOFTMAX) {
      log_softmax_row(in.subspan(at, depth), out.subspan(at, depth));
    } else {
      simd::softmax(in.subspan(at, depth), beta, &out[at]);
    }
  }
}

}  // namespace

void add_softmax_kernels(Registry& registry) {
  for (const Op code : {Op::SOFTMAX, Op::LOG_SOFTMAX}) {
    registry.add(code, {stateless(run_float_softmax), Domain::Plain, float_inputs({0})});
  }
}

}  // namespace litelens
