#include <algorithm>
#include <cmath>
#include <optional>

#include "core/kernels/activation.h"
#include "core/kernels/broadcast.h"
#include "core/kernels/math/math_kernels.h"
#include "core/kernels/math/numbers.h"
#include "core/kernels/math/vector_math.h"

namespace litelens {
namespace {

using Whole = std::int64_t;

template <typename In, typename Out, typename Function>
void combine_each(const Array& a, const Array& b, const In* x, const In* y, Out* out,
                  Function function) {
  for_each_broadcast_run(a.shape(), b.shape(), [&](const BroadcastRun& run) {
    for (std::int64_t i = 0; i < run.count; ++i) {
      out[run.out + i] = function(x[run.a + i * run.a_step], y[run.b + i * run.b_step]);
    }
  });
}

// True if `small` is a short vector along the last axis of `large`, such as one value per colour.
bool is_short_pattern(const Array& small, const Array& large) {
  return small.size() > 1 && small.size() < 64 && large.size() >= 4096 &&
         small.size() == small.dim(-1) && small.size() == large.dim(-1);
}

void combine_floats(simd::Binary function, const Array& a, const Array& b, Clamp clamp,
                    float* out) {
  const float* x = a.values<float>().data();
  const float* y = b.values<float>().data();
  if (is_short_pattern(b, a)) {
    // Repeating the pattern makes the runs long enough for vectors.
    std::vector<float> repeated;
    for (int i = 0; i < 64; ++i) repeated.insert(repeated.end(), y, y + b.size());
    for (std::int64_t at = 0; at < a.size(); at += std::ssize(repeated)) {
      simd::binary(function, x + at, 1, repeated.data(), 1,
                   std::min<std::int64_t>(std::ssize(repeated), a.size() - at), clamp.min,
                   clamp.max, out + at);
    }
    return;
  }
  for_each_broadcast_run(a.shape(), b.shape(), [&](const BroadcastRun& run) {
    simd::binary(function, x + run.a, run.a_step, y + run.b, run.b_step, run.count, clamp.min,
                 clamp.max, out + run.out);
  });
}

// An operator runs on the types for which it has a function.
struct BinaryRule {
  std::optional<simd::Binary> floats;
  double (*real)(double, double) = nullptr;
  Whole (*whole)(Whole, Whole) = nullptr;
  std::complex<float> (*complex)(std::complex<float>, std::complex<float>) = nullptr;
  bool (*text)(std::string_view, std::string_view) = nullptr;

  bool takes(Type type) const {
    if (is_float(type)) return real != nullptr || (type == Type::Float32 && floats);
    if (type == Type::Complex64) return complex != nullptr;
    if (type == Type::String) return text != nullptr;
    return whole != nullptr && (is_integer(type) || type == Type::Bool);
  }

  void operator()(Node& node) const {
    const Op code = node.op->code;
    const bool saturates =
        node.input(0).type() == Type::Float32 &&
        (code == Op::ADD || code == Op::SUB || code == Op::MUL || code == Op::DIV);
    apply(node.input(0), node.input(1),
          saturates ? saturating_clamp(node) : clamp_of(fused_activation(node)), node.output());
  }

