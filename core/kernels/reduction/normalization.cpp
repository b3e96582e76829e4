// Operators that rescale or round values and keep the shape.
#include <algorithm>
#include <cmath>

#include "core/kernels/families.h"
#include "core/kernels/math/vector_math.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/operands.h"
#include "core/model/affine.h"

namespace litelens::kernels {
namespace {

template <typename Visit>
void map_last_axis(Node& node, Visit visit) {
  const Array& in = node.input(0);
  const std::int64_t depth = in.dim(-1);
  float* out = node.output().allocate<float>(in.shape()).data();
  const std::span<const float> values = in.values<float>();
  for (std::int64_t start = 0; start < in.size(); start += depth) {
    visit(values.subspan(start, depth), out + start);
  }
}

void run_l2_normalization(Node& node) {
  constexpr float kSmallestNorm = 1e-6F;
  constexpr float kNoBound = std::numeric_limits<float>::infinity();
  require(node.option("fused_activation_function").integer() == 0,
          "it has a fused activation, which TensorFlow Lite refuses too");
  map_last_axis(node, [&](std::span<const float> row, float* out) {
    const float norm = std::max(std::sqrt(simd::dot(row, row.data())), kSmallestNorm);
    simd::binary(simd::Binary::Div, row.data(), 1, &norm, 0, row.size(), -kNoBound, kNoBound, out);
  });
}

void run_local_response_normalization(Node& node) {
  const std::int64_t radius = node.option("radius").integer();
  const auto bias = static_cast<float>(node.option("bias").real());
  const auto alpha = static_cast<float>(node.option("alpha").real());
  const auto beta = static_cast<float>(node.option("beta").real());
  require(radius >= 0, "the radius is {}", radius);
  map_last_axis(node, [&](std::span<const float> row, float* out) {
    for (std::int64_t c = 0; c < std::ssize(row); ++c) {
      if (c % 4096 == 0) node.host->check_stop();
      const std::int64_t first = c - std::min(radius, c);
      const std::int64_t last = c + std::min(radius, std::ssize(row) - 1 - c);
      const auto near = row.subspan(first, last - first + 1);
      out[c] = row[c] * std::pow(bias + alpha * simd::dot(near, near.data()), -beta);
    }
  });
}

// The range is shifted so that 0 falls on a step.
void run_fake_quant(Node& node) {
  const auto min = static_cast<float>(node.option("min").real());
  const auto max = static_cast<float>(node.option("max").real());
  const std::int64_t bits = node.option("num_bits").integer();
  require(!node.option("narrow_range").flag(),
          "it has a narrow range, which TensorFlow Lite refuses too");
  require(bits >= 1 && bits <= 30 && min < max, "it cannot round {} to {} into {} bits", min, max,
          bits);
  const auto steps = static_cast<float>((1 << bits) - 1);
  const Affine fitted = fit_affine({min, max}, {0, steps}, Fit::FakeQuant);
  const auto scale = static_cast<float>(fitted.scale);
  const auto zero_point = static_cast<float>(fitted.zero_point);
  const float low = -zero_point * scale;
  const float high = (steps - zero_point) * scale;
  const float inverse = 1 / scale;
  const Array& in = node.input(0);
  const std::span<float> out = node.output().allocate<float>(in.shape());
  std::ranges::transform(in.values<float>(), out.begin(), [=](float value) {
    const float shifted = std::min(high, std::max(low, value)) - low;
    return std::round(shifted * inverse) * scale + low;
  });
}

}  // namespace

void add_normalize_kernels(Registry& registry) {
  registry.add(Op::L2_NORMALIZATION, floating(stateless(run_l2_normalization)));
  registry.add(Op::LOCAL_RESPONSE_NORMALIZATION,
               floating(stateless(run_local_response_normalization)));
  registry.add(Op::FAKE_QUANT, floating(stateless(run_fake_quant)));
}

}  // namespace litelens::kernels
