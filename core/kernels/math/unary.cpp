#include <algorithm>
#include <cmath>
#include <limits>

#include "core/kernels/math/math_kernels.h"
#include "core/kernels/math/numbers.h"
#include "core/kernels/math/vector_math.h"

namespace litelens {
namespace {

using UnaryOnFloats = std::function<void(const Node&, std::span<const float>, float*)>;

// An operator runs on the types for which it has a function.
struct UnaryRule {
  UnaryOnFloats floats;
  double (*real)(double) = nullptr;
  std::int64_t (*whole)(std::int64_t) = nullptr;

  bool takes(Type type) const {
    if (is_float(type)) return real != nullptr || (type == Type::Float32 && floats);
    return whole != nullptr && (is_integer(type) || type == Type::Bool);
  }

  void operator()(Node& node) const {
    const Array& in = node.input(0);
    require(takes(in.type()), "it does not run on {}", type_name(in.type()));
    if (in.is_outline()) return node.output().announce(in.shape());
    if (in.type() == Type::Float32 && floats) {
      floats(node, in.values<float>(), node.output().allocate<float>(in.shape()).data());
    } else if (is_float(in.type())) {
      std::vector<double> values = to_reals(in);
      std::ranges::transform(values, values.begin(), real);
      store_reals(values, in.shape(), node.output());
    } else {
      std::vector<std::int64_t> values = in.integers();
      std::ranges::transform(values, values.begin(), whole);
      store_cast_integers(values, in.shape(), node.output());
    }
  }
};

UnaryOnFloats vectorized(simd::Unary function) {
  return [function](const Node&, std::span<const float> in, float* out) {
    simd::unary(function, in, out);
  };
}

UnaryOnFloats clamping(float min, float max) {
  return
      [=](const Node&, std::span<const float> in, float* out) { simd::clamp(in, min, max, out); };
}

template <typename Function>
UnaryOnFloats each_float(Function function) {
  return [=](const Node&, std::span<const float> in, float* out) {
    std::ranges::transform(in, out, function);
  };
}

void leaky_relu_floats(const Node& node, std::span<const float> in, float* out) {
  const auto alpha = static_cast<float>(node.option("alpha").real());
  simd::binary(simd::Binary::Prelu, in.data(), 1, &alpha, 0, in.size(), -INFINITY, INFINITY, out);
}

void gelu_floats(const Node& node, std::span<const float> in, float* out) {
  simd::unary(node.option("approximate").flag() ? simd::Unary::GeluTanh : simd::Unary::Gelu, in,
              out);
}

void elu_floats(const Node& /*node*/, std::span<const float> in, float* out) {
  simd::unary(simd::Unary::Exp, in, out);
  for (std::size_t i = 0; i < in.size(); ++i) {
    const float x = in[i];
    // Near 0, exp(x) - 1 would lose the low digits.
    const float series = x * (1 + x * (0.5F + x * (1.0F / 6 + x * (1.0F / 24))));
    out[i] = x >= 0 ? x : x > -0.05F ? series : out[i] - 1;
  }
}

std::int64_t wrapping_negation(std::int64_t x) {
  return static_cast<std::int64_t>(0 - static_cast<std::uint64_t>(x));
}

template <typename T>
T sign_of(T x) {
  return static_cast<T>((x > 0) - (x < 0));
}

}  // namespace

void add_unary_kernels(Registry& registry) {
  const auto add = [&](Op code, const UnaryRule& rule) {
    registry.add(code, {stateless(rule), Domain::Plain,
                        input_types(types_where([&](Type type) { return rule.takes(type); }))});
  };
  using simd::Unary;
  add(Op::ABS, {vectorized(Unary::Abs), [](double x) { return std::fabs(x); },
                [](std::int64_t x) { return x < 0 ? wrapping_negation(x) : x; }});
  add(Op::NEG, {vectorized(Unary::Neg), [](double x) { return -x; }, wrapping_negation});
  add(Op::SIGN, {each_float(sign_of<float>), sign_of<double>, sign_of<std::int64_t>});
  add(Op::LOGICAL_NOT, {.whole = [](std::int64_t x) -> std::int64_t { return x == 0; }});
  add(Op::SQUARE, {vectorized(Unary::Square)});
  add(Op::SQRT, {vectorized(Unary::Sqrt)});
  add(Op::RSQRT, {vectorized(Unary::Rsqrt)});
  add(Op::EXP, {vectorized(Unary::Exp)});
  add(Op::LOGISTIC, {vectorized(Unary::Logistic)});
  add(Op::TANH, {vectorized(Unary::Tanh)});
  add(Op::HARD_SWISH, {vectorized(Unary::HardSwish)});
  add(Op::GELU, {gelu_floats});
  add(Op::ELU, {elu_floats});
  add(Op::LEAKY_RELU, {leaky_relu_floats});
  add(Op::RELU, {clamping(0, INFINITY)});
  add(Op::RELU6, {clamping(0, 6)});
  add(Op::RELU_N1_TO_1, {clamping(-1, 1)});
  add(Op::RELU_0_TO_1, {clamping(0, 1)});
  add(Op::LOG, {each_float([](float x) { return std::log(x); })});
  add(Op::SIN, {each_float([](float x) { return std::sin(x); })});
  add(Op::COS, {each_float([](float x) { return std::cos(x); })});
  add(Op::FLOOR, {each_float([](float x) { return std::floor(x); })});
  add(Op::CEIL, {each_float([](float x) { return std::ceil(x); })});
  add(Op::ROUND, {each_float([](float x) { return std::rint(x); })});
}

}  // namespace litelens
