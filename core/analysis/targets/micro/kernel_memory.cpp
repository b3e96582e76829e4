#include "core/analysis/targets/micro/kernel_memory.h"

#include <algorithm>

#include "core/analysis/targets/micro/kernels.h"
#include "core/analysis/targets/micro/result_shape.h"
#include "core/base/checked.h"
#include "core/model/compressed.h"

namespace litelens::micro {
namespace {

// Sizes come from options and shapes, which may hold anything.
std::uint64_t bounded_product(std::initializer_list<std::uint64_t> factors) {
  std::uint64_t product = 1;
  for (const std::uint64_t factor : factors) {
    product = std::min(checked_mul(product, factor).value_or(kAddressableBytes), kAddressableBytes);
  }
  return product;
}

// From the back if negative; 0 if there is no such axis.
std::uint64_t extent_of(const Tensor& tensor, int axis) {
  const auto at = axis < 0 ? std::ssize(tensor.shape) + axis : axis;
  return at >= 0 && at < std::ssize(tensor.shape) ? std::max<std::int64_t>(tensor.shape[at], 0) : 0;
}

std::uint64_t shape_bytes_of(const Tensor& tensor) { return 4 + 4 * tensor.shape.size(); }

class MemoryTally {
 public:
  explicit MemoryTally(const Operands& node) : node_(node) {}

  KernelMemory count() && {
    if (node_.op().is_custom()) {
      add_custom();
    } else {
      add_builtin();
    }
    if (replaces_stored_shape(node_.op())) {
      keep(shape_bytes_of(node_.output()));
      const Shape shape = result_shape(node_).value_or(node_.input(0).shape);
      memory_.result_bytes = element_count(shape).value_or(0) * value_bytes_of(node_.output().type);
    }
    for (const auto& port : node_.ports()) {
      if (port.is_input && unpacks_compressed(node_.op(), port.position) &&
          is_compressed(node_.model(), *port.tensor)) {
        scratch({arena_bytes_of(*port.tensor)});
      }
      borrow(*port.tensor);
    }
    return std::move(memory_);
  }

 private:
  void keep(std::uint64_t bytes, std::uint64_t times = 1) {
    memory_.kept += bounded_product({aligned_up(std::min(bytes, kAddressableBytes)), times});
  }

  void scratch(std::initializer_list<std::uint64_t> factors) {
    memory_.scratch.push_back(bounded_product(factors));
  }

  // A kernel reads a tensor through a copy, with room for every zero point. Copies are freed only
  // after the operator, so each further look at a tensor costs as much again.
  void borrow(const Tensor& tensor) {
    const std::size_t scales = tensor.quantization->scales.size();
    memory_.borrowed += 40 + (scales == 0 ? 0 : 16 + 4 * scales);
  }

  std::uint64_t option(std::string_view name) const {
    return std::clamp<std::int64_t>(node_.op().options[name].integer(), 0, INT32_MAX);
  }

  bool takes(Type type) const { return node_.input(0).type == type; }

  void add_layer(std::uint64_t channels) {
    const Tensor& weights = node_.input(1);
    keep(4 * channels, 2);  // A multiplier and a shift for each.
    if (weights.type == Type::Int4) scratch({value_count_of(weights)});
  }

  void add_convolution(int input, int channel_axis) {
    add_layer(extent_of(node_.input(1), channel_axis));
    for (const Tensor* again : {&node_.input(input), &node_.input(1), &node_.output()}) {
      borrow(*again);
    }
  }

  void add_transposed_convolution() {
    add_convolution(2, 0);
    const Type type = node_.input(2).type;
    const std::uint64_t results = value_count_of(node_.output());
    if (type == Type::Int8) scratch({4, results});
    if (type != Type::Int16) return;
    scratch({8, results});
    if (node_.input(3).type == Type::Int16) scratch({8, value_count_of(node_.input(3))});
  }

  void add_matrix_product() {
    if (!takes(Type::Float32)) keep(28);
    for (const int side : {0, 1}) {
      if (side == 0 ? option("adj_x") == 0 : option("adj_y") != 0) continue;
      keep(12);  // A transposed copy: its header, shape and values.
      keep(shape_bytes_of(node_.input(side)));
      keep(arena_bytes_of(node_.input(side)));
    }
    keep(shape_bytes_of(node_.output()));
  }

  void add_reduction(bool sums) {
    if (sums && !takes(Type::Float32)) scratch({4, value_count_of(node_.output())});
    scratch({4, node_.input(0).shape.size()});
    scratch({4, value_count_of(node_.input(1))});
    for (const auto& port : node_.ports()) borrow(*port.tensor);
  }

