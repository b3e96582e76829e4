#include "core/kernels/support/folder.h"

#include <cstring>
#include <limits>

#include "core/kernels/math/vector_math.h"

namespace litelens::kernels {
namespace {

template <Fold How, typename T>
T fold_pair(T total, T value) {
  using Wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
  if constexpr (How == Fold::Max) return value > total ? value : total;
  if constexpr (How == Fold::Min) return value < total ? value : total;
  const auto a = static_cast<Wrapping>(total);
  const auto b = static_cast<Wrapping>(value);
  return static_cast<T>(How == Fold::Sum ? a + b : a * b);
}

// From this many values on, vectors pay.
constexpr std::int64_t kFoldLanes = 16;

template <Fold How, typename T>
void fold_row(const T* __restrict in, std::int64_t count, T* __restrict total) {
  for (std::int64_t i = 0; i < count; ++i) total[i] = fold_pair<How>(total[i], in[i]);
}

template <Fold How, typename T>
T fold_column(const T* in, std::int64_t count, T total) {
  std::int64_t i = 0;
  if ((How == Fold::Max || How == Fold::Min) && count >= 2 * kFoldLanes) {
    std::array<T, kFoldLanes> lanes;
    lanes.fill(total);
    for (; i + kFoldLanes <= count; i += kFoldLanes)
      fold_row<How>(in + i, kFoldLanes, lanes.data());
    for (const T lane : lanes) total = fold_pair<How>(total, lane);
  }
  for (; i < count; ++i) total = fold_pair<How>(total, in[i]);
  return total;
}

template <Fold How, typename T>
void fold_rows(const std::byte* in_bytes, std::int64_t rows, std::int64_t columns,
               std::byte* total_bytes) {
  const auto* in = reinterpret_cast<const T*>(in_bytes);
  auto* total = reinterpret_cast<T*>(total_bytes);
  if constexpr (How == Fold::Sum && std::is_same_v<T, float>) {
    if (columns == 1 && rows >= kFoldLanes) {
      *total += simd::sum(std::span(in, rows));
      return;
    }
    if (columns >= kFoldLanes) {
      for (std::int64_t r = 0; r < rows; ++r) {
        simd::accumulate(std::span(in + r * columns, columns), total);
      }
      return;
    }
  }
  if (columns == 1) {
    *total = fold_column<How>(in, rows, *total);
  } else if (columns > 0) {
    for (std::int64_t r = 0; r < rows; ++r) fold_row<How>(in + r * columns, columns, total);
  }
}

}  // namespace

Folder::Folder(Fold fold, Type type) {
  if (type == Type::Bool && fold == Fold::Sum) fold = Fold::Max;
  if (type == Type::Bool && fold == Fold::Product) fold = Fold::Min;
  visit_number(type, [&]<typename T>(T start) {
    switch (fold) {
      case Fold::Sum:
        add_rows = fold_rows<Fold::Sum, T>;
        break;
      case Fold::Product:
        add_rows = fold_rows<Fold::Product, T>;
        start = 1;
        break;
      case Fold::Max:
        add_rows = fold_rows<Fold::Max, T>;
        start = std::numeric_limits<T>::lowest();
        break;
      case Fold::Min:
        add_rows = fold_rows<Fold::Min, T>;
        start = type == Type::Bool ? 1 : std::numeric_limits<T>::max();
        break;
    }
    width = sizeof start;
    std::memcpy(identity.data(), &start, sizeof start);
  });
}

}  // namespace litelens::kernels
