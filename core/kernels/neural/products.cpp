#include "core/kernels/broadcast.h"
#include "core/kernels/math/vector_math.h"
#include "core/kernels/neural/dense_layer.h"
#include "core/kernels/neural/neural_kernels.h"

namespace litelens {
namespace {

class FloatFullyConnected : public Kernel {
 public:
  explicit FloatFullyConnected(Node& node) : clamp_(saturating_clamp(node)) {}

  void run(Node& node) override {
    const Array& in = node.input(0);
    const Array& weights = node.input(1);
    const bool keep_rank = node.option("keep_num_dims").flag();
    if (weights.rank() != 2 || weights.dim(1) == 0 || in.size() % weights.dim(1) != 0 ||
        (keep_rank && in.dim(-1) != weights.dim(1))) {
      fail("weights of {} do not fit an input of {}", shape_text(weights.shape()),
           shape_text(in.shape()));
    }
    const std::int64_t rows = in.size() / weights.dim(1);
    Shape shape = keep_rank ? in.shape() : Shape{rows, 0};
    shape.back() = weights.dim(0);
    const bool constant = node.is_constant(1) && (!node.has_input(2) || node.is_constant(2));
    layer_.run({weights.values<float>().data(), weights.dim(1), weights.dim(0), false,
                float_bias(node, 2, weights.dim(0)), constant},
               clamp_, rows, in.values<float>().data(),
               node.output().allocate<float>(shape).data());
  }

 private:
  Clamp clamp_;
  DenseLayer layer_;
};

class FloatBatchMatMul : public Kernel {
 public:
  explicit FloatBatchMatMul(Node& node)
      : transpose_a_(node.option("adj_x").flag()), transpose_b_(node.option("adj_y").flag()) {}

  void run(Node& node) override {
    const Array a = transpose_a_ ? transposed(node.input(0), node.output()) : node.input(0);
    const Array& b = node.input(1);
    const std::int64_t m = a.dim(-2);
    const std::int64_t k = a.dim(-1);
    const std::int64_t n = b.dim(transpose_b_ ? -2 : -1);
    if (b.dim(transpose_b_ ? -1 : -2) != k) {
      fail("{} cannot be multiplied by {}", shape_text(node.input(0).shape()),
           shape_text(b.shape()));
    }
    const Shape a_batches(a.shape().begin(), a.shape().end() - 2);
    const Shape b_batches(b.shape().begin(), b.shape().end() - 2);
    Shape shape = broadcast_shape(a_batches, b_batches);
    shape.insert(shape.end(), {m, n});
    const std::span<float> out = node.output().allocate<float>(shape);
    if (out.empty()) return;

    const float* left = a.values<float>().data();
    const float* right = b.values<float>().data();
    if (element_count(b_batches) == 1) {
      return shared_right_.run({right, k, n, !transpose_b_, nullptr, node.is_constant(1)},
                               clamp_of(Activation::None), std::ssize(out) / n, left, out.data());
    }
    for_each_broadcast_run(a_batches, b_batches, [&](const BroadcastRun& run) {
      for (std::int64_t i = 0; i < run.count; ++i) {
        simd::matmul(left + (run.a + i * run.a_step) * m * k,
                     right + (run.b + i * run.b_step) * k * n, transpose_b_, m, k, n,
                     &out[(run.out + i) * m * n]);
      }
    });
  }

 private:
  static Array transposed(const Array& in, const Array& pool_owner) {
    const std::int64_t rows = in.dim(-2);
    const std::int64_t columns = in.dim(-1);
    Shape shape = in.shape();
    std::swap(shape[shape.size() - 2], shape.back());
    Array out = pool_owner.scratch(Type::Float32);
    float* to = out.allocate<float>(shape).data();
    const float* from = in.values<float>().data();
    for (std::int64_t at = 0; at < in.size(); at += rows * columns) {
      for (std::int64_t column = 0; column < columns; ++column) {
        for (std::int64_t row = 0; row < rows; ++row) *to++ = from[at + row * columns + column];
      }
    }
    return out;
  }

  bool transpose_a_;
  bool transpose_b_;
  DenseLayer shared_right_;
};

}  // namespace

void add_product_kernels(Registry& registry) {
  registry.add(Op::FULLY_CONNECTED,
               {stateful<FloatFullyConnected>(), Domain::Plain, float_inputs({0, 1, 2})});
  registry.add(Op::BATCH_MATMUL,
               {stateful<FloatBatchMatMul>(), Domain::Plain, float_inputs({0, 1})});
}

}  // namespace litelens
