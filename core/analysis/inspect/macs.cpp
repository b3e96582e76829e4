#include "core/analysis/inspect/macs.h"

#include "core/base/checked.h"

namespace litelens {
namespace {

// A tensor's shape, read without trusting it: whatever is missing counts as 0.
class MacOperand {
 public:
  MacOperand(const Subgraph& graph, int tensor)
      : shape_(tensor == kNone ? nullptr : &graph.tensors[tensor].shape) {}

  std::uint64_t values() const { return shape_ ? element_count(*shape_).value_or(0) : 0; }

  // A negative axis counts from the end.
  std::uint64_t size(std::int64_t axis) const {
    if (values() == 0) return 0;
    if (axis < 0) axis += std::ssize(*shape_);
    return axis >= 0 && axis < std::ssize(*shape_) ? (*shape_)[axis] : 0;
  }

  std::uint64_t values_per(std::int64_t axis) const {
    return size(axis) == 0 ? 0 : values() / size(axis);
  }

 private:
  const Shape* shape_;
};

std::uint64_t mac_product(std::uint64_t a, std::uint64_t b) {
  return checked_mul(a, b).value_or(UINT64_MAX);
}

}  // namespace

std::uint64_t own_macs(const Subgraph& graph, const Operator& op) {
  const auto in = [&](std::size_t position) { return MacOperand(graph, op.input(position)); };
  const std::uint64_t results =
      MacOperand(graph, op.outputs.empty() ? kNone : op.outputs[0]).values();
  // A recurrent layer uses each of its matrices once for every row of its input.
  const auto recurrent = [&](std::initializer_list<int> matrices) {
    std::uint64_t weights = 0;
    for (const int position : matrices) weights += in(position).values();
    return mac_product(in(0).values_per(-1), weights);
  };
  switch (op.code) {
    case Op::CONV_2D:
      return mac_product(results, in(1).values_per(0));
    case Op::DEPTHWISE_CONV_2D:
    case Op::CONV_3D:
      return mac_product(results, in(1).values_per(-1));
    case Op::TRANSPOSE_CONV:
    case Op::CONV_3D_TRANSPOSE:
      return mac_product(in(2).values(), in(1).values_per(-1));
    case Op::FULLY_CONNECTED:
      return mac_product(results, in(1).size(-1));
    case Op::BATCH_MATMUL:
      return mac_product(results, in(0).size(op.options["adj_x"].flag() ? -2 : -1));
    case Op::RNN:
    case Op::UNIDIRECTIONAL_SEQUENCE_RNN:
    case Op::SVDF:
      return recurrent({1, 2});
    case Op::BIDIRECTIONAL_SEQUENCE_RNN:
      return recurrent({1, 2, 5, 6, 10, 11});
    case Op::LSTM:
    case Op::UNIDIRECTIONAL_SEQUENCE_LSTM:
      return op.options["kernel_type"].text() == "BASIC" ? recurrent({2})
                                                         : recurrent({1, 2, 3, 4, 5, 6, 7, 8, 16});
    case Op::BIDIRECTIONAL_SEQUENCE_LSTM:
      return recurrent({1,  2,  3,  4,  5,  6,  7,  8,  16, 18, 19, 20, 21,
                        22, 23, 24, 25, 33, 40, 41, 42, 43, 44, 45, 46, 47});
    case Op::STABLEHLO_CONVOLUTION:
      return mac_product(results,
                         in(1).values_per(op.options["kernel_output_feature_dimension"].integer()));
    case Op::STABLEHLO_DOT_GENERAL: {
      std::uint64_t macs = results;
      for (const std::int64_t axis : op.options["lhs_contracting_dimensions"].integers()) {
        macs = mac_product(macs, in(0).size(axis));
      }
      return macs;
    }
    case Op::CUSTOM:
      return op.name == "Convolution2DTransposeBias"
                 ? mac_product(in(0).values(), in(1).values_per(-1))
                 : 0;
    default:
      return 0;
  }
}

}  // namespace litelens
