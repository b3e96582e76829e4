#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/steps.h"
#include "core/kernels/window.h"

namespace litelens::quantized {
namespace {

// The part of an output position's window that lies on the input.
struct Overlap {
  Overlap(const WindowAxis& axis, std::int64_t position)
      : first(std::max<std::int64_t>(position * axis.stride - axis.pad_before, 0)),
        count(std::min(position * axis.stride - axis.pad_before + axis.size, axis.input) - first) {
    require(count > 0, "a window covers only padding");
  }

  std::int64_t first;
  std::int64_t count;
};

// The runtime pools the stored values, and takes the output's scale to be the input's.
void pool(Node& node) {
  const Array& input = node.input(0);
  require_rank(input, 4, "the input");
  require_same_type(input, node.output());
  const auto [rows, columns] = window_2d(node, input, node.option("filter_height").integer(),
                                         node.option("filter_width").integer());
  const std::int64_t channels = input.dim(3);
  Destination out =
      allocate_output(node.output(), {input.dim(0), rows.output, columns.output, channels},
                      stored_limits(node.output(), fused_activation(node)));
  if (node.output().size() == 0) return;
  out.room = node.output().size();
  const Steps steps = steps_of(input, 0);
  const bool average = node.op->code == Op::AVERAGE_POOL_2D;
  const std::int64_t row_stride = columns.input * channels;
  std::vector<Overlap> column_overlaps;
  column_overlaps.reserve(columns.output);
  for (std::int64_t i = 0; i < columns.output; ++i) column_overlaps.emplace_back(columns, i);
  for (std::int64_t row = 0; row < input.dim(0) * rows.output; ++row) {
    node.host->check_stop();
    const Overlap down(rows, row % rows.output);
    const std::int16_t* top =
        steps.data + (row / rows.output * rows.input + down.first) * row_stride;
    for (const Overlap& across : column_overlaps) {
      pool_patch({top + across.first * channels, down.count, across.count, row_stride, channels},
                 average, out);
      out = out.from(channels);
    }
  }
}

}  // namespace

void add_pooling(Registry& registry) {
  registry.add(Op::AVERAGE_POOL_2D, for_integers(stateless(pool)));
  registry.add(Op::MAX_POOL_2D, for_integers(stateless(pool)));
}

}  // namespace litelens::quantized
