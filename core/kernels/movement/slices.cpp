// Operators that take parts of a tensor, or replace one.
#include <algorithm>
#include <bit>

#include "core/base/checked.h"
#include "core/base/limits.h"
#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

void run_slice(Node& node) {
  const Array& in = node.input(0);
  const auto begin = integers_of(node.input(1), in.rank(), "the start");
  const auto size = integers_of(node.input(2), in.rank(), "the size");
  View view(in.shape());
  for (int axis = 0; axis < in.rank(); ++axis) {
    const std::int64_t length = in.dim(axis);
    require(begin[axis] >= 0 && begin[axis] <= length && size[axis] >= -1 &&
                size[axis] <= length - begin[axis],
            "{} values from {} on do not fit axis {}, of length {}", size[axis], begin[axis], axis,
            length);
    view.narrow(axis, begin[axis], size[axis] == -1 ? length - begin[axis] : size[axis]);
  }
  emit_view(in, view, node.output());
}

// One entry between the brackets of NumPy's indexing.
struct SliceEntry {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t step = 1;
  bool open_begin = false;
  bool open_end = false;
  bool single = false;
  bool end_is_length = false;
};

void apply_slice_entry(const SliceEntry& entry, int axis, View& view) {
  require(entry.step != 0, "a stride is 0");
  const std::int64_t length = view.shape[axis];
  const bool forward = entry.step > 0;
  const auto counted = [&](std::int64_t index) { return index < 0 ? index + length : index; };
  const auto clamped = [&](std::int64_t index) {
    return std::clamp<std::int64_t>(counted(index), forward ? 0 : -1,
                                    forward ? length : length - 1);
  };
  const std::int64_t start = entry.open_begin ? (forward ? 0 : length - 1) : clamped(entry.begin);
  if (entry.single) {
    require_index(start, length);
    view.narrow(axis, start, 1);
    return;
  }
  const std::int64_t stop = entry.open_end
                                ? (forward ? length : -1)
                                : clamped(entry.end_is_length ? plus(start, entry.end) : entry.end);
  const std::int64_t distance = std::max<std::int64_t>(0, forward ? stop - start : start - stop);
  const std::int64_t step = std::max(entry.step, -limits::kTensorValues);
  view.narrow(axis, start, ceil_div(distance, std::abs(step)), step);
}

void run_strided_slice(Node& node) {
  const Array& in = node.input(0);
  const std::int64_t entries = node.input(1).size();
  require(entries <= limits::kTensorRank, "it has {} indices, too many for any tensor", entries);
  const auto begin = node.input(1).integers();
  const auto end = integers_of(node.input(2), entries, "the end");
  const auto steps = integers_of(node.input(3), entries, "the strides");
  const auto mask = [&](std::string_view name) {
    return static_cast<std::uint64_t>(node.option(name).integer()) & ((1ULL << entries) - 1);
  };
  const std::uint64_t ellipsis = mask("ellipsis_mask");
  const std::uint64_t added = mask("new_axis_mask") & ~ellipsis;
  const std::uint64_t open_begin = mask("begin_mask");
  const std::uint64_t open_end = mask("end_mask");
  const std::uint64_t single = mask("shrink_axis_mask");
  const std::int64_t indexed = entries - std::popcount(ellipsis | added);
  require(std::popcount(ellipsis) <= 1, "it has more than one ellipsis");
  require(indexed <= in.rank(), "it has {} indices for a tensor of rank {}", indexed, in.rank());

  View view(in.shape());
  Shape shape;
  int axis = 0;
  for (int i = 0; i < entries; ++i) {
    const auto in_mask = [i](std::uint64_t bits) { return (bits >> i & 1) != 0; };
    if (in_mask(ellipsis)) {
      for (std::int64_t k = indexed; k < in.rank(); ++k) shape.push_back(in.dim(axis++));
    } else if (in_mask(added)) {
      shape.push_back(1);
    } else {
      apply_slice_entry({begin[i], end[i], steps[i], in_mask(open_begin), in_mask(open_end),
                         in_mask(single), node.option("offset").flag()},
                        axis, view);
      if (!in_mask(single)) shape.push_back(view.shape[axis]);
      ++axis;
    }
  }
  emit_view(in, view, node.output(), joined(std::move(shape), in.shape(), axis));
}

void run_dynamic_update_slice(Node& node) {
  const Array& in = node.input(0);
  const Array& update = node.input(1);
  Array& out = node.output();
  require_same_type(in, update);
  require_same_type(in, out);
  require_rank(update, in.rank(), "the update");
  for (int axis = 0; axis < in.rank(); ++axis) {
    require(update.dim(axis) <= in.dim(axis), "the update is larger than the tensor along axis {}",
            axis);
  }
  out.announce(in.shape());
  const auto start = integers_of(node.input(2), in.rank(), "the start");
  View part(in.shape());
  for (int axis = 0; axis < in.rank(); ++axis) {
    const std::int64_t room = in.dim(axis) - update.dim(axis);
    part.narrow(axis, std::clamp<std::int64_t>(start[axis], 0, room), update.dim(axis));
  }
  std::byte* to = out.allocate_bytes(in.shape()).data();
  std::ranges::copy(in.bytes(), to);
  copy_view(update.bytes().data(), View(update.shape()), to, part, width_of(in));
}

}  // namespace

void add_slice_kernels(Registry& registry) {
  registry.add(Op::SLICE, moving(run_slice));
  registry.add(Op::STRIDED_SLICE, moving(run_strided_slice));
  registry.add(Op::DYNAMIC_UPDATE_SLICE, moving(run_dynamic_update_slice));
}

}  // namespace litelens::kernels
