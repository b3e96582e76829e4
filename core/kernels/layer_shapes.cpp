#include "core/kernels/layer_shapes.h"

#include "core/kernels/broadcast.h"
#include "core/kernels/support/operands.h"
#include "core/kernels/window.h"

namespace litelens::kernels {
namespace {

void require_bias_for(const Node& node, std::size_t position, std::int64_t channels) {
  if (!node.has_input(position)) return;
  const std::int64_t count = node.input(position).size();
  require(count == channels, "its bias has {} values for {} channels", count, channels);
}

}  // namespace

Shape convolution_shape(const Node& node) {
  const Array& in = node.input(0);
  const Array& filter = node.input(1);
  require(filter.rank() == 4, "its filter has rank {}, not 4", filter.rank());
  const Window2d window = window_2d(node, in, filter.dim(1), filter.dim(2));
  const bool depthwise = node.op->code == Op::DEPTHWISE_CONV_2D;
  const std::int64_t inputs = in.dim(3);
  const std::int64_t outputs = filter.dim(depthwise ? 3 : 0);
  const std::int64_t per_group = depthwise ? 1 : filter.dim(3);
  if (inputs == 0 || filter.dim(3) == 0 || inputs % per_group != 0 ||
      outputs % (inputs / per_group) != 0 || (depthwise && filter.dim(0) != 1)) {
    fail("a filter of {} does not fit an input of {}", shape_text(filter.shape()),
         shape_text(in.shape()));
  }
  require_bias_for(node, 2, outputs);
  return {in.dim(0), window.rows.output, window.columns.output, outputs};
}

Shape transposed_convolution_shape(const Node& node) {
  const Array& filter = node.input(1);
  const Array& in = node.input(2);
  require_rank(in, 4, "the input");
  require_rank(filter, 4, "the filter");
  require_bias_for(node, 3, filter.dim(0));
  window_2d(node, in, filter.dim(1), filter.dim(2));
  Shape shape = integers_of(node.input(0), 4, "the output shape");
  if (filter.dim(3) != in.dim(3) || shape[0] != in.dim(0) || shape[3] != filter.dim(0) ||
      filter.size() == 0) {
    fail("a filter of {} does not turn {} into {}", shape_text(filter.shape()),
         shape_text(in.shape()), shape_text(shape));
  }
  return shape;
}

Shape fully_connected_shape(const Node& node) {
  const Array& in = node.input(0);
  const Array& weights = node.input(1);
  const bool keeps_rank = node.option("keep_num_dims").flag();
  if (weights.rank() != 2 || weights.dim(1) == 0 || in.size() % weights.dim(1) != 0 ||
      (keeps_rank && in.dim(-1) != weights.dim(1))) {
    fail("weights of {} do not fit an input of {}", shape_text(weights.shape()),
         shape_text(in.shape()));
  }
  require_bias_for(node, 2, weights.dim(0));
  Shape shape = keeps_rank ? in.shape() : Shape{in.size() / weights.dim(1), 0};
  shape.back() = weights.dim(0);
  return shape;
}

Shape batch_matmul_shape(const Node& node) {
  const Array& a = node.input(0);
  const Array& b = node.input(1);
  const int rows = node.option("adj_x").flag() ? -1 : -2;
  const int columns = node.option("adj_y").flag() ? -2 : -1;
  if (a.rank() < 2 || b.rank() < 2 || a.dim(-3 - rows) != b.dim(-3 - columns)) {
    fail("{} cannot be multiplied by {}", shape_text(a.shape()), shape_text(b.shape()));
  }
  return joined(broadcast_shape({a.shape().begin(), a.shape().end() - 2},
                                {b.shape().begin(), b.shape().end() - 2}),
                {a.dim(rows), b.dim(columns)});
}

}  // namespace litelens::kernels
