// Elementwise TensorFlow functions that have no builtin.
#include <algorithm>
#include <cmath>

#include "core/base/os/os.h"
#include "core/kernels/broadcast.h"
#include "core/kernels/families.h"
#include "core/kernels/math/vector_math.h"
#include "core/kernels/support/entries.h"

namespace litelens::kernels {
namespace {

template <typename Result>
void add_flex_unary(Registry& registry, const std::string& name, Result (*function)(float)) {
  using Stored = std::conditional_t<std::is_same_v<Result, bool>, std::uint8_t, Result>;
  registry.add_custom("Flex" + name, floating(stateless([function](Node& node) {
                        const Array& in = node.input(0);
                        std::ranges::transform(in.values<float>(),
                                               node.output().allocate<Stored>(in.shape()).begin(),
                                               function);
                      })));
}

void map_pairs(const Array& a, const Array& b, float (*function)(float, float), Array& result) {
  const float* x = a.values<float>().data();
  const float* y = b.values<float>().data();
  const std::span<float> out = result.allocate<float>(broadcast_shape(a.shape(), b.shape()));
  if (out.empty()) return;
  for_each_broadcast_run(a.shape(), b.shape(), [&](const BroadcastRun& run) {
    for (std::int64_t i = 0; i < run.count; ++i) {
      out[run.out + i] = function(x[run.a + i * run.a_step], y[run.b + i * run.b_step]);
    }
  });
}

void add_flex_binary(Registry& registry, const std::string& name, float (*function)(float, float)) {
  registry.add_custom("Flex" + name, floating(stateless([function](Node& node) {
                        map_pairs(node.input(0), node.input(1), function, node.output());
                      })));
}

void run_flex_erf(Node& node) {
  const Array& in = node.input(0);
  simd::unary(simd::Unary::Erf, in.values<float>(),
              node.output().allocate<float>(in.shape()).data());
}

void run_clip_by_value(Node& node) {
  Array capped = node.output().scratch(Type::Float32);
  map_pairs(node.input(0), node.input(2), [](float x, float y) { return std::min(x, y); }, capped);
  map_pairs(capped, node.input(1), [](float x, float y) { return std::max(x, y); }, node.output());
}

float selu_of(float x) {
  constexpr float kScale = 1.0507009873554805F;
  constexpr float kAlpha = 1.6732632423543772F;
  return kScale * (x < 0 ? kAlpha * std::expm1(x) : x);
}

}  // namespace

void add_flex_elementwise_kernels(Registry& registry) {
  const auto unary = [&](const std::string& name, float (*function)(float)) {
    add_flex_unary(registry, name, function);
  };
  unary("Acos", [](float x) { return std::acos(x); });
  unary("Acosh", [](float x) { return std::acosh(x); });
  unary("Asin", [](float x) { return std::asin(x); });
  unary("Asinh", [](float x) { return std::asinh(x); });
  unary("Atan", [](float x) { return std::atan(x); });
  unary("Atanh", [](float x) { return std::atanh(x); });
  unary("Cosh", [](float x) { return std::cosh(x); });
  unary("Erfc", [](float x) { return std::erfc(x); });
  unary("Expm1", [](float x) { return std::expm1(x); });
  unary("Inv", [](float x) { return 1 / x; });
  unary("Lgamma", os::log_gamma);
  unary("Log1p", [](float x) { return std::log1p(x); });
  unary("Reciprocal", [](float x) { return 1 / x; });
  unary("Selu", selu_of);
  unary("Sinh", [](float x) { return std::sinh(x); });
  unary("Softplus", [](float x) { return std::max(x, 0.0F) + std::log1p(std::exp(-std::abs(x))); });
  unary("Softsign", [](float x) { return x / (1 + std::abs(x)); });
  unary("Tan", [](float x) { return std::tan(x); });
  add_flex_unary<bool>(registry, "IsFinite", [](float x) { return std::isfinite(x); });
  add_flex_unary<bool>(registry, "IsInf", [](float x) { return std::isinf(x); });
  add_flex_unary<bool>(registry, "IsNan", [](float x) { return std::isnan(x); });
  add_flex_binary(registry, "DivNoNan", [](float x, float y) { return y == 0 ? 0 : x / y; });
  add_flex_binary(registry, "MulNoNan", [](float x, float y) { return y == 0 ? 0 : x * y; });
  add_flex_binary(registry, "Mod", [](float x, float y) { return std::fmod(x, y); });
  add_flex_binary(registry, "TruncateMod", [](float x, float y) { return std::fmod(x, y); });
  add_flex_binary(registry, "Xdivy", [](float x, float y) { return x == 0 ? 0 : x / y; });
  add_flex_binary(registry, "Xlogy", [](float x, float y) { return x == 0 ? 0 : x * std::log(y); });
  add_flex_binary(registry, "Xlog1py",
                  [](float x, float y) { return x == 0 ? 0 : x * std::log1p(y); });
  registry.add_custom("FlexErf", floating(stateless(run_flex_erf)));
  registry.add_custom("FlexClipByValue", floating(stateless(run_clip_by_value)));
}

}  // namespace litelens::kernels
