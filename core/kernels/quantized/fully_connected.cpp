#include "core/kernels/layer_shapes.h"
#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/layer.h"
#include "core/model/tensor_values.h"

namespace litelens::quantized {
namespace {

using kernels::fully_connected_shape;

// Unlike convolutions, a product of floats also applies the activations that are no clamp.
void finish_activation(const Node& node, std::span<float> values) {
  const Activation activation = fused_activation(node);
  if (activation == Activation::Tanh || activation == Activation::SignBit) {
    apply_activation(activation, values);
  }
}

// An old converter could store uint8 weights as int8, in tiles of 4 units by 16 values.
PackedMatrix pack_fully_connected(const Node& node, const Weights& weights) {
  require_weights(node.input(1), 2);
  const MatrixLayout layout{node.input(1).dim(0), node.input(1).dim(1)};
  if (node.option("weights_format").integer() == 0) return {weights, layout};
  require(layout.units % 4 == 0 && layout.depth % 16 == 0 && weights.type == Type::UInt8,
          "shuffled weights must be uint8, in whole tiles of 4 by 16");
  std::vector<std::byte> rows(layout.units * layout.depth);
  for (std::int64_t piece = 0; piece < std::ssize(rows) / 16; ++piece) {
    const std::int64_t tile = piece / 4;
    const std::int64_t unit = tile / (layout.depth / 16) * 4 + piece % 4;
    std::copy_n(weights.data + piece * 16, 16,
                &rows[unit * layout.depth + tile % (layout.depth / 16) * 16]);
  }
  return {Weights{rows.data(), Type::Int8}, layout};
}

// Shuffled weights come with a second output, which is only the runtime's scratch space.
void clear_workspace(Node& node) {
  std::ranges::fill(node.output(1).allocate_bytes(node.input(0).shape()), std::byte{});
}

class FullyConnected : public Kernel {
 public:
  explicit FullyConnected(Node& node)
      : layer_(node, {}, fully_connected_shape(node)),
        matrix_(pack_fully_connected(node, layer_.weights())) {}

  void run(Node& node) override {
    const std::int64_t rows = node.input(0).size() / matrix_.depth();
    const Steps steps = layer_.begin(node, fully_connected_shape(node), rows);
    layer_.multiply_rows(node, matrix_, steps, 0, 0, rows);
    if (node.output().type() == Type::Float32) finish_activation(node, layer_.floats(node));
    if (node.outputs.size() > 1) clear_workspace(node);
  }

 private:
  Layer layer_;
  PackedMatrix matrix_;
};

// Float rows times weights that have a scale for each block of a row. The runtime always quantizes
// the rows asymmetrically.
class BlockwiseFullyConnected : public Kernel {
 public:
  explicit BlockwiseFullyConnected(Node& node) {
    const Array& weights = node.input(1);
    const TensorValues values(*node.graph, node.op->input(1));
    const std::int64_t units = weights.dim(0);
    const std::int64_t depth = weights.dim(1);
    const std::int64_t size = weights.quantization().block_size;
    require(values.is_quantized() && values.shape() == weights.shape(),
            "the weights' scales do not fit them");
    const Weights steps = hybrid_weights(weights);
    bias_ = hybrid_bias(node, 2, units);
    for (std::int64_t first = 0; first < depth; first += size) {
      blocks_.emplace_back(steps, MatrixLayout{units, size, first, depth});
      for (std::int64_t unit = 0; unit < units; ++unit) {
        scales_.push_back(static_cast<float>(values.affine_at(unit * depth + first).scale));
      }
    }
  }

  static bool takes(const Node& node) {
    const Array& weights = node.input(1);
    const Quantization& quantization = weights.quantization();
    return quantization.kind == Quantization::Kind::Blockwise &&
           quantization.zero_points_tensor == kNone && quantization.block_size > 0 &&
           weights.dim(1) % quantization.block_size == 0 &&
           (weights.type() == Type::Int4 || weights.type() == Type::Int8 ||
            weights.type() == Type::Int2) &&
           node.input(0).type() == Type::Float32;
  }

  void run(Node& node) override {
    const Array& input = node.input(0);
    const std::int64_t units = std::ssize(bias_);
    const std::int64_t depth = node.input(1).dim(1);
    const std::int64_t rows = input.size() / depth;
    const std::span<float> out = node.output().allocate<float>(fully_connected_shape(node));
    Steps steps;
    quantize_rows(input.values<float>().data(), rows, depth, true,
                  allocate_steps(steps, input, input.size()), steps.scales);
    constexpr std::int64_t kRows = 8;
    for (std::int64_t first = 0; first < rows; first += kRows) {
      node.host->check_stop();
      const std::int64_t count = std::min(kRows, rows - first);
      sums_.resize(count * units);
      for (std::int64_t block = 0; block < std::ssize(blocks_); ++block) {
        const std::int16_t* in = steps.data + first * depth + block * blocks_[block].depth();
        sums_.multiply(blocks_[block], {in, depth, count, nullptr, units});
        for (std::int64_t row = 0; row < count; ++row) {
          float* total = &out[(first + row) * units];
          sums_to_floats(sums_.narrow() + row * units, units, steps.scales[first + row],
                         &scales_[block * units], block == 0 ? bias_.data() : total, kAnyFloat,
                         total);
        }
      }
    }
    apply_activation(fused_activation(node), out);
  }

 private:
  std::vector<PackedMatrix> blocks_;
  std::vector<float> scales_;  // [block][unit]
  std::vector<float> bias_;
  Sums sums_{false};
};

std::unique_ptr<Kernel> make_fully_connected(Node& node) {
  require_weights(node.input(1), 2);
  if (!has_scale_tensor(node.input(1))) return std::make_unique<FullyConnected>(node);
  node.output().announce(fully_connected_shape(node));
  if (BlockwiseFullyConnected::takes(node)) return std::make_unique<BlockwiseFullyConnected>(node);
  return make_in_float(node);
}

}  // namespace

void add_fully_connected(Registry& registry) {
  registry.add(Op::FULLY_CONNECTED, for_layer(packing(make_fully_connected, {1, 2})));
}

}  // namespace litelens::quantized