  void add_builtin() {
    switch (node_.op().code) {
      case Op::CONV_2D:
        return add_convolution(0, 0);
      case Op::DEPTHWISE_CONV_2D:
        return add_convolution(0, 3);
      case Op::TRANSPOSE_CONV:
        return add_transposed_convolution();
      case Op::FULLY_CONNECTED: {
        const std::size_t scales = node_.input(1).quantization->scales.size();
        return add_layer(scales > 1 ? scales : 0);
      }
      case Op::BATCH_MATMUL:
        return add_matrix_product();
      case Op::MEAN:
      case Op::SUM:
        return add_reduction(true);
      case Op::REDUCE_ALL:
      case Op::REDUCE_MAX:
      case Op::REDUCE_MIN:
        return add_reduction(false);
      case Op::UNIDIRECTIONAL_SEQUENCE_LSTM:
        for (int gate = 0; gate < 4; ++gate) scratch({arena_bytes_of(node_.input(19))});
        return;
      case Op::SVDF:
        scratch({4, extent_of(node_.input(0), 0), extent_of(node_.input(1), 0)});
        if (takes(Type::Int8)) scratch({4, value_count_of(node_.output())});
        return;
      case Op::MIRROR_PAD:
        scratch({4, node_.input(0).shape.size()});
        return scratch({4, node_.input(0).shape.size()});
      case Op::ADD_N:
        if (takes(Type::Int8)) keep(40);
        return scratch({4, node_.op().inputs.size()});
      case Op::CONCATENATION:
        for (const auto& port : node_.ports()) {
          if (port.is_input) borrow(*port.tensor);
        }
        return;
      case Op::SOFTMAX:
        return keep(1026, takes(Type::Int16) ? 2 : 0);  // Two lookup tables.
      case Op::LOG_SOFTMAX:
        return keep(takes(Type::Int8) ? 28 : 0);
      case Op::CUMSUM:
        return keep(takes(Type::Int8) ? 36 : 0);
      case Op::EMBEDDING_LOOKUP:
        return keep(8);
      case Op::TANH:
        borrow(node_.input(0));
        return borrow(node_.output());
      default:
        return;
    }
  }

  void add_detection() {
    const std::uint64_t boxes = extent_of(node_.input(0), 1);
    const std::uint64_t most = option("max_detections");
    scratch({boxes});
    scratch({16, boxes});
    scratch({4, extent_of(node_.input(1), 1), extent_of(node_.input(1), 2)});
    const std::uint64_t one = 1;
    for (const std::uint64_t rows :
         {one, one, most, most, one, most, std::max(option("num_classes"), most),
          std::min(boxes, most)}) {
      scratch({4, rows, boxes});
    }
  }

  // The tables of KISS FFT for a real transform.
  void add_fourier(bool forward) {
    const std::uint64_t length = option("fft_length");
    const std::uint64_t value = value_bytes_of(node_.input(0).type);
    keep(276 + 2 * value * (length / 2 + length / 2 * 3 / 2));
    if (forward) scratch({length, value});
  }

  // Rings of int16 values, each stored twice over.
  static std::uint64_t ring_bytes(std::uint64_t capacity) { return 24 + 4 * capacity; }

  // One ring for each row of the input, and two pointers to it.
  void add_rings(std::uint64_t capacity) {
    const Tensor& input = node_.input(0);
    const std::uint64_t rows =
        value_count_of(input) / std::max<std::uint64_t>(extent_of(input, -1), 1);
    keep(4 * rows, 2);
    keep(ring_bytes(capacity), rows);
  }

  void add_overlap() {
    const Tensor& input = node_.input(0);
    const std::uint64_t frames = bounded_product({extent_of(input, -1), extent_of(input, -2)});
    const std::uint64_t rows = value_count_of(input) / std::max<std::uint64_t>(frames, 1);
    keep(4 * rows);
    keep(extent_of(input, -1) * value_bytes_of(input.type), rows);
  }

  void add_custom() {
    const std::string& name = node_.op().name;
    const std::uint64_t ports = node_.inputs() + node_.outputs();
    if (name == "TFLite_Detection_PostProcess") add_detection();
    if (name == "SignalRfft" || name == "SignalIrfft") add_fourier(name == "SignalRfft");
    if (name == "SignalFilterBank") keep(8 * (option("num_channels") + 1));
    if (name == "SignalFilterBankSpectralSubtraction") keep(4 * option("num_channels"));
    if (name == "SignalDelay") add_rings(extent_of(node_.input(0), -1) + option("delay_length"));
    if (name == "SignalOverlapAdd") add_overlap();
    if (name == "SignalFramer") {
      add_rings(aligned_up(option("frame_size"), std::max<std::uint64_t>(option("frame_step"), 1)));
    }
    if (name == "SignalStacker") {
      const std::uint64_t frames = option("stacker_left_context") + option("stacker_right_context");
      keep(ring_bytes(bounded_product({option("num_channels"), frames + 1})));
    }
    if (name == "TFLM_DECODE") {
      keep(4 * node_.op().outputs.size());
      keep(48, node_.op().outputs.size());
    }
    if (name == "ethos-u") {
      scratch({8, ports});
      scratch({4, ports});
    }
  }

  const Operands& node_;
  KernelMemory memory_;
};

}  // namespace

KernelMemory kernel_memory(const Operands& node) { return MemoryTally(node).count(); }

bool unpacks_compressed(const Operator& op, int position) {
  switch (op.code) {
    case Op::CONV_2D:
    case Op::DEPTHWISE_CONV_2D:
    case Op::FULLY_CONNECTED:
      return position == 1 || position == 2;
    case Op::TRANSPOSE_CONV:
      return position == 1 || position == 3;
    case Op::ASSIGN_VARIABLE:
      return position == 1;
    default:
      return op.code == Op::CONCATENATION;
  }
}

}  // namespace litelens::micro
