// Operators that combine values along axes or within windows.
#include <algorithm>
#include <cstring>

#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/folder.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

// Folds the middle axis away. Starting from the first row keeps an infinite maximum infinite.
Array fold_middle(const Folder& folder, const Array& in, AxisSplit split, Array result) {
  std::byte* to = result.allocate_bytes({split.outer, split.inner}).data();
  const std::byte* from = in.bytes().data();
  const std::int64_t row_bytes = split.inner * folder.width;
  for (std::int64_t o = 0; o < split.outer; ++o, to += row_bytes) {
    std::memcpy(to, from, row_bytes);
    folder.add_rows(from + row_bytes, split.length - 1, split.inner, to);
    from += split.length * row_bytes;
  }
  return result;
}

// Which axes of the input go, and the shape that is left.
struct ReducedAxes {
  explicit ReducedAxes(const Node& node) : reduced(node.input(0).shape().size()) {
    const Array& in = node.input(0);
    for (const std::int64_t axis : node.input(1).integers()) {
      if (in.rank() > 0) reduced[in.resolve_axis(axis)] = 1;
    }
    for (int axis = 0; axis < in.rank(); ++axis) {
      if (reduced[axis] == 0) {
        shape.push_back(in.dim(axis));
      } else if (node.option("keep_dims").flag()) {
        shape.push_back(1);
      }
    }
  }

  std::vector<char> reduced;
  Shape shape;
};

// Each run of neighbouring axes takes one pass.
void reduce_into(const ReducedAxes& axes, Fold fold, Array values, Array& out) {
  require_same_type(values, out);
  const Folder folder(fold, values.type());
  const auto& [reduced, shape] = axes;
  out.announce(shape);
  Shape sizes = values.shape();
  if (values.size() == 0) {
    allocate_filled(out, shape, folder.identity);
    return;
  }
  for (int axis = 0; axis < std::ssize(sizes); ++axis) {
    if (reduced[axis] == 0) continue;
    if (axis + 1 < std::ssize(sizes) && reduced[axis + 1] != 0) {
      sizes[axis + 1] *= sizes[axis];
    } else if (sizes[axis] > 1) {
      values = fold_middle(folder, values, split_at(sizes, axis), out.scratch(out.type()));
    }
    sizes[axis] = 1;
  }
  out.share(values, shape);
}

Run reducing(Fold fold) {
  return [fold](Node& node) { reduce_into(ReducedAxes(node), fold, node.input(0), node.output()); };
}

void run_mean(Node& node) {
  const Array& in = node.input(0);
  Array& out = node.output();
  require_same_type(in, out);
  const ReducedAxes axes(node);
  out.announce(axes.shape);
  const bool integral = in.type() != Type::Float32;
  Array terms = integral ? out.scratch(Type::Int64) : in;
  if (integral) store_integers(in.integers(), in.shape(), terms);
  Array sums = out.scratch(terms.type());
  reduce_into(axes, Fold::Sum, terms, sums);
  const std::int64_t count = in.size() / std::max<std::int64_t>(sums.size(), 1);
  if (integral) {
    std::vector<std::int64_t> means = sums.integers();
    for (std::int64_t& mean : means) mean /= std::max<std::int64_t>(count, 1);
    return store_integers(means, sums.shape(), out);
  }
  std::ranges::transform(sums.values<float>(), out.allocate<float>(sums.shape()).begin(),
                         [count](float sum) { return sum / static_cast<float>(count); });
}

