#include "core/kernels/support/strided.h"

#include <algorithm>
#include <cstring>

namespace litelens::kernels {
namespace {

// One loop of a copy, with steps in bytes.
struct CopyLoop {
  std::int64_t count = 1;
  std::int64_t from = 0;
  std::int64_t to = 0;
};

// With a Size of 0 the size is only known at run time. Otherwise the copy is one instruction.
template <std::int64_t Size>
void move_item(const std::byte* from, std::byte* to, std::int64_t size) {
  std::memcpy(to, from, Size != 0 ? Size : size);
}

template <typename Visit>
auto visit_item_size(std::int64_t size, Visit&& visit) {
  switch (size) {
    case 1:
      return visit(std::integral_constant<std::int64_t, 1>{});
    case 2:
      return visit(std::integral_constant<std::int64_t, 2>{});
    case 4:
      return visit(std::integral_constant<std::int64_t, 4>{});
    case 8:
      return visit(std::integral_constant<std::int64_t, 8>{});
    case 12:
      return visit(std::integral_constant<std::int64_t, 12>{});
    case 16:
      return visit(std::integral_constant<std::int64_t, 16>{});
    default:
      return visit(std::integral_constant<std::int64_t, 0>{});
  }
}

using PlaneCopy = void (*)(const std::byte* from, std::byte* to, CopyLoop rows, CopyLoop columns,
                           std::int64_t size);

template <std::int64_t Size>
void copy_plane(const std::byte* from, std::byte* to, CopyLoop rows, CopyLoop columns,
                std::int64_t size) {
  for (std::int64_t r = 0; r < rows.count; ++r) {
    const std::byte* source = from + r * rows.from;
    std::byte* target = to + r * rows.to;
#pragma GCC unroll 4
    for (std::int64_t c = 0; c < columns.count; ++c) {
      move_item<Size>(source + c * columns.from, target + c * columns.to, size);
    }
  }
}

// Each row repeats one item: what has been written is doubled until the row is full.
void repeat_plane(const std::byte* from, std::byte* to, CopyLoop rows, CopyLoop columns,
                  std::int64_t size) {
  const std::int64_t total = columns.count * size;
  for (std::int64_t r = 0; r < rows.count; ++r) {
    const std::byte* item = from + r * rows.from;
    std::byte* target = to + r * rows.to;
    if (std::all_of(item, item + size, [&](std::byte b) { return b == *item; })) {
      std::memset(target, static_cast<int>(*item), total);
      continue;
    }
    std::memcpy(target, item, size);
    for (std::int64_t done = size; done < total; done *= 2) {
      std::memcpy(target + done, target, std::min(done, total - done));
    }
  }
}

void transpose_4x4(const std::byte* from, std::int64_t from_step, std::byte* to,
                   std::int64_t to_step) {
  using Words = std::uint32_t __attribute__((vector_size(16)));
  const auto read = [&](int line) {
    Words words;
    std::memcpy(&words, from + line * from_step, sizeof words);
    return words;
  };
  const auto write = [&](int line, Words words) {
    std::memcpy(to + line * to_step, &words, sizeof words);
  };
  const Words low01 = __builtin_shufflevector(read(0), read(1), 0, 4, 1, 5);
  const Words high01 = __builtin_shufflevector(read(0), read(1), 2, 6, 3, 7);
  const Words low23 = __builtin_shufflevector(read(2), read(3), 0, 4, 1, 5);
  const Words high23 = __builtin_shufflevector(read(2), read(3), 2, 6, 3, 7);
  write(0, __builtin_shufflevector(low01, low23, 0, 1, 4, 5));
  write(1, __builtin_shufflevector(low01, low23, 2, 3, 6, 7));
  write(2, __builtin_shufflevector(high01, high23, 0, 1, 4, 5));
  write(3, __builtin_shufflevector(high01, high23, 2, 3, 6, 7));
}

// The source is contiguous along the rows and the target along the columns. Square tiles use
// every cache line of both in full.
template <std::int64_t Size>
void transpose_plane(const std::byte* from, std::byte* to, CopyLoop rows, CopyLoop columns,
                     std::int64_t size) {
  constexpr std::int64_t kTile = 16;
  for (std::int64_t r = 0; r < rows.count; r += kTile) {
    for (std::int64_t c = 0; c < columns.count; c += kTile) {
      const CopyLoop down{std::min(kTile, rows.count - r), rows.from, rows.to};
      const CopyLoop across{std::min(kTile, columns.count - c), columns.from, columns.to};
      const std::byte* source = from + r * rows.from + c * columns.from;
      std::byte* target = to + r * rows.to + c * columns.to;
      if (Size == 4 && down.count % 4 == 0 && across.count % 4 == 0) {
        for (std::int64_t y = 0; y < down.count; y += 4) {
          for (std::int64_t x = 0; x < across.count; x += 4) {
            transpose_4x4(source + y * 4 + x * across.from, across.from,
                          target + y * down.to + x * 4, down.to);
          }
        }
      } else if (across.count < down.count) {
        copy_plane<Size>(source, target, across, down, size);
      } else {
        copy_plane<Size>(source, target, down, across, size);
      }
    }
  }
}

// The fewest loops that do the copy: neighbours that continue one another become one.
std::vector<CopyLoop> merged_loops(const View& source, const View& target, std::int64_t width) {
  std::vector<CopyLoop> loops;
  loops.reserve(source.shape.size() + 2);
  for (std::size_t axis = 0; axis < source.shape.size(); ++axis) {
    if (source.shape[axis] == 1) continue;
    const CopyLoop loop{source.shape[axis], source.strides[axis] * width,
                        target.strides[axis] * width};
    if (!loops.empty() && loops.back().from == loop.from * loop.count &&
        loops.back().to == loop.to * loop.count) {
      loops.back() = {loops.back().count * loop.count, loop.from, loop.to};
    } else {
      loops.push_back(loop);
    }
  }
  return loops;
}

// May reorder the loops, the last two of which the chosen function runs.
PlaneCopy choose_plane_copy(std::vector<CopyLoop>& loops, std::int64_t size) {
  const CopyLoop last = loops.back();
  if (last.from == 0 && last.to == size && last.count >= 16) return repeat_plane;
  const auto contiguous = std::find_if(loops.begin(), loops.end() - 1,
                                       [&](const CopyLoop& loop) { return loop.from == size; });
  const bool transposes = last.to == size && last.from > size && contiguous != loops.end() - 1;
  if (transposes) std::rotate(contiguous, contiguous + 1, loops.end() - 1);
  return visit_item_size(size, [&](auto known) -> PlaneCopy {
    return transposes ? transpose_plane<known()> : copy_plane<known()>;
  });
}

void run_loops(std::span<const CopyLoop> loops, PlaneCopy plane, const std::byte* from,
               std::byte* to, std::int64_t size) {
  if (loops.size() == 2) return plane(from, to, loops[0], loops[1], size);
  for (std::int64_t i = 0; i < loops[0].count; ++i) {
    run_loops(loops.subspan(1), plane, from + i * loops[0].from, to + i * loops[0].to, size);
  }
}

bool has_no_elements(const Shape& shape) { return std::ranges::find(shape, 0) != shape.end(); }

}  // namespace

View::View(Shape dense_shape) : shape(std::move(dense_shape)), strides(shape.size()) {
  std::int64_t stride = has_no_elements(shape) ? 0 : 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride = times(stride, shape[axis]);
  }
}

