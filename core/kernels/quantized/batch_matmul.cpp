#include <numeric>

#include "core/kernels/broadcast.h"
#include "core/kernels/layer_shapes.h"
#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/layer.h"
#include "core/kernels/support/strided.h"

namespace litelens::quantized {
namespace {

Shape batch_shape(const Array& matrices) {
  require(matrices.rank() >= 2, "an operand has {} dimensions, where a matrix needs 2",
          matrices.rank());
  return {matrices.shape().begin(), matrices.shape().end() - 2};
}

Array transposed_matrices(const Array& matrices) {
  std::vector<std::int64_t> order(matrices.rank());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[order.size() - 2], order.back());
  Array result(matrices.type(), nullptr, &matrices.quantization());
  kernels::emit_view(matrices, kernels::View(matrices.shape()).permute(order), result);
  return result;
}

class BatchMatMul : public Kernel {
 public:
  explicit BatchMatMul(Node& node)
      : batches_(batch_shape(node.input(1))),
        layer_(node, {.channel_axis = node.option("adj_y").flag() ? -2 : -1},
               kernels::batch_matmul_shape(node)) {
    const Array& right = node.input(1);
    const bool by_rows = node.option("adj_y").flag();
    const std::int64_t units = layer_.channels();
    const std::int64_t depth = right.dim(by_rows ? -1 : -2);
    for (std::int64_t first = 0; first < right.size(); first += units * depth) {
      matrices_.emplace_back(
          layer_.weights(),
          MatrixLayout{units, depth, first, by_rows ? depth : 1, by_rows ? 1 : units});
    }
  }

  void run(Node& original) override {
    const Shape shape = kernels::batch_matmul_shape(original);
    const Shape left_batches = batch_shape(original.input(0));
    Array left = original.input(0);
    if (original.option("adj_x").flag()) left = transposed_matrices(left);
    Node node = original;
    node.inputs[0] = &left;

    const std::int64_t depth = matrices_[0].depth();
    require(left.dim(-1) == depth, "rows of {} values meet columns of {}", left.dim(-1), depth);
    const std::int64_t rows = left.dim(-2);
    const Steps steps = layer_.begin(node, shape, left.size() / depth);
    if (node.output().size() == 0) return;
    for_each_broadcast_run(left_batches, batches_, [&](const BroadcastRun& run) {
      for (std::int64_t i = 0; i < run.count; ++i) {
        layer_.multiply_rows(node, matrices_[run.b + i * run.b_step], steps,
                             (run.a + i * run.a_step) * rows, (run.out + i) * rows, rows);
      }
    });
  }

 private:
  Shape batches_;
  Layer layer_;
  std::vector<PackedMatrix> matrices_;
};

}  // namespace

void add_batch_matmul(Registry& registry) {
  registry.add(Op::BATCH_MATMUL, for_layer(packing(stateful<BatchMatMul>(), {1})));
}

}  // namespace litelens::quantized
