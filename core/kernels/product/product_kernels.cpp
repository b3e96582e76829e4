#include <numeric>

#include "core/kernels/broadcast.h"
#include "core/kernels/layer_shapes.h"
#include "core/kernels/neural/neural_kernels.h"
#include "core/kernels/product/dense_kernel.h"
#include "core/kernels/support/strided.h"

namespace litelens {
namespace {

class FloatFullyConnected : public DenseKernel {
 public:
  using DenseKernel::DenseKernel;

 private:
  std::optional<Product> start(Node& node) override {
    const Array& in = node.input(0);
    const Array& weights = node.input(1);
    float* out = node.output().allocate<float>(kernels::fully_connected_shape(node)).data();
    const std::int64_t rows = in.size() / weights.dim(1);
    return Product{
        {weights.values<float>().data(), static_cast<std::size_t>(weights.dim(1)),
         static_cast<std::size_t>(weights.dim(0)), false, float_bias(node, 2, weights.dim(0))},
        {in.values<float>().data(), out, static_cast<std::size_t>(rows)}};
  }
};

class FloatBatchMatMul : public Kernel {
 public:
  explicit FloatBatchMatMul(Node& node)
      : transpose_a_(node.option("adj_x").flag()), transpose_b_(node.option("adj_y").flag()) {}

  void run(Node& node) override {
    const std::span<float> out = node.output().allocate<float>(kernels::batch_matmul_shape(node));
    if (out.empty()) return;
    const Array a = transpose_a_ ? transposed(node.input(0), node.output()) : node.input(0);
    const Array& b = node.input(1);
    const std::int64_t m = a.dim(-2);
    const std::int64_t k = a.dim(-1);
    const std::int64_t n = b.dim(transpose_b_ ? -2 : -1);
    const Shape a_batches(a.shape().begin(), a.shape().end() - 2);
    const Shape b_batches(b.shape().begin(), b.shape().end() - 2);
    const float* left = a.values<float>().data();
    const float* right = b.values<float>().data();
    WeightMatrix weights{right, static_cast<std::size_t>(k), static_cast<std::size_t>(n),
                         !transpose_b_};
    if (element_count(b_batches) == 1) {
      const DenseRows all{left, out.data(), out.size() / n};
      return layer_.run(node, node.is_constant(1), weights, {}, {&all, 1});
    }
    for_each_broadcast_run(a_batches, b_batches, [&](const BroadcastRun& run) {
      for (std::int64_t i = 0; i < run.count; ++i) {
        weights.values = right + (run.b + i * run.b_step) * k * n;
        layer_.run(weights, {},
                   {left + (run.a + i * run.a_step) * m * k, &out[(run.out + i) * m * n],
                    static_cast<std::size_t>(m)});
      }
    });
  }

 private:
  static Array transposed(const Array& in, const Array& pool_owner) {
    Shape order(in.rank());
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[in.resolve_axis(-2)], order.back());
    Array out = pool_owner.scratch(Type::Float32);
    kernels::emit_view(in, kernels::View(in.shape()).permute(order), out);
    return out;
  }

  bool transpose_a_;
  bool transpose_b_;
  DenseLayer layer_;
};

}  // namespace

void add_product_kernels(Registry& registry) {
  registry.add(Op::FULLY_CONNECTED,
               {stateful<FloatFullyConnected>(), Domain::Plain, float_inputs({0, 1, 2})});
  registry.add(Op::BATCH_MATMUL,
               {stateful<FloatBatchMatMul>(), Domain::Plain, float_inputs({0, 1})});
}

}  // namespace litelens
