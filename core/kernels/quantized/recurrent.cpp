#include "core/kernels/quantized/families.h"
#include "core/kernels/quantized/layer.h"
#include "core/kernels/recurrent/recurrent_shapes.h"

// With float activations, the float kernels run: they multiply by integer weights through
// HybridMatrix.
namespace litelens::quantized {
namespace {

std::unique_ptr<Kernel> make_lstm(Node& node) {
  if (node.input(0).type() == Type::Float32) return make_plain(node);
  kernels::announce_lstm(node);
  if (node.option("kernel_type").integer() != 0) return packing(make_basic_lstm, {2, 3})(node);
  return packing(make_integer_lstm,
                 {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 20, 21, 22, 23})(node);
}

std::string lstm_objection(const Subgraph& graph, const Operator& op) {
  constexpr std::size_t kIntermediatesOfByteGates = 12;
  if (op.intermediates.size() == kIntermediatesOfByteGates) {
    return "its gates are summed in 8 bits; quantize the model again with the standard converter";
  }
  return input_types({Type::Float32, Type::Int8, Type::UInt8})(graph, op);
}

std::unique_ptr<Kernel> make_svdf(Node& node) {
  if (node.input(0).type() == Type::Float32) return make_plain(node);
  kernels::announce_svdf(node);
  return packing(make_integer_svdf, {1, 2, 3})(node);
}

}  // namespace

void add_recurrent(Registry& registry) {
  for (const Op code : {Op::LSTM, Op::UNIDIRECTIONAL_SEQUENCE_LSTM}) {
    registry.add(code, {make_lstm, Domain::Quantized, lstm_objection});
  }
  registry.add(Op::SVDF, {make_svdf, Domain::Quantized, input_types({Type::Float32, Type::Int8})});
  for (const Op code : {Op::BIDIRECTIONAL_SEQUENCE_LSTM, Op::RNN, Op::UNIDIRECTIONAL_SEQUENCE_RNN,
                        Op::BIDIRECTIONAL_SEQUENCE_RNN}) {
    registry.add(code, {make_plain, Domain::Quantized, input_types({Type::Float32})});
  }
}

}  // namespace litelens::quantized