void run_cumulative(Node& node, Fold fold) {
  const Array& in = node.input(0);
  Array& out = node.output();
  require_same_type(in, out);
  const Folder folder(fold, in.type());
  out.announce(in.shape());
  const auto [outer, length, inner] =
      split_at(in.shape(), in.resolve_axis(node.input(1).integer()));
  std::byte* to = out.allocate_bytes(in.shape()).data();
  if (out.size() == 0) return;
  const bool exclusive = node.option("exclusive").flag();
  const bool reverse = node.option("reverse").flag();
  const std::int64_t row_bytes = inner * folder.width;
  const std::byte* from = in.bytes().data();
  std::vector<std::byte> start(row_bytes);
  fill_view(folder.identity, start.data(), View({inner}), folder.width);
  std::vector<std::byte> total;
  for (std::int64_t o = 0; o < outer; ++o) {
    total = start;
    for (std::int64_t i = 0; i < length; ++i) {
      const std::int64_t offset = (o * length + (reverse ? length - 1 - i : i)) * row_bytes;
      if (exclusive) std::ranges::copy(total, to + offset);
      folder.add_rows(from + offset, 1, inner, total.data());
      if (!exclusive) std::ranges::copy(total, to + offset);
    }
  }
}

Fold window_function(const Node& node) {
  constexpr std::array kFolds{Fold::Sum, Fold::Product, Fold::Min, Fold::Max, Fold::Min, Fold::Max};
  const std::int64_t function = node.option("reduce_function").integer();
  require(function >= 1 && function <= std::ssize(kFolds), "it names no function to reduce with");
  return kFolds[function - 1];
}

// For each place in the window, the values at that place of all windows are folded in at once.
void run_reduce_window(Node& node) {
  const Array& in = node.input(0);
  Array& out = node.output();
  const Folder folder(window_function(node), in.type());
  const auto window = integers_of(node.input(2), in.rank(), "the window's shape");
  const auto strides = integers_of(node.input(3), in.rank(), "the strides");
  const auto dilations = integers_of(node.input(4), in.rank(), "the dilations");
  Shape shape;
  for (int axis = 0; axis < in.rank(); ++axis) {
    require(window[axis] > 0 && strides[axis] > 0 && dilations[axis] > 0,
            "the window's size, stride or dilation along axis {} is not positive", axis);
    const std::int64_t reach = times(window[axis] - 1, dilations[axis]);
    shape.push_back(reach < in.dim(axis) ? (in.dim(axis) - reach - 1) / strides[axis] + 1 : 0);
  }
  out.announce(shape);
  std::byte* to = allocate_filled(out, shape, only_element(node.input(1), out, "the first value"));
  Array taps = out.scratch(out.type());
  for (std::int64_t tap = 0; out.size() > 0 && tap < product(window); ++tap) {
    node.host->check_stop();
    View view(in.shape());
    std::int64_t rest = tap;
    for (int axis = in.rank() - 1; axis >= 0; rest /= window[axis--]) {
      view.narrow(axis, rest % window[axis] * dilations[axis], shape[axis], strides[axis]);
    }
    emit_view(in, view, taps);
    folder.add_rows(taps.bytes().data(), 1, out.size(), to);
  }
}

}  // namespace

void add_reduce_kernels(Registry& registry) {
  registry.add(Op::SUM, counting(reducing(Fold::Sum)));
  registry.add(Op::REDUCE_PROD, counting(reducing(Fold::Product)));
  registry.add(Op::REDUCE_MAX, moving(reducing(Fold::Max)));
  registry.add(Op::REDUCE_MIN, moving(reducing(Fold::Min)));
  registry.add(Op::REDUCE_ANY, counting(reducing(Fold::Max)));
  registry.add(Op::REDUCE_ALL, counting(reducing(Fold::Min)));
  registry.add(Op::MEAN, {stateless(run_mean), Domain::Plain,
                          input_types({Type::Float32, Type::Int32, Type::Int64})});
  registry.add(Op::CUMSUM, counting([](Node& node) { run_cumulative(node, Fold::Sum); }));
  registry.add_custom("FlexCumprod",
                      counting([](Node& node) { run_cumulative(node, Fold::Product); }));
  registry.add(Op::REDUCE_WINDOW, counting(run_reduce_window));
}

}  // namespace litelens::kernels
