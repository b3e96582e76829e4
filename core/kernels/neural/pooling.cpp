#include <algorithm>
#include <limits>

#include "core/kernels/activation.h"
#include "core/kernels/math/vector_math.h"
#include "core/kernels/neural/neural_kernels.h"
#include "core/kernels/window.h"

namespace litelens {
namespace {

struct PoolSpan {
  std::int64_t begin;
  std::int64_t end;
};

// The inputs under one output's window. Padding takes no part, not even in an average.
PoolSpan pool_span(const WindowAxis& axis, std::int64_t output) {
  const std::int64_t start = output * axis.stride - axis.pad_before;
  return {std::max<std::int64_t>(0, start), std::min(axis.input, start + axis.size)};
}

// Folds `count` vectors of `length` values into one.
template <bool kMaximum>
void fold_vectors(const float* from, std::int64_t count, std::int64_t length,
                  float* __restrict to) {
  std::copy_n(from, length, to);
  for (from += length; --count > 0; from += length) {
    for (std::int64_t i = 0; i < length; ++i)
      to[i] = kMaximum ? std::max(to[i], from[i]) : to[i] + from[i];
  }
}

// A window is folded down its rows first, a whole image row at a time, and then across.
template <bool kMaximum>
std::span<float> pool_floats(const Node& node, const Array& in) {
  const auto [rows, columns] = window_2d(node, in, node.option("filter_height").integer(),
                                         node.option("filter_width").integer());
  const std::int64_t channels = in.dim(3);
  const auto out =
      node.output().allocate<float>({in.dim(0), rows.output, columns.output, channels});
  if (out.empty()) return out;
  const std::int64_t row_length = columns.input * channels;
  std::vector<float> folded(row_length);
  float* to = out.data();
  for (std::int64_t image = 0; image < in.dim(0); ++image) {
    for (std::int64_t y = 0; y < rows.output; ++y) {
      const auto [top, bottom] = pool_span(rows, y);
      fold_vectors<kMaximum>(&in.values<float>()[(image * rows.input + top) * row_length],
                             bottom - top, row_length, folded.data());
      for (std::int64_t x = 0; x < columns.output; ++x, to += channels) {
        const auto [left, right] = pool_span(columns, x);
        fold_vectors<kMaximum>(&folded[left * channels], right - left, channels, to);
        if constexpr (!kMaximum) {
          const auto count = static_cast<float>((bottom - top) * (right - left));
          for (std::int64_t i = 0; i < channels; ++i) to[i] /= count;
        }
      }
    }
  }
  return out;
}

void run_float_pool(Node& node) {
  const Array& in = node.input(0);
  std::span<float> out;
  if (node.op->code == Op::MAX_POOL_2D) {
    out = pool_floats<true>(node, in);
  } else if (node.op->code == Op::AVERAGE_POOL_2D) {
    out = pool_floats<false>(node, in);
  } else {
    Array squares = node.output().scratch(Type::Float32);
    squares.announce(in.shape());
    if (!in.is_outline()) {
      simd::unary(simd::Unary::Square, in.values<float>(),
                  squares.allocate<float>(in.shape()).data());
    }
    out = pool_floats<false>(node, squares);
    simd::unary(simd::Unary::Sqrt, out, out.data());
  }
  if (const Activation activation = fused_activation(node); activation != Activation::None) {
    simd::clamp(out, clamp_of(activation).min, clamp_of(activation).max, out.data());
  }
}

}  // namespace

void add_pooling_kernels(Registry& registry) {
  for (const Op code : {Op::MAX_POOL_2D, Op::AVERAGE_POOL_2D, Op::L2_POOL_2D}) {
    registry.add(code, {stateless(run_float_pool), Domain::Plain, float_inputs({0})});
  }
}

}  // namespace litelens