View& View::narrow(int axis, std::int64_t start, std::int64_t count, std::int64_t step) {
  if (count > 0) offset += start * strides[axis];
  if (count > 1) strides[axis] *= step;
  shape[axis] = count;
  return *this;
}

View& View::permute(std::span<const std::int64_t> order) {
  const View old = *this;
  for (std::size_t axis = 0; axis < order.size(); ++axis) {
    shape[axis] = old.shape[order[axis]];
    strides[axis] = old.strides[order[axis]];
  }
  return *this;
}

View& View::broadcast(const Shape& target) {
  const std::int64_t added = std::ssize(target) - std::ssize(shape);
  Shape steps(target.size(), 0);
  for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    if (added < 0 || (shape[axis] != 1 && shape[axis] != target[added + axis])) {
      fail("the shape {} cannot be broadcast to {}", shape_text(shape), shape_text(target));
    }
    if (shape[axis] != 1) steps[added + axis] = strides[axis];
  }
  shape = target;
  strides = std::move(steps);
  return *this;
}

void copy_view(const std::byte* from, const View& source, std::byte* to, const View& target,
               std::int64_t width) {
  if (has_no_elements(source.shape)) return;
  std::vector<CopyLoop> loops = merged_loops(source, target, width);
  std::int64_t size = width;
  if (!loops.empty() && loops.back().from == width && loops.back().to == width) {
    size *= loops.back().count;
    loops.pop_back();
  }
  while (loops.size() < 2) loops.insert(loops.begin(), CopyLoop{});
  const PlaneCopy plane = choose_plane_copy(loops, size);
  run_loops(loops, plane, from + source.offset * width, to + target.offset * width, size);
}

void fill_view(const Element& value, std::byte* to, const View& target, std::int64_t width) {
  if (has_no_elements(target.shape)) return;
  copy_view(value.data(), View({}).broadcast(target.shape), to, target, width);
}

std::byte* allocate_filled(Array& out, const Shape& shape, const Element& value) {
  std::byte* to = out.allocate_bytes(shape).data();
  fill_view(value, to, View({out.size()}), width_of(out));
  return to;
}

void emit_view(const Array& in, const View& view, Array& out, const Shape& shape) {
  require_same_type(in, out);
  if (in.is_outline()) return out.announce(shape);
  const View dense(view.shape);
  bool in_place = in.size() > 0 && view.offset == 0 && product(view.shape) == in.size();
  for (std::size_t axis = 0; in_place && axis < view.shape.size(); ++axis) {
    in_place = view.shape[axis] == 1 || view.strides[axis] == dense.strides[axis];
  }
  if (in_place) return out.share(in, shape);
  copy_view(in.bytes().data(), view, out.allocate_bytes(shape).data(), dense, width_of(in));
}

void emit_view(const Array& in, const View& view, Array& out) {
  emit_view(in, view, out, view.shape);
}

std::byte* copy_rows(const std::byte* from, std::span<const std::int64_t> rows,
                     std::int64_t row_bytes, std::byte* to) {
  if (row_bytes == 0) return to;
  return visit_item_size(row_bytes, [=](auto known) mutable {
    for (const std::int64_t row : rows) {
      move_item<known()>(from + row * row_bytes, to, row_bytes);
      to += row_bytes;
    }
    return to;
  });
}

}  // namespace litelens::kernels
