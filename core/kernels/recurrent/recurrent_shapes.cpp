#include "core/kernels/recurrent/recurrent_shapes.h"

#include "core/kernels/support/operands.h"
#include "core/model/operator_table.h"

namespace litelens::kernels {
namespace {

enum class Presence { Needed, Optional };

void require_operand(const Node& node, std::size_t position, const Shape& shape,
                     Presence presence = Presence::Needed) {
  if (presence == Presence::Optional && !node.has_input(position)) return;
  if (node.input(position).shape() == shape) return;
  require_shape(node.input(position), shape, input_name(*node.op, position));
}

void require_state(const Node& node, std::size_t position, std::int64_t batch, std::int64_t size) {
  const std::int64_t count = node.input(position).size();
  require(count == times(batch, size), "its state has {} values, but a batch of {} needs {} each",
          count, batch, size);
}

std::int64_t batch_of(const Node& node) {
  const Array& in = node.input(0);
  if (in.rank() == 2) return in.dim(0);
  require_rank(in, 3, "the input");
  return in.dim(node.op->code == Op::LSTM || node.option("time_major").flag() ? 1 : 0);
}

void announce_rows(const Node& node, std::size_t output, std::int64_t depth) {
  Shape shape = node.input(0).shape();
  shape.back() = depth;
  node.output(output).announce(shape);
}

void announce_both_ways(const Node& node, std::int64_t forward, std::int64_t backward) {
  if (node.option("merge_outputs").flag()) return announce_rows(node, 0, forward + backward);
  announce_rows(node, 0, forward);
  announce_rows(node, 1, backward);
}

// An auxiliary input without weights of its own is the backward direction's input.
std::int64_t backward_depth(const Node& node, std::size_t auxiliary, std::size_t its_weights) {
  return node.input(node.has_input(auxiliary) && !node.has_input(its_weights) ? auxiliary : 0)
      .dim(-1);
}

// Returns the depth of this direction's output.
std::int64_t check_lstm_direction(const Node& node, std::size_t first, std::size_t state,
                                  std::int64_t depth) {
  const std::int64_t cells = node.input(first + 3).dim(0);
  const std::int64_t outputs = node.has_input(first + 15) ? node.input(first + 15).dim(0) : cells;
  const bool diagonal = node.input(first + 7).rank() == 1;
  // Without weights for the input gate, it is coupled to the forget gate.
  for (std::size_t gate = node.has_input(first) ? 0 : 1; gate < 4; ++gate) {
    require_operand(node, first + gate, {cells, depth});
    require_operand(node, first + 4 + gate, diagonal ? Shape{cells} : Shape{cells, outputs});
    require_operand(node, first + 11 + gate, {cells});
  }
  for (std::size_t peephole = first + 8; peephole < first + 11; ++peephole) {
    require_operand(node, peephole, {cells}, Presence::Optional);
  }
  require_operand(node, first + 15, {outputs, cells}, Presence::Optional);
  require_operand(node, first + 16, {outputs}, Presence::Optional);
  require_state(node, state, batch_of(node), outputs);
  require_state(node, state + 1, batch_of(node), cells);
  return outputs;
}

void announce_basic_lstm(const Node& node) {
  require_rank(node.input(0), 2, "the input");
  const std::int64_t batch = node.input(0).dim(0);
  const std::int64_t cells = node.input(1).dim(1);
  const std::int64_t depth = node.input(0).dim(1) + cells;
  require_operand(node, 1, {batch, cells});
  require_operand(node, 2, {4 * cells, depth});
  require_operand(node, 3, {4 * cells});
  require_operand(node, 4, {batch, cells});
  std::size_t output = 0;
  for (const std::int64_t size : {cells, cells, depth, 4 * cells}) {
    announce_rows(node, output++, size);
  }
}

std::int64_t check_rnn_direction(const Node& node, std::size_t first, std::int64_t depth) {
  const std::int64_t units = node.input(first).dim(0);
  require_operand(node, first, {units, depth});
  require_operand(node, first + 1, {units, units});
  require_operand(node, first + 2, {units});
  require_operand(node, first + 3, {batch_of(node), units});
  return units;
}

}  // namespace

void announce_lstm(const Node& node) {
  if (node.option("kernel_type").integer() == 1) return announce_basic_lstm(node);
  const std::int64_t depth = node.input(0).dim(-1);
  if (node.op->code == Op::BIDIRECTIONAL_SEQUENCE_LSTM) {
    const std::int64_t forward = check_lstm_direction(node, 1, 35, depth);
    return announce_both_ways(node, forward,
                              check_lstm_direction(node, 18, 37, backward_depth(node, 39, 41)));
  }
  for (std::size_t norm = 20; norm < 24; ++norm) {
    require_operand(node, norm, {node.input(4).dim(0)}, Presence::Optional);
  }
  announce_rows(node, 0, check_lstm_direction(node, 1, 18, depth));
}

void announce_rnn(const Node& node) {
  const std::int64_t depth = node.input(0).dim(-1);
  const std::int64_t forward = check_rnn_direction(node, 1, depth);
  if (node.op->code != Op::BIDIRECTIONAL_SEQUENCE_RNN) return announce_rows(node, 0, forward);
  const bool time_major = node.option("time_major").flag();
  announce_both_ways(
      node, forward,
      check_rnn_direction(node, 5, time_major ? backward_depth(node, 9, 10) : depth));
}

void announce_svdf(const Node& node) {
  require_rank(node.input(0), 2, "the input");
  const std::int64_t rank = node.option("rank").integer();
  const std::int64_t filters = node.input(1).dim(0);
  const std::int64_t memory = node.input(2).dim(1);
  require(rank > 0 && filters % rank == 0, "rank {} does not divide {} filters", rank, filters);
  require(memory > 0, "it has no memory");
  require_operand(node, 1, {filters, node.input(0).dim(1)});
  require_operand(node, 2, {filters, memory});
  require_operand(node, 3, {filters / rank}, Presence::Optional);
  require_operand(node, 4, {batch_of(node), filters * memory});
  announce_rows(node, 0, filters / rank);
}

}  // namespace litelens::kernels
