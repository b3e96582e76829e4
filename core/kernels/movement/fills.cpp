// Operators that make a tensor from a few values.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/base/checked.h"
#include "core/base/limits.h"
#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

void run_fill(Node& node) {
  Array& out = node.output();
  const Shape shape = node.input(0).integers();
  out.announce(shape);
  allocate_filled(out, shape, only_element(node.input(1), out, "the value"));
}

void run_zeros_like(Node& node) {
  allocate_filled(node.output(), node.input(0).shape(), zero_element(node.output()));
}

template <typename T>
std::int64_t range_length(T start, T limit, T delta) {
  require(delta != 0 && (delta > 0 ? start <= limit : start >= limit),
          "steps of {} do not lead from {} to {}", delta, start, limit);
  double length = 0;
  if constexpr (std::is_floating_point_v<T>) {
    length = std::ceil(std::abs((limit - start) / delta));
  } else {
    const auto distance = [](std::int64_t a, std::int64_t b) {
      return static_cast<std::uint64_t>(std::max(a, b)) -
             static_cast<std::uint64_t>(std::min(a, b));
    };
    length = static_cast<double>(ceil_div(distance(start, limit), distance(delta, 0)));
  }
  require(length <= limits::kTensorValues, "the range from {} to {} is too long", start, limit);
  return static_cast<std::int64_t>(length);
}

template <typename T>
void write_range(Node& node) {
  Array& out = node.output();
  const auto bound = [&](std::size_t i) {
    return load<T>(only_element(node.input(i), out, "each input"), 0);
  };
  const T delta = bound(2);
  const std::span<T> values = out.allocate<T>({range_length(bound(0), bound(1), delta)});
  if (!values.empty()) values[0] = bound(0);
  // Floats gather their rounding errors step by step, as in the runtime.
  for (std::size_t i = 1; i < values.size(); ++i) values[i] = values[i - 1] + delta;
}

void run_range(Node& node) {
  if (node.output().type() == Type::Int32) return write_range<std::int32_t>(node);
  if (node.output().type() == Type::Int64) return write_range<std::int64_t>(node);
  write_range<float>(node);
}

void run_one_hot(Node& node) {
  const Array& indices = node.input(0);
  Array& out = node.output();
  const int axis = new_axis(node.option("axis").integer(), indices.rank());
  const Shape shape = with_axis(indices.shape(), axis, node.input(1).integer());
  out.announce(shape);
  const Element on = only_element(node.input(2), out, "the on value");
  std::byte* to = allocate_filled(out, shape, only_element(node.input(3), out, "the off value"));
  if (out.size() == 0) return;
  const auto [outer, depth, inner] = split_at(out.shape(), axis);
  const std::vector<std::int64_t> hot = indices.integers();
  const std::int64_t width = width_of(out);
  for (std::int64_t o = 0; o < outer; ++o) {
    for (std::int64_t i = 0; i < inner; ++i) {
      const std::int64_t index = hot[o * inner + i];
      if (index < 0 || index >= depth) continue;
      std::memcpy(to + ((o * depth + index) * inner + i) * width, on.data(), width);
    }
  }
}

void write_diagonals(const Array& diagonals, const Array& out, std::byte* to) {
  View view(out.shape());
  const int rows = out.resolve_axis(-2);
  view.shape[rows] = std::min(out.dim(-2), out.dim(-1));
  view.strides[rows] += view.strides.back();
  view.shape.pop_back();
  view.strides.pop_back();
  copy_view(diagonals.bytes().data(), View(view.shape), to, view, width_of(out));
}

void run_matrix_diag(Node& node) {
  const Array& in = node.input(0);
  Array& out = node.output();
  require_same_type(in, out);
  write_diagonals(in, out,
                  allocate_filled(out, joined(in.shape(), {in.dim(-1)}), zero_element(out)));
}

void run_matrix_set_diag(Node& node) {
  const Array& in = node.input(0);
  Array& out = node.output();
  require_same_type(in, out);
  require_same_type(node.input(1), out);
  Shape diagonals = without_axis(in.shape(), in.resolve_axis(-2));
  diagonals.back() = std::min(in.dim(-2), in.dim(-1));
  require_shape(node.input(1), diagonals, "the diagonal");
  std::byte* to = out.allocate_bytes(in.shape()).data();
  std::ranges::copy(in.bytes(), to);
  write_diagonals(node.input(1), out, to);
}

}  // namespace

void add_fill_kernels(Registry& registry) {
  registry.add(Op::FILL, moving(run_fill));
  registry.add(Op::ZEROS_LIKE, moving(run_zeros_like));
  registry.add(Op::RANGE, {stateless(run_range), Domain::Plain,
                           input_types({Type::Float32, Type::Int32, Type::Int64})});
  registry.add(Op::ONE_HOT, moving(run_one_hot));
  registry.add(Op::MATRIX_DIAG, moving(run_matrix_diag));
  registry.add(Op::MATRIX_SET_DIAG, moving(run_matrix_set_diag));
}

}  // namespace litelens::kernels
