// Operators that choose by a condition.
#include "core/kernels/broadcast.h"
#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

// Masks instead of branching, so that the loop runs in vectors.
template <typename Word>
void choose_words(std::span<const std::uint8_t> conditions, const std::byte* yes_bytes,
                  const std::byte* no_bytes, std::byte* __restrict out_bytes) {
  const auto* yes = reinterpret_cast<const Word*>(yes_bytes);
  const auto* no = reinterpret_cast<const Word*>(no_bytes);
  auto* out = reinterpret_cast<Word*>(out_bytes);
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const auto mask = static_cast<Word>(conditions[i] != 0 ? ~Word{0} : 0);
    out[i] = (yes[i] & mask) | (no[i] & ~mask);
  }
}

void select_broadcast(Node& node, const Shape& condition_shape) {
  Array& out = node.output();
  const Shape shape = broadcast_shape(
      condition_shape, broadcast_shape(node.input(1).shape(), node.input(2).shape()));
  out.announce(shape);
  const auto expanded = [&](std::size_t input, const Shape& own, Type type) {
    Array whole = out.scratch(type);
    emit_view(node.input(input), View(own).broadcast(shape), whole);
    return whole;
  };
  const Array condition = expanded(0, condition_shape, Type::Bool);
  const Array yes = expanded(1, node.input(1).shape(), out.type());
  const Array no = expanded(2, node.input(2).shape(), out.type());
  const auto flags = condition.values<std::uint8_t>();
  std::byte* to = out.allocate_bytes(shape).data();
  const std::int64_t width = width_of(out);
  require(width <= 8, "it does not take {} values", type_name(out.type()));
  const auto choose = width == 1   ? choose_words<std::uint8_t>
                      : width == 2 ? choose_words<std::uint16_t>
                      : width == 4 ? choose_words<std::uint32_t>
                                   : choose_words<std::uint64_t>;
  choose(flags, yes.bytes().data(), no.bytes().data(), to);
}

// Unlike in SELECT_V2, a vector of conditions runs along the first axis.
void run_select(Node& node) {
  Shape condition_shape = node.input(0).shape();
  if (condition_shape.size() == 1 && node.input(1).rank() > 1) {
    condition_shape.resize(node.input(1).shape().size(), 1);
  }
  select_broadcast(node, condition_shape);
}

void run_select_v2(Node& node) { select_broadcast(node, node.input(0).shape()); }

void run_where(Node& node) {
  const Array& in = node.input(0);
  std::vector<std::int64_t> found;
  visit_number(in.type(), [&]<typename T>(T zero) {
    const std::span<const T> values = in.values<T>();
    for (std::int64_t i = 0; i < in.size(); ++i) {
      if (values[i] != zero) found.push_back(i);
    }
  });
  std::int64_t* to = node.output().allocate<std::int64_t>({std::ssize(found), in.rank()}).data();
  for (std::int64_t position : found) {
    for (int axis = in.rank() - 1; axis >= 0; --axis) {
      to[axis] = position % in.shape()[axis];
      position /= in.shape()[axis];
    }
    to += in.rank();
  }
}

}  // namespace

void add_select_kernels(Registry& registry) {
  registry.add(Op::SELECT, moving(run_select));
  registry.add(Op::SELECT_V2, moving(run_select_v2));
  registry.add(Op::WHERE, counting(run_where));
}

}  // namespace litelens::kernels