  void apply(const Array& a, const Array& b, Clamp clamp, Array& out) const {
    require(a.type() == b.type() && takes(a.type()), "it does not run on {} with {}",
            type_name(a.type()), type_name(b.type()));
    const Shape shape = broadcast_shape(a.shape(), b.shape());
    out.announce(shape);
    if (a.is_outline() || b.is_outline()) return;
    if (a.type() == Type::Float32 && floats) {
      combine_floats(*floats, a, b, clamp, out.allocate<float>(shape).data());
    } else if (a.type() == Type::Complex64) {
      using Complex = std::complex<float>;
      combine_each(a, b, a.values<Complex>().data(), b.values<Complex>().data(),
                   out.allocate<Complex>(shape).data(), complex);
    } else if (a.type() == Type::String) {
      const auto view = [](StringHandle handle) { return handle ? std::string_view(*handle) : ""; };
      combine_each(a, b, a.values<StringHandle>().data(), b.values<StringHandle>().data(),
                   out.allocate<std::uint8_t>(shape).data(),
                   [&](StringHandle x, StringHandle y) { return text(view(x), view(y)); });
    } else if (is_float(a.type())) {
      Array scratch = out.scratch(Type::Float64);
      const auto results = scratch.allocate<double>(shape);
      combine_each(
          a, b, to_reals(a).data(), to_reals(b).data(), results.data(),
          [&](double x, double y) { return std::clamp<double>(real(x, y), clamp.min, clamp.max); });
      store_reals(results, shape, out);
    } else {
      Array scratch = out.scratch(Type::Int64);
      const auto results = scratch.allocate<Whole>(shape);
      const Whole min = std::isinf(clamp.min) ? INT64_MIN : static_cast<Whole>(clamp.min);
      const Whole max = std::isinf(clamp.max) ? INT64_MAX : static_cast<Whole>(clamp.max);
      combine_each(a, b, a.integers().data(), b.integers().data(), results.data(),
                   [&](Whole x, Whole y) { return std::clamp(whole(x, y), min, max); });
      store_cast_integers(results, shape, out);
    }
  }
};

template <typename Operation>
Whole wrapping(Whole a, Whole b) {
  return static_cast<Whole>(
      Operation()(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b)));
}

template <typename Operation, typename T>
T operation_on(T a, T b) {
  return static_cast<T>(Operation()(a, b));
}

template <typename Operation>
BinaryRule arithmetic_rule(simd::Binary floats) {
  return {floats, operation_on<Operation, double>, wrapping<Operation>,
          operation_on<Operation, std::complex<float>>};
}

template <typename Operation>
BinaryRule comparison_rule() {
  return {.real = operation_on<Operation, double>,
          .whole = operation_on<Operation, Whole>,
          .text = [](std::string_view a, std::string_view b) { return Operation()(a, b); }};
}

Whole whole_quotient(Whole a, Whole b) {
  require(b != 0, "it divides an integer by zero");
  return b == -1 ? wrapping<std::minus<>>(0, a) : a / b;
}

Whole whole_floor_mod(Whole a, Whole b) {
  require(b != 0, "it divides an integer by zero");
  const Whole rest = b == -1 ? 0 : a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

Whole whole_floor_div(Whole a, Whole b) {
  const Whole quotient = whole_quotient(a, b);
  return (a < 0) != (b < 0) && whole_floor_mod(a, b) != 0 ? quotient - 1 : quotient;
}

double real_floor_mod(double a, double b) {
  const double rest = std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

Whole whole_power(Whole base, Whole exponent) {
  require(exponent >= 0, "it raises an integer to a negative power");
  Whole result = 1;
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) result = wrapping<std::multiplies<>>(result, base);
    base = wrapping<std::multiplies<>>(base, base);
  }
  return result;
}

Whole whole_squared_difference(Whole a, Whole b) {
  return whole_power(wrapping<std::minus<>>(a, b), 2);
}

void run_add_n(Node& node) {
  const BinaryRule add = arithmetic_rule<std::plus<>>(simd::Binary::Add);
  Array total = node.input(0);
  for (std::size_t i = 1; i < node.inputs.size(); ++i) {
    add.apply(total, node.input(i), clamp_of(Activation::None), node.output());
    total = node.output();
  }
  node.output().share(total);
}

}  // namespace

void add_binary_kernels(Registry& registry) {
  const auto add = [&](Op code, const BinaryRule& rule) {
    registry.add(code, {stateless(rule), Domain::Plain,
                        input_types(types_where([&](Type type) { return rule.takes(type); }))});
  };
  using simd::Binary;
  add(Op::ADD, arithmetic_rule<std::plus<>>(Binary::Add));
  add(Op::SUB, arithmetic_rule<std::minus<>>(Binary::Sub));
  add(Op::MUL, arithmetic_rule<std::multiplies<>>(Binary::Mul));
  add(Op::DIV, {Binary::Div, operation_on<std::divides<>, double>, whole_quotient});
  add(Op::MINIMUM, {Binary::Min, [](double a, double b) { return a < b ? a : b; },
                    [](Whole a, Whole b) { return std::min(a, b); }});
  add(Op::MAXIMUM, {Binary::Max, [](double a, double b) { return a > b ? a : b; },
                    [](Whole a, Whole b) { return std::max(a, b); }});
  add(Op::SQUARED_DIFFERENCE,
      {.floats = Binary::SquaredDifference, .whole = whole_squared_difference});
  add(Op::PRELU, {Binary::Prelu});
  add(Op::POW, {.real = [](double a, double b) { return std::pow(a, b); }, .whole = whole_power});
  add(Op::ATAN2, {.real = [](double y, double x) { return std::atan2(y, x); }});
  add(Op::FLOOR_DIV,
      {.real = [](double a, double b) { return std::floor(a / b); }, .whole = whole_floor_div});
  add(Op::FLOOR_MOD, {.real = real_floor_mod, .whole = whole_floor_mod});
  add(Op::EQUAL, comparison_rule<std::equal_to<>>());
  add(Op::NOT_EQUAL, comparison_rule<std::not_equal_to<>>());
  add(Op::LESS, comparison_rule<std::less<>>());
  add(Op::LESS_EQUAL, comparison_rule<std::less_equal<>>());
  add(Op::GREATER, comparison_rule<std::greater<>>());
  add(Op::GREATER_EQUAL, comparison_rule<std::greater_equal<>>());
  add(Op::LOGICAL_AND, {.whole = operation_on<std::logical_and<>, Whole>});
  add(Op::LOGICAL_OR, {.whole = operation_on<std::logical_or<>, Whole>});
  add(Op::BITWISE_XOR, {.whole = operation_on<std::bit_xor<>, Whole>});
  add(Op::RIGHT_SHIFT,
      {.whole = [](Whole a, Whole b) { return a >> std::clamp<Whole>(b, 0, 63); }});
  registry.add(Op::ADD_N,
               {stateless(run_add_n), Domain::Plain, input_types({Type::Float32, Type::Int32})});
}

}  // namespace litelens
